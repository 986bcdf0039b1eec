package litmus

import (
	"encoding/binary"
	"errors"
	"slices"

	"jmmcheck/models/program"
)

// Outcome is an outcome in the compact encoding of the Observer that returned it.
// Two outcomes of one test are the same exactly if their bytes are equal.
type Outcome []byte

// Formatter returns an outcome's text, and whether the proposition of the test's
// Condition is true for it. It keeps no VM alive, so results may store it.
type Formatter func(Outcome) (state string, satisfies bool)

// Observer computes and grades the outcomes of one test.
type Observer interface {
	// Evaluate returns the outcome for the final memory that readFinal describes, or
	// nil if the test's filter rejects it. Its errors are those of
	// program.Program.Run. One goroutine at a time calls it, never while a thread runs.
	Evaluate(readFinal func(program.Cell) uint64) (Outcome, error)
	// Grade reports whether the test forbids outcome, and the text of that assertion.
	Grade(outcome Outcome) (forbidden bool, assertion string)
	// GetHangOutcome returns the outcome of an execution that never terminates, or
	// nil if the test defines none. A deadlock is then a violation.
	GetHangOutcome() Outcome
	// GetFormatter returns the formatter of this observer's outcomes.
	GetFormatter() Formatter
}

// CellObserver takes the outcome from a fixed list of cells. Threads store their
// registers in cells that no other thread accesses. Its functions may be called from
// any goroutine, and receive the values of Cells in order.
type CellObserver struct {
	Cells []program.Cell
	// OutcomeCellCount is the number of leading Cells that make up the outcome. The rest are
	// inputs of MatchesFilter only.
	OutcomeCellCount int
	// MatchesFilter, if not nil, returns false for the executions that are filtered out.
	MatchesFilter func(values []uint64) bool
	// FormatOutcome formats an outcome from the first OutcomeCellCount values.
	FormatOutcome func(values []uint64) string
	// IsForbidden, if not nil, reports whether the test forbids the first OutcomeCellCount values.
	IsForbidden func(values []uint64) bool
	// SatisfiesCondition, if not nil, evaluates the proposition of the test's Condition on
	// the first OutcomeCellCount values.
	SatisfiesCondition func(values []uint64) bool
	// AssertionText is the text of the condition behind IsForbidden.
	AssertionText string
}

// AppendOutcome appends the outcome for the values of Cells to buffer, or returns
// nil if the filter rejects them.
func (o *CellObserver) AppendOutcome(buffer []byte, values []uint64) Outcome {
	if o.MatchesFilter != nil && !o.MatchesFilter(values) {
		return nil
	}
	// The usual value needs one byte, and a loop without branches is several times faster.
	values, start := values[:o.OutcomeCellCount], len(buffer)
	buffer = slices.Grow(buffer, len(values))[:start+len(values)]
	encoded, union := buffer[start:][:len(values)], uint64(0)
	for i, value := range values {
		encoded[i], union = byte(value), union|value
	}
	if union < 0x80 {
		return buffer
	}
	buffer = buffer[:start]
	for _, value := range values {
		buffer = binary.AppendUvarint(buffer, value)
	}
	return buffer
}

func (o *CellObserver) decodeValues(outcome Outcome) []uint64 {
	values := make([]uint64, o.OutcomeCellCount)
	for i := range values {
		value, length := binary.Uvarint(outcome)
		values[i], outcome = value, outcome[length:]
	}
	return values
}

// Evaluate implements [Observer].
func (o *CellObserver) Evaluate(readFinal func(program.Cell) uint64) (Outcome, error) {
	values := make([]uint64, len(o.Cells))
	for i, cell := range o.Cells {
		values[i] = readFinal(cell)
	}
	return o.AppendOutcome(Outcome{}, values), nil
}

// Grade implements [Observer].
func (o *CellObserver) Grade(outcome Outcome) (forbidden bool, assertion string) {
	return o.IsForbidden != nil && o.IsForbidden(o.decodeValues(outcome)), o.AssertionText
}

// GetHangOutcome implements [Observer].
func (*CellObserver) GetHangOutcome() Outcome { return nil }

// GetFormatter implements [Observer].
func (o *CellObserver) GetFormatter() Formatter {
	return func(outcome Outcome) (string, bool) {
		values := o.decodeValues(outcome)
		return o.FormatOutcome(values), o.SatisfiesCondition != nil && o.SatisfiesCondition(values)
	}
}

// CodeObserver takes the outcome by running code, such as a jcstress arbiter.
type CodeObserver struct {
	// ComputeOutcome must be a deterministic function of readFinal's results, with no
	// side effects.
	ComputeOutcome func(readFinal func(program.Cell) uint64) (state string, err error)
	// GradeOutcome reports whether the test forbids state, with the test's description of it.
	GradeOutcome func(state string) (forbidden bool, description string)
	// DeadlockOutcome, if not empty, is the outcome of an execution that never terminates.
	DeadlockOutcome string
}

// Evaluate implements [Observer].
func (o *CodeObserver) Evaluate(readFinal func(program.Cell) uint64) (Outcome, error) {
	state, err := o.ComputeOutcome(readFinal)
	return append(Outcome{}, state...), err
}

// Grade implements [Observer].
func (o *CodeObserver) Grade(outcome Outcome) (forbidden bool, assertion string) {
	return o.GradeOutcome(string(outcome))
}

// GetHangOutcome implements [Observer].
func (o *CodeObserver) GetHangOutcome() Outcome { return append(Outcome(nil), o.DeadlockOutcome...) }

// GetFormatter implements [Observer].
func (*CodeObserver) GetFormatter() Formatter {
	return func(outcome Outcome) (string, bool) { return string(outcome), false }
}

// ErrNeedsSharedMetadata is what Start or Run returns when a class initialiser that an
// actor triggers accesses the test's own state, so it cannot be part of set-up.
var ErrNeedsSharedMetadata = errors.New("a class initialiser accesses the test's state")
