// Package finalstate reads the outcome of an execution from the explorer's graph.
package finalstate

import (
	"errors"

	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/decisiontree"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/jmm"
)

// Evaluator computes the outcomes of executions, for one goroutine in one search pass.
type Evaluator struct {
	trees    *symexec.TreeCache
	observer litmus.Observer
	// termination is that of the skeleton with terminationVersion.
	termination        error
	terminationVersion uint64

	// fixedCells is nil unless observer reads a fixed list of cells.
	fixedCells *fixedCellReader
	cache      *decisiontree.Tree[finalCell, outcome.Evaluation]
	// keyCache is cache for IdentifyOutcome.
	keyCache decisiontree.Tree[finalCell, string]

	javaChecker jmm.Checker
	// happensBefore is that of the current execution, computed on demand.
	happensBefore func(a, b models.NodeID) bool
}

// ObserverCache keeps the results of an observer between the evaluators of one goroutine, and so
// between passes and targets. The zero value is empty.
type ObserverCache struct {
	results decisiontree.Tree[finalCell, outcome.Evaluation]
	// generation is that of the trees in which the cells of results were located.
	generation int
}

// NewEvaluator returns an evaluator for the executions of trees. cache must serve no other trees.
func NewEvaluator(trees *symexec.TreeCache, observer litmus.Observer, cache *ObserverCache) *Evaluator {
	if cache.generation != trees.Generation || trees.HasRanges() {
		*cache = ObserverCache{generation: trees.Generation}
	}
	e := &Evaluator{trees: trees, observer: observer, cache: &cache.results}
	if cellObserver, ok := observer.(*litmus.CellObserver); ok && !trees.HasRanges() {
		e.fixedCells = &fixedCellReader{observer: cellObserver, trees: trees}
	}
	return e
}

// Evaluate returns the fields of the outcome.Evaluation of x, which are cheaper to pass than the
// struct. The key is valid until the next call.
func (e *Evaluator) Evaluate(x *explore.Execution) (outcome.Key, error) {
	var evaluation outcome.Evaluation
	switch err := e.findTermination(x); {
	case err != nil:
		evaluation = outcome.ClassifyTermination(e.observer, err)
	case e.fixedCells != nil:
		return e.fixedCells.readKey(x), nil
	default:
		evaluation = e.observeCached(x)
	}
	return evaluation.Key, evaluation.Err
}

// findTermination is getTermination, with the errors that depend on rf.
func (e *Evaluator) findTermination(x *explore.Execution) error {
	if x.FindUninitializedRead() != models.NoNode {
		return outcome.ErrUninitializedRead
	}
	if !x.MayEndAbnormally() {
		return nil
	}
	if e.terminationVersion != x.SkeletonVersion() {
		e.termination, e.terminationVersion = getTermination(x), x.SkeletonVersion()
	}
	if errors.Is(e.termination, outcome.ErrDeadlock) && x.FindStaleLoad() != models.NoNode {
		return outcome.ErrStaleLoop
	}
	return e.termination
}

// getTermination returns the error that decides x, or nil if every non-daemon thread finished.
func getTermination(x finalState) (termination error) {
	for thread := range x.ThreadCount() {
		last := x.GetLastSegment(thread)
		err := last.End.Err
		if IsBlocked(last) {
			err = outcome.ErrInfiniteLoop
			if last.End.Iteration.HasReads {
				err = outcome.ErrDeadlock
			}
		}
		termination = outcome.SelectHigherPriorityError(termination, err)
	}
	return termination
}

// IsBlocked reports whether a non-daemon thread never gets past its last segment.
func IsBlocked(last *symexec.Segment) bool {
	return last.IsBlocked() && !last.MayStayBlocked()
}
