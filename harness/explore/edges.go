package explore

import (
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/models"
)

// addPredecessors adds nodes, which are numbered within t, to x.closure.predecessors.
func (x *Execution) addPredecessors(t *thread, nodes ppo.Nodes) {
	for _, node := range nodes {
		x.closure.addPredecessor(x.nodes[t.nodes[node]].vertex)
	}
}

// isOrderedBeforeStores reports whether node id precedes every future store of t.
func (x *Execution) isOrderedBeforeStores(id models.NodeID, t *thread) bool {
	for _, node := range t.order.BeforeStores {
		if x.closure.isOrderedBefore(id, x.nodes[t.nodes[node]].vertex) {
			return true
		}
	}
	return false
}

// canReadFrom reports whether load can read the store at coIndex without closing a
// cycle. If so, it leaves the new incoming edges in x.closure.predecessors, and returns
// the vertex that load must precede.
func (x *Execution) canReadFrom(load models.NodeID, coIndex int) (store, successor models.NodeID, ok bool) {
	n, global := &x.graph.Nodes[load], x.axioms.GlobalRelations
	co := x.graph.CO[n.Loc]
	store, successor = models.InitialNode, load
	x.closure.clearPredecessors()
	if coIndex > 0 {
		if store = co[coIndex-1]; x.graph.Nodes[store].Thread != n.Thread {
			if global&models.RFE != 0 {
				x.closure.addPredecessor(x.nodes[store].vertex)
			}
		} else if store > load {
			return 0, 0, false
		} else {
			x.addForwardingPredecessors(load, store)
		}
	}
	if coIndex < len(co) && global&models.FR != 0 {
		successor = x.nodes[co[coIndex]].vertex
	}
	if !x.closure.staysAcyclic(load, successor) {
		x.mayHaveCycle = true
		return 0, 0, false
	}
	return store, successor, true
}

// addForwardingPredecessors adds the nodes that precede load if it reads store, of its own thread.
func (x *Execution) addForwardingPredecessors(load, store models.NodeID) {
	if x.axioms.GlobalRelations&models.RFI != 0 {
		x.closure.addPredecessor(x.nodes[store].vertex)
	}
	storeOrder := x.nodes[store].order
	forwarded := storeOrder.ForwardedToLoad
	if x.nodes[load].order.IsAcquire {
		forwarded = storeOrder.ForwardedToAcquire
	}
	x.addPredecessors(&x.threads[x.graph.Nodes[load].Thread], forwarded)
}

// getOrderedRfRange is getRfRange without the indexes at either end whose rf or fr edge
// contradicts the global order.
func (x *Execution) getOrderedRfRange(load models.NodeID) (low, high int) {
	if low, high = x.getRfRange(load); low >= high {
		return low, high
	}
	n, global := &x.graph.Nodes[load], x.axioms.GlobalRelations
	co := x.graph.CO[n.Loc]
	for high > low && global&models.RFE != 0 {
		store := co[high-1]
		isInternal := x.graph.Nodes[store].Thread == n.Thread
		if !x.closure.isOrderedBefore(load, x.nodes[store].vertex) || isInternal && store < load {
			break
		}
		high, x.mayHaveCycle = high-1, x.mayHaveCycle || !isInternal
	}
	for low < high && global&models.FR != 0 {
		if overwriter := x.nodes[co[low]].vertex; overwriter == load || !x.closure.isOrderedBefore(overwriter, load) {
			break
		}
		low++
	}
	return low, high
}

// getRfRange returns the inclusive range of co indexes that atomicity and coherence
// allow load to read. The range may be empty.
func (x *Execution) getRfRange(load models.NodeID) (low, high int) {
	n := &x.graph.Nodes[load]
	low, high = x.locations[n.Loc].minCoIndex, len(x.graph.CO[n.Loc])
	if x.axioms.IsLanguage && n.Mode < models.Opaque {
		low = 0 // elapsed time is no synchronisation (JLS 17.3)
	}
	if n.Atomic && x.nodes[load+1].casResult == casSucceeded {
		low = x.getCoIndex(load+1) - 1
		high = low
	} else if x.nodes[load].isPaired {
		if store := x.findStoreExclusive(load); store != models.NoNode {
			low = x.getReservedCoIndex(store, x.getCoIndex(store))
			high = low
		}
	}
	if x.incrementalChecker != nil && low < high {
		checkerLow, checkerHigh := x.incrementalChecker.FindCoIndexRange(load)
		low, high = max(low, checkerLow), min(high, checkerHigh)
	}
	if x.axioms.Coherence&models.CoMW != 0 {
		high = min(high, x.findMaxRfIndex(load))
	}
	if x.axioms.Coherence&models.CoWR != 0 {
		for e := n.PrevSameLocation; e != models.NoNode; e = x.graph.Nodes[e].PrevSameLocation {
			if coIndex := x.getCoIndex(e); coIndex != 0 {
				low = max(low, coIndex)
				break
			}
		}
	}
	if x.nodes[load].mayHaveSibling && x.axioms.Coherence&models.CoRR != 0 {
		for _, other := range x.readers[n.Loc] {
			switch o := &x.graph.Nodes[other]; {
			case o.Thread != n.Thread:
			case other < load:
				low = max(low, x.getCoIndex(o.From))
			default:
				high = min(high, x.getCoIndex(o.From))
			}
		}
	}
	return low, high
}

// getCoRange returns the inclusive range of co indexes after which store may be inserted.
// low is the index of the last store that coherence or the global order already puts before it.
func (x *Execution) getCoRange(store models.NodeID) (low, high int) {
	loc := x.graph.Nodes[store].Loc
	co, minCoIndex := x.graph.CO[loc], x.locations[loc].minCoIndex
	if x.axioms.Coherence&models.CoMW != 0 {
		minCoIndex = max(minCoIndex, x.findMinCoIndex(store))
	}
	if x.incrementalChecker != nil {
		checkerLow, _ := x.incrementalChecker.FindCoIndexRange(store)
		minCoIndex = max(minCoIndex, checkerLow)
	}
	if x.axioms.GlobalRelations&models.CO == 0 {
		return minCoIndex, len(co)
	}
	low = len(co)
	for low > minCoIndex && !x.closure.isOrderedBefore(x.nodes[co[low-1]].vertex, x.nodes[store].vertex) {
		low--
	}
	return low, len(co)
}

// canInsertStore reports whether store can be inserted into co directly after coIndex.
// If so, it leaves the new incoming edges in x.closure.predecessors, and returns the
// vertex that store must precede.
func (x *Execution) canInsertStore(store models.NodeID, coIndex int) (successor models.NodeID, ok bool) {
	n, global, vertex := &x.graph.Nodes[store], x.axioms.GlobalRelations, x.nodes[store].vertex
	previous, following := x.getStoreAt(n.Loc, coIndex), x.getStoreAt(n.Loc, coIndex+1)
	if following != models.NoNode && x.graph.Nodes[following].Atomic && x.graph.Nodes[following-1].From != models.NoNode {
		return 0, false // store would separate an RMW from the store that it reads
	}
	x.closure.clearPredecessors()
	if x.nodes[store].Conditional && vertex == store {
		x.addPredecessors(&x.threads[n.Thread], x.nodes[store].order.Predecessors)
	}
	for _, load := range x.readers[n.Loc] {
		reader := &x.graph.Nodes[load]
		// Only a conditional store can enter co after a po-later load has its rf edge.
		if load > store && reader.Thread == n.Thread && x.axioms.Coherence&models.CoWR != 0 && x.getCoIndex(reader.From) <= coIndex {
			return 0, false
		}
		if x.nodes[load].isPaired && x.violatesAtomicity(load, store, coIndex) {
			return 0, false
		}
		if reader.From == previous && global&models.FR != 0 && load != vertex {
			x.closure.addPredecessor(load)
		}
	}
	successor = vertex
	if global&models.CO != 0 {
		if previous != models.InitialNode {
			x.closure.addPredecessor(x.nodes[previous].vertex)
		}
		if following != models.NoNode {
			successor = x.nodes[following].vertex
		}
	}
	return successor, x.closure.staysAcyclic(vertex, successor)
}

func (x *Execution) setRf(load, store models.NodeID) {
	n := &x.graph.Nodes[load]
	n.From, x.nodes[load].decisionIndex = store, x.pushDecision()
	x.readers[n.Loc] = append(x.readers[n.Loc], load)
}

func (x *Execution) unsetRf(load models.NodeID) {
	if x.incrementalChecker != nil {
		x.incrementalChecker.UnresolveAccess(load)
	}
	n := &x.graph.Nodes[load]
	n.From = models.NoNode
	x.popDecision()
	readers := &x.readers[n.Loc]
	*readers = (*readers)[:len(*readers)-1]
}

func (x *Execution) insertStore(store models.NodeID, coIndex int) {
	co := &x.graph.CO[x.graph.Nodes[store].Loc]
	*co = append(*co, store)
	stores := *co
	for i := len(stores) - 1; i > coIndex; i-- {
		stores[i] = stores[i-1]
		x.graph.Nodes[stores[i]].CoIndex++
	}
	stores[coIndex], x.graph.Nodes[store].CoIndex, x.nodes[store].insertionIndex = store, int16(coIndex+1), int16(len(stores))
}

func (x *Execution) removeStore(store models.NodeID) {
	if x.incrementalChecker != nil {
		x.incrementalChecker.UnresolveAccess(store)
	}
	n := &x.graph.Nodes[store]
	co := &x.graph.CO[n.Loc]
	stores := *co
	for i := int(n.CoIndex); i < len(stores); i++ {
		stores[i-1] = stores[i]
		x.graph.Nodes[stores[i]].CoIndex--
	}
	*co, n.CoIndex = (*co)[:len(stores)-1], 0
}
