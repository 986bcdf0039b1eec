package isa

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

const (
	x86LockPrefix = 0xF0
	// x86OperandPrefixes override the segment, the operand size and the address size.
	x86OperandPrefixes = "\x26\x2e\x36\x3e\x64\x65\x66\x67"
)

// DecodeX86 decodes x86-64 code.
func DecodeX86(code []byte, registers *Registers) Instruction {
	const maxPrefixCount = MaxLength - 4 // leaves a VEX prefix and an opcode
	prefixCount := min(len(code)-len(bytes.TrimLeft(code, x86OperandPrefixes)), maxPrefixCount)
	decoded, err := x86asm.Decode(slices.Concat(code[:prefixCount], convertVEXToLegacy(code[prefixCount:])), 64)
	if err != nil || decoded.Op == 0 {
		// Of the instructions that the library lacks, only a locked one could order memory.
		if code[prefixCount] == x86LockPrefix {
			return Instruction{Kind: Unrecognized, Text: fmt.Sprintf(".byte %#x", code[:8])}
		}
		return Instruction{}
	}
	instruction := Instruction{Text: strings.ToLower(decoded.Op.String())}
	memoryIndex := slices.IndexFunc(decoded.Args[:], func(operand x86asm.Arg) bool {
		_, isMemory := operand.(x86asm.Mem)
		return isMemory
	})
	isLocked := slices.ContainsFunc(decoded.Prefix[:], func(prefix x86asm.Prefix) bool { return prefix&0xFF == x86LockPrefix })
	switch op := decoded.Op; {
	case op == x86asm.MFENCE:
		instruction.Fence = "lock addl"
	case op == x86asm.SYSCALL:
		instruction.Kind = SystemCall
	case op == x86asm.XBEGIN, strings.HasPrefix(instruction.Text, "movnt"):
		instruction.Kind = Unrecognized
	case memoryIndex < 0, op == x86asm.LEA, op == x86asm.NOP, strings.HasPrefix(instruction.Text, "prefetch"):
	case isLocked, op == x86asm.XCHG:
		instruction.Kind, instruction.Fence, instruction.Text = Atomic, "lock addl", selectText(isLocked, "lock ")+instruction.Text
	case memoryIndex == 0 && !slices.Contains([]x86asm.Op{x86asm.CMP, x86asm.TEST, x86asm.BT, x86asm.PUSH, x86asm.CALL, x86asm.JMP}, op):
		instruction.Kind = Store
	default:
		instruction.Kind = Load
	}
	if instruction.Kind.IsAccess() {
		if strings.HasPrefix(instruction.Text, "mov") {
			instruction.Text = "mov" // the width does not affect ordering
		}
		instruction.Address = computeX86Address(decoded.Args[memoryIndex].(x86asm.Mem), registers)
	}
	return instruction
}

// computeX86Address returns zero for an address relative to a segment or to the instruction,
// which is never in the Java heap.
func computeX86Address(operand x86asm.Mem, registers *Registers) uint64 {
	if operand.Segment == x86asm.FS || operand.Segment == x86asm.GS || operand.Base == x86asm.RIP {
		return 0
	}
	readRegister := func(register x86asm.Reg) uint64 {
		if register < x86asm.RAX || register > x86asm.R15 {
			return 0
		}
		return registers.General[register-x86asm.RAX]
	}
	return readRegister(operand.Base) + readRegister(operand.Index)*uint64(operand.Scale) + uint64(int32(operand.Disp))
}

// convertVEXToLegacy re-encodes an AVX instruction as the SSE instruction with the same
// memory operand, since the library decodes few AVX instructions.
func convertVEXToLegacy(code []byte) []byte {
	const twoByteVEX, threeByteVEX, rexPrefix = 0xC5, 0xC4, 0x40
	var rex, opcodeMap, lastByte byte
	switch code[0] {
	case twoByteVEX:
		rex, opcodeMap, lastByte, code = ^code[1]>>5&4, 1, code[1], code[2:]
	case threeByteVEX:
		rex, opcodeMap, lastByte, code = ^code[1]>>5|code[2]>>7<<3, code[1]&3, code[2], code[3:]
	default:
		return code
	}
	prefix := [...]string{"", "\x66", "\xf3", "\xf2"}[lastByte&3]
	escape := [...]string{"", "\x0f", "\x0f\x38", "\x0f\x3a"}[opcodeMap]
	return slices.Concat([]byte(prefix), []byte{rexPrefix | rex}, []byte(escape), code)
}
