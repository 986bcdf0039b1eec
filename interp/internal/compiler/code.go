// Package compiler translates a verified method into the register form that the
// compiled tier runs.
//
// Each local and each operand stack slot has a register. Loads and constants become
// operands of the instruction that uses them, and a store becomes the destination of
// the instruction that produced its value, which eliminates most moves. Nothing else is
// optimised: every memory access, check and computation is kept, in bytecode order.
//
// In the calling convention, argument i is in register i, whatever its type.
// The interpreter instead gives a long or a double two slots.
package compiler

import (
	"unsafe"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/internal/bytecode"
	"jmmcheck/models/program"
)

// Reg is a register, as its offset in bytes from the start of the frame.
type Reg uint32

const regSize = Reg(unsafe.Sizeof(program.Value{}))

// Index returns the zero-based register number.
func (r Reg) Index() int { return int(r / regSize) }

// Move copies its operand. It reuses the opcode of nop, which compiled code never has:
// a jump table that starts at 0 saves a subtraction per dispatch.
const Move = cf.Nop

// GetStatic and PutStatic access the static field at address X. The other opcodes
// are the JVM's, or fast_*.
const (
	GetStatic = bytecode.FirstUnusedOpcode + iota
	PutStatic
)

// Instr is one instruction. Its last operand is B plus Imm; for a constant, B is
// Code.Zero. With two operands the first is A, and with three the second is C.
// The operands of a call or multianewarray are in Code.Args instead, from index C,
// and the first is also in B. Dst is the scratch register if there is no result.
type Instr struct {
	Opcode cf.Opcode
	// Dispatch is Opcode, a specialisation of it, or a superinstruction that also
	// executes the next instruction.
	Dispatch cf.Opcode
	// PC is the offset of the bytecode that it was translated from.
	PC           uint16
	Dst, A, B, C Reg
	// X is a constant-pool index, a field's offset, the element kind of newarray, or the
	// byte offset from a jump to its target.
	X   int32
	Imm uint64
}

// InstrSize is the size of an Instr in bytes.
const InstrSize = int(unsafe.Sizeof(Instr{}))

// CountOperands returns the number of operands of instr, which was translated from op.
func (instr *Instr) CountOperands(op *bytecode.Op) int {
	switch {
	case instr.Opcode == Move, op.Form == bytecode.Ret:
		return 1
	case op.Form == bytecode.If, op.Form == bytecode.Increment:
		return 2
	}
	return len(op.OperandTypes)
}

// Next returns the following instruction. instr must be able to fall through.
func (instr *Instr) Next() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(instr), InstrSize)) }

// Target returns the target of the jump instr.
func (instr *Instr) Target() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(instr), instr.X)) }

// Code is a compiled method.
type Code struct {
	Instrs []Instr
	Args   []Reg
	// RegisterCount is the size of a frame. Zero must be cleared on entry.
	RegisterCount int
	Zero          Reg

	locals          []Reg
	loopHeaders     []int32    // by instruction index: 1 + the offset of the loop header that starts there, or 0
	stackMaps       []stackMap // by bytecode offset
	windowRegisters []Reg
}

// stackMap describes the frame before a bytecode, for deoptimisation and the collector.
type stackMap struct {
	instrIndex int32
	// Stack slots below homeDepth are in their home registers. The registers of the
	// others are listed in Code.windowRegisters, from windowStart.
	homeDepth, windowStart int32
}

// GetEntryIndex returns the index of the instruction that a jump to offset pc goes to.
func (c *Code) GetEntryIndex(pc int) int { return int(c.stackMaps[pc].instrIndex) }

// GetIndexAfterCall returns the index of the instruction that follows the call at offset pc.
func (c *Code) GetIndexAfterCall(pc int) int {
	index := c.GetEntryIndex(pc)
	for c.Instrs[index].Opcode == Move {
		index++
	}
	return index + 1
}

// GetInstr returns Instrs[index] without a bounds check.
func (c *Code) GetInstr(index int) *Instr {
	return (*Instr)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.Instrs)), index*InstrSize))
}

// GetInstrIndex returns the index of instr in Instrs.
func (c *Code) GetInstrIndex(instr *Instr) int {
	return int((uintptr(unsafe.Pointer(instr)) - uintptr(unsafe.Pointer(unsafe.SliceData(c.Instrs)))) / unsafe.Sizeof(*instr))
}

// FindLoopHeader returns the offset of the loop header that starts at Instrs[index], if any.
func (c *Code) FindLoopHeader(index int) (pc int, ok bool) {
	return int(c.loopHeaders[index]) - 1, c.loopHeaders[index] != 0
}

// GetSlotRegister returns the register that holds an interpreter slot before the bytecode
// at pc. Slots are numbered through the locals and then the operand stack.
func (c *Code) GetSlotRegister(pc, slot int) Reg {
	if slot < len(c.locals) {
		return c.locals[slot]
	}
	p := c.stackMaps[pc]
	if windowIndex := slot - len(c.locals) - int(p.homeDepth); windowIndex >= 0 {
		return c.windowRegisters[int(p.windowStart)+windowIndex]
	}
	return Reg(slot) * regSize
}
