package litmus

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// FieldName identifies a field in every instance of a test.
type FieldName struct {
	// Class is the binary name of the declaring class.
	Class string `json:"class"`
	Name  string `json:"field"`
}

// Modifier is a keyword that can be added to the declaration of a field.
type Modifier string

// The modifiers.
const (
	Volatile Modifier = "volatile"
	Final    Modifier = "final"
)

// Variable describes a field or an array element (JLS 17.4.1).
type Variable struct {
	// Name does not identify the object or the index, as in "Point.x" or "an element of int[]".
	Name string
	// Field is the zero value for an element.
	Field FieldName
	// IsApplicationField is set if a class of the test or of its libraries declares the field.
	IsApplicationField bool
	// IsJDKInternal is set for a field that only the JDK can access.
	IsJDKInternal bool
}

// JavaDebugInfo is the DebugInfo of a Java test. Its methods must not be called while another
// goroutine runs a thread.
type JavaDebugInfo interface {
	DebugInfo
	// DescribeVariable returns the variable at addr that the operation at sourceID accesses.
	// It returns false for memory of the VM, such as a header.
	DescribeVariable(addr models.Addr, sourceID program.SourceID) (Variable, bool)
	// CanBeFinal reports whether the test would still compile if field were declared final.
	CanBeFinal(field FieldName) bool
	// CaptureStack returns the stack of thread. It must be called from a method of that
	// thread's memory interface.
	CaptureStack(thread program.ThreadID) Stack
	// DescribeDelays returns a clause for each expired timeout, sleep and stall of thread, in the
	// run that replay performs. It may omit that call if there can be none.
	DescribeDelays(thread program.ThreadID, replay func()) []string
	// NewSnapshot returns the snapshot of the execution that has accesses.
	NewSnapshot(accesses []program.CompletedAccess) Snapshot
}

// Snapshot describes the objects of one execution. Where a method returns false, the result of
// DebugInfo applies.
type Snapshot interface {
	// FindCellName returns a name that distinguishes the cell's object from the others, such as "Point#2.x".
	FindCellName(addr models.Addr, sourceID program.SourceID) (string, bool)
	// FindValueText formats a box, a string or an enum constant as its value, and any other object as "Point#2".
	FindValueText(bits uint64, addr models.Addr, sourceID program.SourceID) (string, bool)
	// DescribeException returns the message, stack and causes of the uncaught exception that a
	// thread's err reports, or "" if it reports none.
	DescribeException(err error) string
}
