package statespace

import (
	"context"
	"errors"
	"math"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// maxThreadStates bounds the memory of an automaton to about 400 MiB.
const maxThreadStates = 1 << 20

// errStaleTrees stops a search whose execution trees must be recorded again.
var errStaleTrees = errors.New("the execution trees are stale")

// InconclusiveError says that the state search cannot decide a program, which the graph search may.
type InconclusiveError struct{ Reason string }

func (e *InconclusiveError) Error() string { return "the state search is inconclusive: " + e.Reason }

// automaton holds the states and transitions of the threads, for one generation of a tree cache.
type automaton struct {
	ctx    context.Context //nolint:containedctx // an automaton lives within one call
	trees  *symexec.TreeCache
	table  *ppo.Table
	axioms *models.Axioms
	// err is the first reason to stop. Results that are computed after it is set are meaningless.
	err              error
	hasTruncatedLoop bool
	// racyLocations has the locations that two threads may access concurrently, one of them to store. It outlives the automaton.
	racyLocations *bitSet

	roots      map[*symexec.Segment]*threadState
	stateCount int
	// representatives is indexed by threadState.id. Element 0 stands for a thread that has not started.
	representatives []*threadState
	byKey           map[program.Digest]*threadState
	// futureVersion changes whenever some threadState.future grows.
	futureVersion int

	values      [][]uint64 // indexed by location and valueID
	valueIDs    map[locationValue]valueID
	staleValues staleValues
}

// valueID numbers the values of one location. Zero is its initial value, which may be uninitialised.
type valueID uint16

type locationValue struct {
	loc  int32
	bits uint64
}

func newAutomaton(ctx context.Context, trees *symexec.TreeCache, axioms *models.Axioms, table *ppo.Table, racyLocations *bitSet) *automaton {
	a := &automaton{
		ctx: ctx, trees: trees, table: table, axioms: axioms, racyLocations: racyLocations,
		representatives: []*threadState{nil}, staleValues: make(staleValues, len(trees.Locations)),
		roots: map[*symexec.Segment]*threadState{}, byKey: map[program.Digest]*threadState{}, valueIDs: map[locationValue]valueID{},
	}
	for loc, location := range trees.Locations {
		a.values = append(a.values, []uint64{location.Initial})
		if !location.IsUninitialized {
			a.valueIDs[locationValue{int32(loc), location.Initial}] = 0
		}
	}
	return a
}

func (a *automaton) recordError(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *automaton) recordInconclusive(reason string) { a.recordError(&InconclusiveError{reason}) }

func (a *automaton) internValue(loc int32, bits uint64) valueID {
	id, found := a.valueIDs[locationValue{loc, bits}]
	if !found {
		if len(a.values[loc]) > math.MaxUint16 {
			a.recordInconclusive("a location has too many values")
			return 0
		}
		id, a.values[loc] = valueID(len(a.values[loc])), append(a.values[loc], bits)
		a.valueIDs[locationValue{loc, bits}] = id
	}
	return id
}

// getChild returns the segment that follows parent for result, or nil after an error.
func (a *automaton) getChild(parent *symexec.Segment, result uint64) *symexec.Segment {
	if a.ctx.Err() != nil {
		a.recordError(context.Cause(a.ctx))
		return nil
	}
	child := a.trees.GetChild(parent, result)
	if child == nil {
		a.recordError(errStaleTrees)
	}
	return child
}

// checkSegment records an error if the search cannot continue with segment.
func (a *automaton) checkSegment(segment *symexec.Segment) {
	if cells := a.table.GetOrder(segment).WriteBackCells; len(cells) > 0 && a.trees.EnableWriteBacks(cells) {
		a.recordError(errStaleTrees)
	}
	if errors.Is(segment.End.Err, symexec.ErrUnrollBound) {
		a.hasTruncatedLoop = true
	} else if boundError, ok := errors.AsType[*program.BoundExceededError](segment.End.Err); ok {
		a.recordInconclusive(boundError.Reason)
	}
	if segment.End.IsPredictable {
		a.recordInconclusive("a thread has a conditional select")
	}
	for i := range segment.Nodes {
		if segment.Nodes[i].PairDistance != 0 {
			a.recordInconclusive("a thread has a separate store-exclusive")
		}
	}
}

// getRoot returns the initial state of the thread whose root segment is given.
func (a *automaton) getRoot(segment *symexec.Segment) *threadState {
	if a.roots[segment] == nil {
		s := &threadState{depth: -1, mergeDepth: -1, unmergedDepth: -1}
		a.roots[segment] = s
		a.enterSegment(s, segment)
		a.settleState(s)
		a.linkState(nil, s)
	}
	return a.roots[segment]
}
