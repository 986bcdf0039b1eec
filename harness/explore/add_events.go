package explore

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// snapshot holds what undoes addSegmentEvents: mostly the lengths of the slices that it appends to.
type snapshot struct {
	nodeCount, threadCount, conditionalStoreCount, blockedThreadCount int
	properties                                                        pathProperties
}

func (w *worker) takeSnapshot() snapshot {
	return snapshot{len(w.nodes), len(w.threads), len(w.conditionalStores), len(w.blockedThreads), w.properties}
}

func (w *worker) restoreSnapshot(s snapshot) {
	w.graph.Nodes, w.nodes, w.threads = w.graph.Nodes[:s.nodeCount], w.nodes[:s.nodeCount], w.threads[:s.threadCount]
	w.conditionalStores, w.blockedThreads = w.conditionalStores[:s.conditionalStoreCount], w.blockedThreads[:s.blockedThreadCount]
	w.properties, w.propagation.isCurrent = s.properties, false
}

func (w *worker) addThread(root *symexec.Segment) bool {
	t := len(w.threads)
	w.threads = resizeSlice(w.threads, t+1)
	w.threads[t] = thread{nodes: w.threads[t].nodes[:0], exprs: w.threads[t].exprs[:0]}
	return w.addSegmentEvents(t, root)
}

// addSegmentEvents appends the nodes of segment to thread t, with ppo edges but without
// rf or co edges. It returns false if they exceed the capacity of the transitive closure,
// if segment is redundant, or if the trees must be recorded again.
func (w *worker) addSegmentEvents(t int, segment *symexec.Segment) bool {
	if len(w.nodes)+len(segment.Nodes) > w.closure.getCapacity() {
		w.pass.handleCapacityExceeded()
		return false
	}
	if segment.FirstOp >= minChargedOps && w.pass.probe != nil {
		w.chargeProbe(segment)
	}
	thread := &w.threads[t]
	thread.segment, thread.order, w.propagation.isCurrent = segment, w.getSegmentOrder(segment), false
	if cells := thread.order.WriteBackCells; len(cells) > 0 && w.trees.EnableWriteBacks(cells) {
		w.pass.requestStop(stopRestart)
		return false
	}
	for i := range segment.Nodes {
		w.addNode(t, i)
		if segment.Nodes[i].Conditional {
			w.conditionalStores = append(w.conditionalStores, models.NodeID(len(w.nodes)-1))
		}
	}
	w.addSegmentProperties(segment, thread.order)
	for i := range segment.Exprs {
		thread.exprs = append(thread.exprs, cachedExpr{})
		e := &thread.exprs[len(thread.exprs)-1]
		if e.Expr = &segment.Exprs[i]; e.Kind == symexec.ExprRead || e.Kind == symexec.ExprStored {
			e.node = thread.nodes[e.Node]
		}
	}
	switch segment.End.Kind {
	case symexec.EndRedundant:
		return false
	case symexec.EndSpin, symexec.EndBlocked:
		w.blockedThreads = append(w.blockedThreads, t)
	case symexec.EndFailed:
		w.pass.recordFailure(segment.End.Err)
	default:
	}
	for _, root := range segment.Spawns {
		if w.mayHaveCycle = true; !w.addThread(root) {
			return false
		}
	}
	return true
}

func (x *Execution) addNode(t, index int) {
	thread, id := &x.threads[t], models.NodeID(len(x.nodes))
	source := &thread.segment.Nodes[index]
	toGraphID := func(local models.NodeID) models.NodeID {
		if local < 0 {
			return models.NoNode
		}
		return thread.nodes[local]
	}
	// Initialise both nodes in their slices: building and then copying them stalls the pipeline.
	x.graph.Nodes, x.nodes = append(x.graph.Nodes, source.Node), append(x.nodes, node{})
	graphNode, n := &x.graph.Nodes[id], &x.nodes[id]
	graphNode.Thread, graphNode.Prev = int16(t), toGraphID(models.NodeID(len(thread.nodes)-1))
	graphNode.AddrFrom, graphNode.ValueFrom, graphNode.PrevSameLocation = toGraphID(source.AddrFrom), toGraphID(source.ValueFrom), toGraphID(source.PrevSameLocation)
	n.Node, n.order, n.vertex = source, &thread.order.Nodes[index], id
	for earlier := graphNode.PrevSameLocation; source.Kind == models.Load && earlier != models.NoNode; earlier = x.graph.Nodes[earlier].PrevSameLocation {
		if x.graph.Nodes[earlier].Kind == models.Load {
			n.mayHaveSibling, x.nodes[earlier].mayHaveSibling = true, true
			break
		}
	}
	if source.Conditional {
		n.casResult = casUndecided
	}
	if n.order.IsIndivisible {
		n.vertex = id - 1
	}
	thread.nodes = append(thread.nodes, id)
	if x.propagation.checker != nil {
		x.propagation.ordered.Orders = append(x.propagation.ordered.Orders[:id], thread.order.GetNodeOrder(index))
	}
	if x.incrementalChecker != nil {
		x.incrementalChecker.AddNode(id)
	}
	if source.PairDistance != 0 {
		x.pairExclusives(thread, id)
	}
	x.closure.clearPredecessors()
	// A conditional store gets its incoming edges only when it succeeds, so a failed
	// one is never on a cycle.
	if !source.Conditional {
		x.addPredecessors(thread, n.order.Predecessors)
	}
	x.closure.appendNode(id)
}
