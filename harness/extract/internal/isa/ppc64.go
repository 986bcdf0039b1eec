package isa

import (
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/arch/ppc64/ppc64asm"
)

// In a RegisterSet the condition fields follow the general and floating-point registers.
const ppc64FirstCondition = 64

// ppc64StoreExclusives is indexed by the base-2 logarithm of the access size.
var ppc64StoreExclusives = []string{"stbcx.", "sthcx.", "stwcx.", "stdcx."}

// ppc64InexactDestination matches the instructions that write part of a condition field or several
// fields, and the cache hints, whose first operand is no destination.
var ppc64InexactDestination = regexp.MustCompile(`^(cr|mto?crf|[di]cb[^z])`)

// DecodePPC64 decodes little-endian Power ISA code.
func DecodePPC64(code []byte, registers *Registers) Instruction {
	word := binary.LittleEndian.Uint32(code)
	decoded, err := ppc64asm.Decode(code, binary.LittleEndian)
	if err != nil {
		return newUnrecognized(word)
	}
	name := decoded.Op.String()
	instruction := Instruction{Text: name}
	switch {
	case name == "sync":
		return decodePPC64Sync(word)
	case name == "isync", name == "eieio":
		instruction.Fence = name
	case name == "sc", name == "scv":
		instruction.Kind = SystemCall
	case name == "tbegin.", name == "lwat", name == "ldat", name == "stwat", name == "stdat", name == "stqcx.":
		instruction.Kind = Unrecognized
	case strings.HasPrefix(name, "l") && strings.HasSuffix(name, "arx"):
		instruction.Kind = LoadExclusive
	case slices.Contains(ppc64StoreExclusives, name):
		const resultBits, equalBit = 0xE << 28, 0x2 << 28 // of CR0
		data := encodeLittleEndian(registers.General[extractBits(word, 25, 21)], uint32(slices.Index(ppc64StoreExclusives, name)))
		instruction.Kind = StoreExclusive
		instruction.Success = &ExclusiveSuccess{Data: data, StatusRegister: conditionRegister, StatusMask: resultBits, StatusBits: equalBit}
	case strings.HasPrefix(name, "st"), strings.HasPrefix(name, "pst"), name == "dcbz":
		instruction.Kind = Store
	case strings.HasPrefix(name, "l") && name != "li" && name != "lis":
		instruction.Kind = Load
	}
	if instruction.Kind.IsAccess() && decoded.Len == 4 {
		instruction.Address = computePPC64Address(word, decoded, registers)
	}
	addPPC64Dataflow(&instruction, word, decoded)
	return instruction
}

func decodePPC64Sync(word uint32) Instruction {
	const heavyweight, lightweight = 0x7C0004AC, 0x7C2004AC
	switch word {
	case heavyweight:
		return Instruction{Text: "sync", Fence: "sync"}
	case lightweight:
		return Instruction{Text: "lwsync", Fence: "lwsync"}
	}
	return newUnrecognized(word)
}

func computePPC64Address(word uint32, decoded ppc64asm.Inst, registers *Registers) (address uint64) {
	if base := extractBits(word, 20, 16); base != 0 {
		address = registers.General[base]
	}
	for _, operand := range decoded.Args {
		if offset, ok := operand.(ppc64asm.Offset); ok {
			return address + uint64(offset)
		}
	}
	return address + registers.General[extractBits(word, 15, 11)]
}

// addPPC64Dataflow takes the first operand for the destination, unless the instruction has none. It
// may omit a source or add a destination, since either only removes a control dependency.
func addPPC64Dataflow(instruction *Instruction, word uint32, decoded ppc64asm.Inst) {
	const ignoresCondition = 1 << 25 // the first bit of a branch's BO field
	name := instruction.Text
	isTrap := name == "tw" || name == "twi" || name == "td" || name == "tdi"
	instruction.IsConditional = isTrap || strings.HasPrefix(name, "bc") && !strings.HasPrefix(name, "bcd") && word&ignoresCondition == 0
	hasDestination := !instruction.IsConditional && !instruction.Kind.IsWrite()
	hasZeroBase := (instruction.Kind.IsAccess() || name == "isel") && extractBits(word, 20, 16) == 0
	for i, operand := range decoded.Args {
		switch index, isRegister := getPPC64RegisterIndex(operand); {
		case !isRegister:
		case i == 0 && hasDestination:
			instruction.Destinations = instruction.Destinations.withRegister(index)
		case index != 0 || !hasZeroBase:
			instruction.Sources = instruction.Sources.withRegister(index)
		}
	}
	if strings.HasSuffix(name, ".") {
		instruction.Destinations = instruction.Destinations.withRegister(ppc64FirstCondition)
	}
	if ppc64InexactDestination.MatchString(name) {
		instruction.Sources, instruction.Destinations[1] = RegisterSet{}, math.MaxUint8
	}
}

// getPPC64RegisterIndex returns the index of operand in a RegisterSet.
func getPPC64RegisterIndex(operand ppc64asm.Arg) (index int, isRegister bool) {
	switch operand := operand.(type) {
	case ppc64asm.Reg:
		if ppc64asm.VS0 <= operand && operand <= ppc64asm.VS31 { // these contain the floating-point registers
			operand = operand - ppc64asm.VS0 + ppc64asm.F0
		}
		return int(operand - ppc64asm.R0), ppc64asm.R0 <= operand && operand <= ppc64asm.F31
	case ppc64asm.CondReg:
		if operand >= ppc64asm.CR0 {
			return ppc64FirstCondition + int(operand-ppc64asm.CR0), true
		}
		return ppc64FirstCondition + int(operand-ppc64asm.Cond0LT)/4, true
	}
	return 0, false
}
