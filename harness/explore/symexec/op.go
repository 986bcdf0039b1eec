package symexec

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// None is the index of an absent op, node or expression.
const None = -1

// OpKind is the type of an op.
type OpKind uint8

// The kinds of op. The last three only carry dependencies.
const (
	OpLoad OpKind = iota
	OpStore
	OpZero    // zeroes every unshared cell of an address range
	OpBarrier // the barrier before or after a site
	OpMembar
	OpFence          // a fence instruction of machine code, which is not lowered
	OpLanguageFence  // a fence of the source language, or a freeze
	OpBeginUnordered // starts a group of accesses that may execute in any order
	OpEndUnordered
	OpControl         // a branch on AddressDependency
	OpDependencyUnion // a value computed from AddressDependency and DataDependency
	OpSelect          // the value AddressDependency, selected by the condition DataDependency
)

// Op is one operation of a thread, on shared or unshared memory.
type Op struct {
	Kind  OpKind
	Mode  models.Mode
	Size  uint8
	Side  program.Side
	Order models.Barrier // of an OpMembar or an OpFence
	// SpansAtomic marks a store-exclusive with an atomic between it and its PairedLoad.
	SpansAtomic bool
	Form        models.AccessForm
	// Atomic marks the load and the store of an RMW, which are adjacent. The store is
	// Conditional for a shared compare-and-swap, and Failed for an unshared one that failed.
	// UsesLoadedValue is set if the stored value is computed from the loaded value.
	Atomic, Conditional, Failed, UsesLoadedValue bool
	// IsInRange marks an access to a range. It is unshared, although other threads use its cell.
	IsInRange bool
	// WritesBack marks a Conditional store of the loaded value, by a compare-and-swap that fails.
	WritesBack bool

	Site program.Site
	// SiteInstance is the index of the barrier op that opened this instance of Site.
	SiteInstance int32
	// Node is the index of the op's node, or None if the op is unshared.
	Node int32
	// These are the indexes of the loads or dependency unions that the address, the stored
	// value and the expected value depend on.
	AddressDependency, DataDependency, CompareDependency int32
	// PreviousAccess is the index of the thread's last op on the same cell, and
	// PreviousStore that of the last op that wrote the cell.
	PreviousAccess, PreviousStore int32
	// PairedLoad is the index of the load of the read-modify-write whose store is this op.
	PairedLoad int32

	Addr     models.Addr
	Value    Operand // the value loaded or stored; for an OpZero, the length in bytes
	SourceID program.SourceID
}

// Node is an op that is an event of the execution graph. Its NodeIDs are thread-local.
type Node struct {
	models.Node
	Conditional, Weak bool
	WritesBack        bool // as in Op
	// PairDistance is the number of nodes from a load-exclusive to this store-exclusive, or 0.
	// OwnStoreCount of the nodes between them are stores to the same location.
	PairDistance, OwnStoreCount int16
	SpansAtomic                 bool // as in Op
	// Value is the operand that a store writes, and Expected the operand that a conditional
	// store compares with. Mask is not yet applied to either.
	Value, Expected Operand
	Mask            uint64
	SourceID        program.SourceID
}

// ExprID is the index of an expression within its thread.
type ExprID int32

// Operand is an expression, or the constant Bits if Expr is None.
type Operand struct {
	Bits uint64
	Expr ExprID
}

func newConstant(bits uint64) Operand { return Operand{Bits: bits, Expr: None} }

// ExprKind is the operator of an expression.
type ExprKind uint8

// The kinds of expression.
const (
	ExprRead   ExprKind = iota // the value that Node loads
	ExprApply                  // F(A, B)
	ExprStored                 // 1 if the conditional store Node succeeds, else 0
	ExprAnd                    // 1 if A and B are both 1; short-circuits if either is 0
)

// Expr is a value that depends on shared loads.
type Expr struct {
	Kind ExprKind
	Node int32
	F    program.Func
	A, B Operand
}
