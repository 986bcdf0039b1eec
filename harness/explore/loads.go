package explore

import (
	"slices"

	"jmmcheck/models"
)

// resolvePendingRead enumerates the rf edges of w.pendingNode. It returns false if
// that node cannot be resolved yet.
func (w *worker) resolvePendingRead() bool {
	if !w.canResolveRead(w.pendingNode) {
		return false
	}
	w.enumerateRf(w.pendingNode)
	return true
}

// canResolveRead reports whether id is a load with a candidate store. If id is a
// conditional store, extendGraph has already tried to resolve it.
func (x *Execution) canResolveRead(id models.NodeID) bool {
	return x.graph.Nodes[id].Kind == models.Load && x.hasNewCandidate(id)
}

// hasNewCandidate reports whether the location of load has a store that load has not rejected.
func (x *Execution) hasNewCandidate(load models.NodeID) bool {
	return int(x.nodes[load].insertionIndex) <= len(x.graph.CO[x.graph.Nodes[load].Loc])
}

// enumerateRf explores one rf edge for each store that load has not rejected. As the
// last option, it rejects them all and defers load until another store is inserted.
func (w *worker) enumerateRf(load models.NodeID) {
	if w.pass.hasSpeculations {
		w.enumerateSpeculativeRf(load, func() { w.enumerateOrderedRf(load) }, w.extendGraph)
	} else {
		w.enumerateOrderedRf(load)
	}
}

// enumerateOrderedRf is enumerateRf without speculation.
func (w *worker) enumerateOrderedRf(load models.NodeID) {
	loc, rejectedStoreCount := w.graph.Nodes[load].Loc, w.nodes[load].insertionIndex
	low, high := w.getOrderedRfRange(load)
	for depth := w.pushChoicePoint(max(high-low+1, 0) + 1); w.selectNextOption(depth); {
		coIndex := high - w.getOption(depth)
		if coIndex < low {
			w.deferRead(load)
			continue
		}
		store := w.getStoreAt(loc, coIndex)
		if rejectedStoreCount > 0 && (store == models.InitialNode || w.nodes[store].insertionIndex < rejectedStoreCount) {
			continue
		}
		if trailLength := len(w.closure.trail); w.tryRf(load, coIndex, true) {
			w.extendGraph()
			w.unsetRf(load)
			w.closure.undoEdges(trailLength)
		}
	}
}

// tryRf lets load read the store at coIndex, unless that is inconsistent. The caller must then
// undo the edges and unset rf. needsClosure is false if no further edge will be added.
func (w *worker) tryRf(load models.NodeID, coIndex int, needsClosure bool) bool {
	store, successor, ok := w.canReadFrom(load, coIndex)
	if !ok {
		return false
	}
	trailLength := len(w.closure.trail)
	if needsClosure || w.hasOtherAxioms {
		w.closure.addEdges(load, successor, len(w.nodes))
	}
	if w.setRf(load, store); w.hasOtherAxioms && !w.satisfiesOtherAxioms(load) {
		w.unsetRf(load)
		w.closure.undoEdges(trailLength)
		return false
	}
	return true
}

func (w *worker) deferRead(load models.NodeID) {
	if !w.canDeferRead(load) {
		return
	}
	rejectedStoreCount, deferredCount := w.nodes[load].insertionIndex, len(w.deferredReads)
	w.nodes[load].insertionIndex = int16(len(w.graph.CO[w.graph.Nodes[load].Loc]) + 1)
	if rejectedStoreCount == 0 {
		w.deferredReads = append(w.deferredReads, load)
	}
	w.extendGraph()
	w.nodes[load].insertionIndex, w.deferredReads = rejectedStoreCount, w.deferredReads[:deferredCount]
}

// canDeferRead reports whether a store that load could read may be inserted later.
func (w *worker) canDeferRead(load models.NodeID) bool {
	n := &w.graph.Nodes[load]
	for _, store := range w.conditionalStores {
		s := &w.graph.Nodes[store]
		if w.nodes[store].casResult == casUndecided && s.Loc == n.Loc && (s.Thread != n.Thread || store < load) {
			w.mayHaveCycle = true
			return true
		}
	}
	for t := range w.threads {
		thread := &w.threads[t]
		if !thread.isRunning() {
			continue
		}
		w.mayHaveCycle = w.mayHaveCycle || t != int(n.Thread)
		if len(w.speculations) > 0 && t != int(n.Thread) {
			return true // the graphs that would record the thread's stores may be pruned for a useless speculation
		}
		// load cannot read a future store of its own thread, or of a thread whose stores
		// it precedes. It may still read the stores of threads that those spawn.
		if t == int(n.Thread) || w.isOrderedBeforeStores(load, thread) {
			if thread.segment.SpawnedThreadMayWrite(n.Loc) {
				return true
			}
		} else if thread.segment.MayWrite(n.Loc) || thread.mayWriteBeforeSpinCheck(n.Loc) {
			return true
		}
	}
	return w.pass.hasSpeculations && w.mayAwaitPromise(load)
}

// resolveRemainingReads enumerates the rf edges of the loads that no branch needed.
// All stores are in co by now, so no load is deferred. RMW loads are resolved first,
// because each has only one candidate, and in co, so that each changes few rows of a closure.
func (w *worker) resolveRemainingReads() {
	w.skeletonVersion++
	nodes, loads := w.graph.Nodes, w.remainingReads[:0]
	if w.properties&hasAtomic != 0 {
		for _, co := range w.graph.CO {
			for _, store := range co {
				if nodes[store].Atomic && nodes[store-1].From == models.NoNode {
					loads = append(loads, store-1)
				}
			}
		}
	}
	atomicCount, contendedCount := len(loads), 0
	for id := range nodes {
		if n := &nodes[id]; n.Kind == models.Load && n.From == models.NoNode && (!n.Atomic || nodes[id+1].CoIndex == 0) {
			if loads = append(loads, models.NodeID(id)); len(w.graph.CO[n.Loc]) >= minContendedStores {
				contendedCount++
			}
		}
	}
	if contendedCount >= minContendedLoads {
		w.sortByCandidateCount(loads[atomicCount:])
	}
	w.remainingReads = loads
	w.enumerateRemainingRf(loads)
}

// Sorting the remaining loads pays only if this many of them have a location with this many stores.
const minContendedLoads, minContendedStores = 4, 4

// sortByCandidateCount puts the loads with the fewest candidates first, so that the search tree has fewer inner nodes.
func (x *Execution) sortByCandidateCount(loads []models.NodeID) {
	for _, load := range loads {
		low, high := x.getOrderedRfRange(load)
		x.nodes[load].candidateCount = int16(high - low + 1)
	}
	slices.SortStableFunc(loads, func(a, b models.NodeID) int { return int(x.nodes[a].candidateCount - x.nodes[b].candidateCount) })
}

func (w *worker) enumerateRemainingRf(loads []models.NodeID) {
	switch {
	case len(w.speculations) > 0 && w.hasUselessSpeculation():
	case len(loads) == 0:
		w.visitExecution()
	case w.pass.hasSpeculations:
		w.enumerateRemainingSpeculativeRf(loads)
	default:
		w.resolveForcedReads(loads)
	}
}

// resolveForcedReads is enumerateRemainingRf in a pass without speculations. It resolves the
// leading loads that have one candidate in a loop, which needs no choice point and no recursion.
func (w *worker) resolveForcedReads(loads []models.NodeID) {
	trailLength, resolvedCount := len(w.closure.trail), 0
	for ; resolvedCount < len(loads); resolvedCount++ {
		low, high := w.getOrderedRfRange(loads[resolvedCount])
		if low != high {
			w.enumerateFirstRf(loads[resolvedCount:], low, high)
			break
		}
		if w.countStep(); !w.tryRf(loads[resolvedCount], low, resolvedCount+1 < len(loads)) {
			break
		}
	}
	if resolvedCount == len(loads) {
		w.visitExecution()
	}
	for _, load := range slices.Backward(loads[:resolvedCount]) {
		w.unsetRf(load)
	}
	w.closure.undoEdges(trailLength)
}

// enumerateFirstRf lets loads[0] read each store from low to high, and continues with the other loads.
func (w *worker) enumerateFirstRf(loads []models.NodeID, low, high int) {
	load, trailLength := loads[0], len(w.closure.trail)
	for depth := w.pushChoicePoint(high - low + 1); w.selectNextOption(depth); {
		if w.tryRf(load, high-w.getOption(depth), len(loads) > 1) {
			w.enumerateRemainingRf(loads[1:])
			w.unsetRf(load)
			w.closure.undoEdges(trailLength)
		}
	}
}
