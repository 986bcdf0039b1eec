package environment

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// maxObservations bounds the observations of one tracker. Any further one makes its
// variables' values a sample.
const maxObservations = 1 << 13

// Site is the code that uses a value.
type Site struct {
	SourceID      program.SourceID
	IsApplication bool
}

// observation is a load-free expression whose value can affect an execution.
type observation struct {
	*expression
	site Site
	// isCondition is set if it selects the target of a jump.
	isCondition bool
	// isInSetUp is set unless an instrumented thread makes it.
	isInSetUp bool
	// storedAt is the address of the cell that a thread stored it to, or 0. It then affects
	// an execution only if some thread loads that cell.
	storedAt models.Addr
}

type observationKey struct {
	fingerprint uint64
	sourceID    program.SourceID
	storedAt    models.Addr
	isInSetUp   bool
}

// initialValue is a cell of initial memory whose value depends on a variable.
type initialValue struct {
	program.Cell
	*expression
}

// Tracker records how one VM uses its variables. Like the VM, it serves one goroutine at a time.
type Tracker struct {
	assignment                       Assignment
	isActive                         bool
	setUpSymbolCount, setUpLoadCount uint64

	observations []observation
	observed     map[observationKey]bool
	// inexactKinds has the kinds of the variables with a use that no observation describes.
	inexactKinds [kindCount]bool

	initialValues map[models.Addr][]initialValue // keyed by the address of the cell's 8-byte word
	// hints has the last expression that a thread stored to each cell: see symbol.isHint.
	hints       map[program.Cell]*expression
	loadedCells map[models.Addr]bool
	reachability
}

// NewTracker returns an inactive tracker for a VM that runs under assignment.
func NewTracker(assignment Assignment, markReachable MarkFunc) *Tracker {
	return &Tracker{assignment: assignment, reachability: reachability{markReachable: markReachable}}
}

// IsActive reports whether the VM's threads must route their operations through a [Thread].
// A test that uses no variable and no weak reference never pays for that.
func (t *Tracker) IsActive() bool { return t.isActive }

// Activate makes IsActive true. The tracker has not seen the accesses of earlier runs of
// instrumented threads, so they must be repeated.
func (t *Tracker) Activate() {
	if !t.isActive {
		t.isActive = true
		t.observed, t.initialValues = map[observationKey]bool{}, map[models.Addr][]initialValue{}
		t.hints, t.loadedCells = map[program.Cell]*expression{}, map[models.Addr]bool{}
		t.initializeMaps()
	}
}

// DiscardUses clears the recorded uses of the variables and references. It precedes
// a second set-up, whose objects replace those of the first.
func (t *Tracker) DiscardUses() {
	t.observations, t.inexactKinds = nil, [kindCount]bool{}
	clear(t.observed)
	clear(t.hints)
	clear(t.loadedCells)
	clear(t.requirements)
	clear(t.polls)
	clear(t.storedValues)
}

func (t *Tracker) recordObservation(o observation) {
	switch key := (observationKey{o.fingerprint, o.site.SourceID, o.storedAt, o.isInSetUp}); {
	case t.observed[key]:
	case len(t.observations) == maxObservations:
		t.markInexact(o.expression)
	default:
		t.observed[key], t.observations = true, append(t.observations, o)
	}
}

func (t *Tracker) markInexact(e *expression) {
	e.visitVariables(func(v Variable) { t.inexactKinds[v.Kind] = true })
}

// listObservations returns the observations that affect an execution.
func (t *Tracker) listObservations() []observation {
	return slices.DeleteFunc(slices.Clone(t.observations), func(o observation) bool { return o.storedAt != 0 && !t.loadedCells[o.storedAt] })
}

func getWordAddress(cell program.Cell) models.Addr { return cell.Addr &^ 7 }

// findInitialValue returns the expression that set-up stored to cell, or nil. A value that
// overlaps cell only in part is observed instead.
func (t *Tracker) findInitialValue(cell program.Cell) *expression {
	for _, initial := range t.initialValues[getWordAddress(cell)] {
		if initial.Cell == cell {
			return initial.expression
		}
		if initial.Addr < cell.Addr+models.Addr(cell.Size) && cell.Addr < initial.Addr+models.Addr(initial.Size) {
			t.recordObservation(observation{expression: initial.expression})
		}
	}
	return nil
}

// setInitialValue records a store by set-up. e is nil if the value depends on no variable.
func (t *Tracker) setInitialValue(cell program.Cell, e *expression) {
	word := getWordAddress(cell)
	values, exists := t.initialValues[word]
	values = slices.DeleteFunc(values, func(initial initialValue) bool { return initial.Cell == cell })
	if e != nil {
		values = append(values, initialValue{cell, e.truncateToSize(cell.Size)})
	}
	if e != nil || exists {
		t.initialValues[word] = values
	}
}
