// Package symexec executes a program's threads symbolically and caches the result as one
// execution tree per thread.
//
// A thread is a deterministic function of its branch results. A [Segment] holds its
// operations between two branches, with loaded values as symbols, and the segment's
// children are keyed by the result of the next branch. A child is recorded on first
// use, by re-executing the thread from its start.
//
// A cell is a [Location] of the search only if two threads access it and one writes it.
// Loads of other cells are resolved during recording. Locations are discovered
// dynamically, and each discovery makes the [TreeCache] stale.
//
// Ops, nodes and expressions are each indexed from the start of their thread.
package symexec

import (
	"cmp"
	"slices"
	"sort"
	"sync/atomic"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Segment is a sequence of one thread's operations without a symbolic branch or a choice.
type Segment struct {
	// ID is unique in the tree cache until the next Rebuild. Generation is the last that has had the segment.
	ID, Generation int
	Thread         program.Thread
	Parent         *Segment // nil for a thread's root segment
	Result         uint64   // of the branch or choice that ends Parent

	Ops   []Op
	Nodes []Node
	Exprs []Expr
	// The thread-wide indexes of Ops[0], Nodes[0] and Exprs[0].
	FirstOp, FirstNode, FirstExpr int32

	Spawns []*Segment // the root segments of the threads that this segment starts
	End    End
	// State is nil unless the cache tracks states, and the program can describe this one.
	State *ThreadState

	unsharedMemory  unsharedMemory // valid if the cache tracks states
	hasCheckedTiers bool           // see TreeCache.CheckTiers

	// depth is the number of ancestors. jump is an ancestor, such that a search for any takes logarithmic time.
	depth    int32
	jump     *Segment
	spawner  *Segment
	children atomic.Pointer[[]*Segment] // sorted by Result; copy-on-write
	// The locations written in the subtree below this segment, by this thread and by the
	// threads that it spawns.
	ownWrites, spawnedWrites mayWriteSummary
}

// EndKind says why a segment ends.
type EndKind uint8

// The kinds of end. Segments with the first two have children, and so has a blocked one
// that is resumed after a timeout.
const (
	EndBranch EndKind = iota // branches on the value of End.Expr
	EndChoice                // chooses a number below End.ChoiceCount
	EndDone
	EndFailed    // with End.Err
	EndRedundant // other paths have all the outcomes of this one
	EndSpin      // blocks after an effect-free loop iteration
	EndBlocked   // blocks at the event End.Wait
)

// End describes how a segment ends.
type End struct {
	Kind        EndKind
	Expr        ExprID
	ChoiceCount int
	// IsPredictable marks an EndBranch whose result is 0 or 1 and orders nothing. The search
	// may guess the result, and verify it once the loads that it needs have rf edges.
	IsPredictable bool
	isSpeculative bool       // marks an EndChoice that guesses a condition on an unknown counter
	SpinCheck     *SpinCheck // not nil if the EndBranch is a spin check
	// Err is a *program.FaultError, *program.UnsupportedError or *program.BoundExceededError,
	// or any other error that the program returned.
	Err error
	// Stores has the final values of the unshared cells that the thread wrote, sorted by address.
	Stores    []CellValue
	Iteration SpinIteration
	Wait      *BlockedWait
}

// SpinCheck is a synthetic branch on whether a loop iteration was effect-free. Unlike a
// real branch, it creates no control dependency. The thread's later stores are nevertheless
// missing from the graph until it is resolved.
type SpinCheck struct {
	// Loads has the loads and dependency unions that the check needs and no real branch depends on.
	Loads []int32
	// LoopEntry is the index of the first op of the loop.
	LoopEntry int32
}

// SpinIteration describes the last iteration of a thread that is blocked in a spin loop, or
// the last poll of a blocking event.
type SpinIteration struct {
	FirstNode int32
	// FirstDepth is the number of ancestors of the segment in which an iteration of a spin loop starts.
	FirstDepth int32
	// HasReads is set if the iteration makes a choice or has a load, shared or unshared.
	HasReads bool
	// HasSharedStores is set if the iteration has a shared store, which it either reverts
	// or which leaves the value unchanged.
	HasSharedStores bool
	// HasUnfairChoice is set if a choice in the iteration had a nonzero result, which a
	// fair execution cannot repeat forever.
	HasUnfairChoice bool
	// SilentStores has the iteration's stores of the value that the thread last stored to
	// the same location. They have no effect unless another thread's store is co-after the
	// earlier store. The search must detect that: see [TreeCache.DisableSilentStoreElimination].
	SilentStores []SilentStore
}

// SilentStore holds the node indexes of two stores of the same value to the same location.
type SilentStore struct{ Earlier, Later int32 }

// CellValue is the value of an unshared cell, before truncation.
type CellValue struct {
	Addr  models.Addr
	Value Operand
	// loop is not nil if Value is only a sample of a counter of that loop.
	loop *counterLoop
}

// CanContinue reports whether s ends in a branch or a choice, and so can have children.
func (s *Segment) CanContinue() bool { return s.End.Kind <= EndChoice }

// IsBlocked reports whether the thread is suspended at the end of s.
func (s *Segment) IsBlocked() bool { return s.End.Kind >= EndSpin }

// GetOp returns the op with a thread-wide index, from s or one of its ancestors.
func (s *Segment) GetOp(index int32) *Op {
	s = s.findAncestor(func(s *Segment) bool { return index < s.FirstOp })
	return &s.Ops[index-s.FirstOp]
}

// HasLongJump reports whether the jump of s is that of its parent's jump, and not its parent.
func (s *Segment) HasLongJump() bool { return s.jump != s.Parent }

// findAncestor returns the last segment on the path to s for which isAfter is false.
func (s *Segment) findAncestor(isAfter func(*Segment) bool) *Segment {
	for isAfter(s) {
		if isAfter(s.jump) {
			s = s.jump
		} else {
			s = s.Parent
		}
	}
	return s
}

// GetExpr is GetOp for an expression.
func (s *Segment) GetExpr(id ExprID) *Expr {
	s = s.findAncestor(func(s *Segment) bool { return int32(id) < s.FirstExpr })
	return &s.Exprs[int32(id)-s.FirstExpr]
}

// FindSegmentOfNode returns s or the ancestor that has the node with a thread-wide index.
func (s *Segment) FindSegmentOfNode(index int32) *Segment {
	return s.findAncestor(func(s *Segment) bool { return index < s.FirstNode })
}

// CountNodes returns the number of the thread's nodes up to the end of s.
func (s *Segment) CountNodes() int32 { return s.FirstNode + int32(len(s.Nodes)) }

// Path returns the thread's segments from its root to s.
func (s *Segment) Path() []*Segment {
	var path []*Segment
	for ; s != nil; s = s.Parent {
		path = append(path, s)
	}
	slices.Reverse(path)
	return path
}

// FindFinalStore returns the last value that a finished thread stored to the unshared cell at addr.
// If that is a sample of a counter, the cache becomes stale.
func (s *Segment) FindFinalStore(addr models.Addr) (Operand, bool) {
	i, found := slices.BinarySearchFunc(s.End.Stores, addr, func(c CellValue, a models.Addr) int { return cmp.Compare(c.Addr, a) })
	if !found {
		return Operand{}, false
	}
	if loop := s.End.Stores[i].loop; loop != nil {
		loop.needsRefinement.Store(true)
	}
	return s.End.Stores[i].Value, true
}

// newChild returns a segment that follows s for result, and is not recorded yet.
func (s *Segment) newChild(result uint64) *Segment {
	jump := s // the distances form a skew-binary number
	if s.jump != nil && s.jump.jump != nil && s.depth-s.jump.depth == s.jump.depth-s.jump.jump.depth {
		jump = s.jump.jump
	}
	return &Segment{
		Thread: s.Thread, Parent: s, Result: result, depth: s.depth + 1, jump: jump,
		FirstOp:   s.FirstOp + int32(len(s.Ops)),
		FirstNode: s.FirstNode + int32(len(s.Nodes)),
		FirstExpr: s.FirstExpr + int32(len(s.Exprs)),
	}
}

// findChild returns the recorded child for result, or nil and the index at which to insert it.
func (s *Segment) findChild(result uint64) (*Segment, int) {
	children := s.children.Load()
	if children == nil {
		return nil, 0
	}
	i := sort.Search(len(*children), func(i int) bool { return (*children)[i].Result >= result })
	if i == len(*children) || (*children)[i].Result != result {
		return nil, i
	}
	return (*children)[i], i
}

func (s *Segment) insertChild(child *Segment, index int) {
	var old []*Segment
	if children := s.children.Load(); children != nil {
		old = *children
	}
	children := slices.Concat(old[:index], []*Segment{child}, old[index:])
	s.children.Store(&children)
}
