package explore

import (
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// Graph returns the shared accesses, with their rf and co.
func (x *Execution) Graph() *models.Graph { return &x.graph }

// ThreadCount returns the number of threads, including spawned threads.
func (x *Execution) ThreadCount() int { return len(x.threads) }

// GetLastSegment returns the last segment of thread. That segment can continue only
// if the thread halted at a branch on uninitialised memory.
func (x *Execution) GetLastSegment(thread int) *symexec.Segment { return x.threads[thread].segment }

// GetNodeID converts a node index within thread to a graph-wide ID.
func (x *Execution) GetNodeID(thread int, node int32) models.NodeID {
	return x.threads[thread].nodes[node]
}

// GetValue evaluates the operand o of thread. Uninitialised memory reads as zero.
func (x *Execution) GetValue(thread int, o symexec.Operand) uint64 {
	return x.evaluateOperand(&x.threads[thread], o).bits
}

// TrackedValue is an operand of a thread, with the decision that its last evaluation depends on.
type TrackedValue struct {
	decisionID    uint64
	decisionIndex int16
	thread        int32
	operand       symexec.Operand
	mask          uint64
}

// TrackValue returns a TrackedValue that the next UpdateValues evaluates.
func TrackValue(thread int, operand symexec.Operand, mask uint64) TrackedValue {
	return TrackedValue{thread: int32(thread), operand: operand, mask: mask}
}

// UpdateValues sets each of values to the masked GetValue of its element of tracked. It skips
// those that cannot have changed since an earlier call, for which the thread had the same path.
func (x *Execution) UpdateValues(tracked []TrackedValue, values []uint64) {
	decisionIDs := x.decisionIDs
	for i := range tracked {
		if t := &tracked[i]; uint(t.decisionIndex) >= uint(len(decisionIDs)) || decisionIDs[t.decisionIndex] != t.decisionID {
			v := evaluation{bits: t.operand.Bits}
			if t.operand.Expr != symexec.None {
				v = x.evaluateExpr(&x.threads[t.thread], t.operand.Expr)
			}
			values[i], t.decisionIndex, t.decisionID = v.bits&t.mask, v.decisionIndex, 0
			if v.status == statusKnown {
				t.decisionID = decisionIDs[v.decisionIndex]
			}
		}
	}
}

// GetFinalValue returns the value of the co-last store to loc.
func (x *Execution) GetFinalValue(loc int32) uint64 {
	return x.tearFinalValue(loc, x.evaluateStore(loc, x.getStoreAt(loc, len(x.graph.CO[loc]))).bits)
}

// GetLastStore returns the thread and the operand of the co-last store to loc. If loc
// has no store, it returns thread 0 and the initial value.
func (x *Execution) GetLastStore(loc int32) (thread int, value symexec.Operand) {
	co := x.graph.CO[loc]
	if len(co) == 0 {
		return 0, symexec.Operand{Bits: x.trees.Locations[loc].Initial, Expr: symexec.None}
	}
	return int(x.graph.Nodes[co[len(co)-1]].Thread), x.nodes[co[len(co)-1]].Value
}

// SkeletonVersion identifies the threads' paths and co. If two consecutive executions
// of one visitor have the same version, they differ only in rf. It is never zero.
func (x *Execution) SkeletonVersion() uint64 { return x.skeletonVersion }

// FindUninitializedRead returns a load that read a cell before the allocating thread's
// initialising store, or NoNode.
func (x *Execution) FindUninitializedRead() models.NodeID {
	if !x.trees.HasUninitializedLocations() {
		return models.NoNode
	}
	for id := range x.graph.Nodes {
		if n := &x.graph.Nodes[id]; n.From == models.InitialNode && x.trees.Locations[n.Loc].IsUninitialized {
			return models.NodeID(id)
		}
	}
	return models.NoNode
}

// ConsistencyRechecker checks complete executions under barriers other than those of the search.
type ConsistencyRechecker struct {
	scratch *Execution // allocated on first use
}

// IsConsistent reports whether the rf and co edges of x are acyclic together with the
// ppo in table, and satisfy the propagation axioms with its fences. The other axioms do
// not depend on barriers.
func (r *ConsistencyRechecker) IsConsistent(x *Execution, table *ppo.Table) bool {
	_, ok := r.FindCASChoices(x, table)
	return ok
}

// isConsistentUnder is IsConsistent for fixed behaviours. choices is nil, or has an element for each thread.
func (r *ConsistencyRechecker) isConsistentUnder(x *Execution, table *ppo.Table, choices [][]ppo.CASChoice) bool {
	if r.scratch == nil {
		r.scratch = new(Execution)
	}
	rebuilt := r.scratch
	rebuilt.resetGraph(x.trees, x.axioms, table, x.closure.wordsPerRow)
	rebuilt.threads = resizeSlice(rebuilt.threads, len(x.threads))
	for t := range rebuilt.threads {
		rebuilt.threads[t] = thread{nodes: rebuilt.threads[t].nodes[:0]}
	}
	for id := range x.nodes {
		t := x.graph.Nodes[id].Thread
		thread := &rebuilt.threads[t]
		nodeIndex := int32(len(thread.nodes))
		if thread.segment == nil || nodeIndex >= thread.segment.FirstNode+int32(len(thread.segment.Nodes)) {
			for thread.segment = x.threads[t].segment; nodeIndex < thread.segment.FirstNode; {
				thread.segment = thread.segment.Parent
			}
			if thread.order = table.GetOrder(thread.segment); choices != nil {
				thread.order = table.GetResolvedOrder(thread.segment, choices[t])
			}
		}
		rebuilt.addNode(int(t), int(nodeIndex-thread.segment.FirstNode))
		if n, order := &x.nodes[id], rebuilt.nodes[id].order; n.casResult == casFailedSpuriously && !order.CanFailSpuriously || n.WritesBack && !order.CanWriteBack {
			return false
		}
	}
	checker := rebuilt.propagation.checker
	return rebuilt.copyRfAndCo(x) && (checker == nil || checker.IsConsistent(rebuilt.buildOrderedGraph(x)))
}

func (x *Execution) copyRfAndCo(source *Execution) bool {
	for _, co := range source.graph.CO {
		for coIndex, store := range co {
			successor, ok := x.canInsertStore(store, coIndex)
			if !ok {
				return false
			}
			x.closure.addEdges(x.nodes[store].vertex, successor, len(x.nodes))
			x.insertStore(store, coIndex)
		}
	}
	for id := range source.graph.Nodes {
		if n := &source.graph.Nodes[id]; n.Kind == models.Load {
			_, successor, ok := x.canReadFrom(models.NodeID(id), source.getCoIndex(n.From))
			if !ok {
				return false
			}
			x.closure.addEdges(models.NodeID(id), successor, len(x.nodes))
		}
	}
	return true
}
