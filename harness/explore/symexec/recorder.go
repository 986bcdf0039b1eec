package symexec

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"jmmcheck/harness/internal/blocking"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// recorder is the memory interface of one run of a thread. It replays the branch results
// of a segment's ancestors, and aborts the run at the first branch that has no result.
type recorder struct {
	blocking.Events
	trees   *TreeCache
	thread  program.ThreadID
	results []uint64 // branch results still to replay, in reverse order
	end     End

	ops                 []Op
	isControlDependency []bool // indexed by op: whether a branch depends on it
	nodes               []Node
	exprs               []Expr
	knownValues         []Operand       // indexed by expression: itself, or its value if the path condition determines it
	values              []symbolicValue // indexed by symbol ID
	cells               map[models.Addr]cellState
	zeroOps             []zeroOp // sorted by address
	siteInstance        int32    // the op that opened the innermost site instance
	outerSiteInstances  []int32  // the earlier values of siteInstance
	spawned             []program.Thread
	firstNewSpawn       int // index in spawned of the first thread that the last segment starts
	unfairChoiceCount   int // choices with a nonzero result
	readCount           int // loads and choices
	reservation         reservation
	loops               loopTracker
	yield               func(struct{}) bool // nil unless the run can be suspended
	tracker             stateTracker
	episodes            episodeTracker
	counters            counterValues
	onOp                func(index int32, sourceID program.SourceID) // nil outside ReplayOpsLocked
}

var recorderPool = sync.Pool{New: func() any { return &recorder{cells: map[models.Addr]cellState{}} }}

// abortSignal is the panic value with which the recorder aborts a run, after setting end.
type abortSignal struct{}

func (r *recorder) abortThread(end End) {
	r.setEnd(end)
	panic(abortSignal{})
}

func (r *recorder) setEnd(end End) {
	if r.end = end; r.tracker.segment != nil {
		r.captureState(&r.end)
	}
}

func (r *recorder) abortOnBound(format string, bound int) {
	r.abortThread(newFailedEnd(&program.BoundExceededError{Reason: fmt.Sprintf(format, bound)}))
}

// runThread executes a thread from its start to the end of s.
func (r *recorder) runThread(trees *TreeCache, s *Segment, run func(program.Thread, program.MemoryInterface) error) {
	clear(r.cells)
	r.loops.resetHeaders()
	r.ResetEvents(r)
	*r = recorder{
		Events: r.Events, trees: trees, thread: s.Thread.ID, siteInstance: None, outerSiteInstances: r.outerSiteInstances[:0], cells: r.cells, loops: r.loops,
		results: r.results[:0], ops: r.ops[:0], isControlDependency: r.isControlDependency[:0], nodes: r.nodes[:0],
		exprs: r.exprs[:0], knownValues: r.knownValues[:0], zeroOps: r.zeroOps[:0], spawned: r.spawned[:0],
		values: append(r.values[:0], symbolicValue{}),
	}
	for ancestor := s; ancestor.Parent != nil; ancestor = ancestor.Parent {
		r.results = append(r.results, ancestor.Result)
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (abortSignal{}) {
			r.end = newFailedEnd(NewInternalError("%v", cause))
		}
		if len(r.results) > 0 && !isInconclusive(r.end.Err) {
			r.end = newFailedEnd(NewInternalError("thread %d is not deterministic: its re-execution differs from the recorded one", r.thread))
		}
		r.trees = nil
	}()
	err := run(s.Thread, r)
	if !isInconclusive(err) {
		r.closeEpisodes()
		r.checkGuards()
	}
	if err != nil {
		r.end = newFailedEnd(err)
	} else {
		r.setEnd(End{Kind: EndDone})
	}
}

// fillSegment copies into s the operations after the last replayed branch result.
func (r *recorder) fillSegment(s *Segment) {
	s.End = r.end
	if len(r.results) > 0 || int(s.FirstOp) > len(r.ops) || int(s.FirstExpr) > len(r.exprs) || int(s.FirstNode) > len(r.nodes) {
		if !isInconclusive(s.End.Err) {
			s.End = newFailedEnd(NewInternalError("thread %d is not deterministic: its re-execution differs from the recorded one", r.thread))
		}
		return
	}
	s.Nodes = slices.Clone(r.nodes[s.FirstNode:])
	s.Exprs = slices.Clone(r.exprs[s.FirstExpr:])
	for _, thread := range r.spawned[r.firstNewSpawn:] {
		s.Spawns = append(s.Spawns, &Segment{Thread: thread})
	}
	if !s.CanContinue() {
		r.fillFinalStores(s)
	}
	if isInconclusive(s.End.Err) && int(s.FirstOp) < len(r.ops)/2 {
		s.Ops, r.ops = r.ops[s.FirstOp:], nil // no tier comparison needs these ops, and copying them is expensive
	} else {
		s.Ops = slices.Clone(r.ops[s.FirstOp:])
	}
}

func (r *recorder) fillFinalStores(s *Segment) {
	for _, cell := range r.cells {
		if cell.loc == None && cell.lastStore != None && r.ops[cell.lastStore].Kind == OpStore && !r.ops[cell.lastStore].IsInRange {
			s.End.Stores = append(s.End.Stores, r.getFinalValue(cell.lastStore))
		}
	}
	slices.SortFunc(s.End.Stores, func(a, b CellValue) int { return cmp.Compare(a.Addr, b.Addr) })
}

// resolveBranch returns the next result to replay. If none is left, it ends the segment with branch.
func (r *recorder) resolveBranch(branch End) uint64 {
	if branch.Kind >= EndSpin {
		r.checkGuards()
	}
	if len(r.results) == 0 {
		r.endSegment(branch)
	}
	result := r.results[len(r.results)-1]
	r.results = r.results[:len(r.results)-1]
	r.firstNewSpawn = len(r.spawned)
	r.tracker.branchCount++
	return result
}

// checkBounds aborts the thread unless it can have count more ops and nodes.
func (r *recorder) checkBounds(count int) {
	if len(r.ops)+count > maxThreadOps {
		r.abortOnBound("a thread performs more than %d operations", maxThreadOps)
	}
	if len(r.cells) > maxThreadCells {
		r.abortOnBound("a thread touches more than %d cells", maxThreadCells)
	}
	if len(r.nodes)+count > MaxNodes {
		r.abortOnBound("a thread makes more than %d shared accesses", MaxNodes)
	}
}

// emitOp appends an op with no dependencies, and returns it and its index.
func (r *recorder) emitOp(kind OpKind, sourceID program.SourceID) (*Op, int32) {
	if r.onOp != nil {
		r.onOp(int32(len(r.ops)), sourceID)
	}
	if kind < OpControl {
		r.tracker.effectCount++
	}
	if len(r.ops) == cap(r.ops) {
		// Doubling allocates less in total than append's growth policy, which matters for a non-terminating thread.
		r.ops = append(make([]Op, 0, max(2*len(r.ops), 64)), r.ops...)
	}
	r.ops = append(r.ops, Op{
		Kind: kind, SourceID: sourceID, Value: newConstant(0),
		SiteInstance: None, Node: None, AddressDependency: None, DataDependency: None, CompareDependency: None, PreviousAccess: None, PreviousStore: None, PairedLoad: None,
	})
	r.isControlDependency = append(r.isControlDependency, false)
	return &r.ops[len(r.ops)-1], int32(len(r.ops) - 1)
}

// emitNode appends the node for a shared op.
func (r *recorder) emitNode(op *Op, kind models.Kind, size uint64) *Node {
	op.Node = int32(len(r.nodes))
	r.nodes = append(r.nodes, Node{Node: models.Node{
		Kind: kind, Mode: op.Mode, Atomic: op.Atomic, Loc: None, Addr: op.Addr, End: op.Addr + models.Addr(size),
		PrevSameLocation: models.NoNode, From: models.NoNode, AddrFrom: models.NoNode, ValueFrom: models.NoNode,
	}, SourceID: op.SourceID})
	return &r.nodes[op.Node]
}

func (r *recorder) Barrier(site program.Site, side program.Side, sourceID program.SourceID) {
	r.checkBounds(1)
	r.prepareBarrier()
	op, index := r.emitOp(OpBarrier, sourceID)
	if side == program.Before {
		r.siteInstance, r.outerSiteInstances = index, append(r.outerSiteInstances, r.siteInstance)
	}
	op.Site, op.Side, op.SiteInstance = site, side, r.siteInstance
	if last := len(r.outerSiteInstances) - 1; side == program.After {
		r.siteInstance, r.outerSiteInstances = r.outerSiteInstances[last], r.outerSiteInstances[:last]
	}
}

func (r *recorder) Membar(order models.Barrier, sourceID program.SourceID) {
	r.checkBounds(1)
	r.prepareBarrier()
	op, _ := r.emitOp(OpMembar, sourceID)
	op.Order = order
}

func (r *recorder) Fence(mode models.Mode, sourceID program.SourceID) {
	r.emitLanguageFence(mode, 0, 0, sourceID)
}

func (r *recorder) Freeze(addr models.Addr, size uint64, sourceID program.SourceID) {
	// A freeze has no effect unless the object has a shared cell.
	if shared := r.trees.allocatedCells[r.trees.findAllocatedIndex(addr):]; len(shared) > 0 && shared[0].Addr < addr+models.Addr(size) {
		r.emitLanguageFence(models.Final, addr, size, sourceID)
	}
}

func (r *recorder) emitLanguageFence(mode models.Mode, addr models.Addr, size uint64, sourceID program.SourceID) {
	r.checkBounds(1)
	r.prepareBarrier()
	op, _ := r.emitOp(OpLanguageFence, sourceID)
	op.Mode, op.Addr = mode, addr
	r.emitNode(op, models.Fence, size)
}

func (r *recorder) Choose(n int) int {
	if n <= 1 {
		return 0
	}
	r.readCount++
	result := r.resolveBranch(End{Kind: EndChoice, ChoiceCount: n})
	if result != 0 {
		r.unfairChoiceCount++
	}
	return int(result)
}

func (r *recorder) Spawn(arg uint64) program.ThreadID {
	r.closeEpisodes()
	id, ok := r.thread.GetChildID(len(r.spawned))
	if !ok {
		r.abortOnBound("a thread starts more than %d threads, or they nest too deep", program.MaxThreads)
	}
	r.spawned = append(r.spawned, program.Thread{ID: id, Arg: arg})
	return id
}
