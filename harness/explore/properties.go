package explore

import (
	"slices"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// pathProperties is the union of some properties of the segments in a graph. It is updated
// with each segment, so that testing a complete graph takes constant time.
type pathProperties uint8

const (
	isRelaxed pathProperties = 1 << iota // these three are those of ppo.Segment
	isApproximate
	needsCASResolution
	hasAbnormalEnd
	hasAtomic
	// needsJavaCheck is set by a synchronising access, or by two accesses that the model may not keep coherent.
	needsJavaCheck
)

func (p pathProperties) addIf(condition bool, property pathProperties) pathProperties {
	if condition {
		return p | property
	}
	return p
}

// addSegmentProperties is called after the nodes of segment have been appended.
func (x *Execution) addSegmentProperties(segment *symexec.Segment, order *ppo.Segment) {
	x.properties = x.properties.addIf(order.IsRelaxed, isRelaxed).addIf(order.IsApproximate, isApproximate).
		addIf(order.NeedsResolution, needsCASResolution).addIf(segment.End.Err != nil || segment.IsBlocked(), hasAbnormalEnd)
	for id := len(x.nodes) - len(segment.Nodes); id < len(x.nodes) && x.properties&hasAtomic == 0; id++ {
		if n := &x.graph.Nodes[id]; n.Atomic {
			x.properties |= hasAtomic | needsJavaCheck
		} else if x.properties&needsJavaCheck == 0 && (n.Mode != models.Plain && n.Mode != models.Opaque || !x.isAlwaysCoherent(models.NodeID(id))) {
			x.properties |= needsJavaCheck
		}
	}
}

// isAlwaysCoherent reports whether the axioms keep the unresolved access id after its thread's
// earlier accesses to the location in eco, given that they do so for those accesses.
func (x *Execution) isAlwaysCoherent(id models.NodeID) bool {
	nodes, coherence := x.graph.Nodes, x.axioms.Coherence
	for earlier := nodes[id].PrevSameLocation; earlier != models.NoNode; earlier = nodes[earlier].PrevSameLocation {
		isStore, axiom := nodes[earlier].Kind == models.Store, models.CoMW
		if nodes[id].Kind == models.Load {
			if coherence&models.CoWR == 0 || isStore {
				return coherence&models.CoWR != 0
			}
			axiom = models.CoRR
		}
		if coherence&axiom == 0 && (!x.axioms.MultiCopyAtomic || !x.closure.isOrderedBefore(earlier, id)) {
			return false
		}
		if isStore || nodes[id].Kind == models.Load {
			break
		}
	}
	return true
}

// IsKnownToBeJavaConsistent tests two sufficient conditions in constant time. One is that every
// access is plain or opaque, and that each thread's accesses to each location follow eco.
func (x *Execution) IsKnownToBeJavaConsistent() bool {
	return x.properties&needsJavaCheck == 0 || x.isProgramOrderPreserved()
}

// isProgramOrderPreserved reports whether ppo includes po on a multicopy-atomic model. x is then
// sequentially consistent, and has no compare-and-swap.
func (x *Execution) isProgramOrderPreserved() bool {
	return x.properties&isRelaxed == 0 && x.axioms.MultiCopyAtomic
}

// IsApproximate reports whether the search used the intersection of the orders of
// several barrier placements. If so, it is possible that no single placement allows x.
func (x *Execution) IsApproximate() bool { return x.properties&isApproximate != 0 }

// MayEndAbnormally reports false only if every thread has returned, or has halted on uninitialised memory.
func (x *Execution) MayEndAbnormally() bool { return x.properties&hasAbnormalEnd != 0 }

// IsSequentiallyConsistent reports whether x is an interleaving of its threads, in which a
// compare-and-swap fails only for unequal values, and then stores nothing. Every model allows
// such an execution, under any barriers.
func (x *Execution) IsSequentiallyConsistent() bool {
	if x.isProgramOrderPreserved() {
		return true
	}
	last := &x.scCache
	if last.skeletonVersion == x.skeletonVersion && last.lastDecisionID == x.lastDecisionID {
		return last.isConsistent
	}
	if last.skeletonVersion == x.skeletonVersion && last.isConsistent {
		last.isConsistent = !x.hasCycleAfterDecision(last.lastDecisionID)
	} else {
		last.isConsistent = last.checker.IsConsistent(&x.graph) && !slices.ContainsFunc(x.conditionalStores, func(store models.NodeID) bool {
			return x.nodes[store].WritesBack || x.nodes[store].casResult == casFailedSpuriously
		})
	}
	last.skeletonVersion, last.lastDecisionID = x.skeletonVersion, x.lastDecisionID
	return last.isConsistent
}

// scCache has the latest result of IsSequentiallyConsistent, and identifies its graph.
type scCache struct {
	isConsistent                    bool
	skeletonVersion, lastDecisionID uint64
	checker                         models.SCChecker
	region                          models.Region
}

// hasCycleAfterDecision reports whether po, rf, co and fr have a cycle, given that it must contain
// a load which was resolved after decisionID.
func (x *Execution) hasCycleAfterDecision(decisionID uint64) bool {
	const maxRegionCount = 3 // more regions cost as much as the whole graph
	for count := range len(x.remainingReads) {
		load := x.remainingReads[len(x.remainingReads)-1-count]
		if x.decisionIDs[x.nodes[load].decisionIndex] <= decisionID {
			break
		}
		if count == maxRegionCount {
			return !x.scCache.checker.IsConsistent(&x.graph)
		}
		if x.scCache.region.SelectSuccessors(&x.graph, x.buildOrderedGraph(x).LastNodes, x.readers, load) {
			return true
		}
	}
	return false
}

// HasWriteBack reports whether x has a store by a compare-and-swap that failed. Java has no such store.
func (x *Execution) HasWriteBack() bool {
	return slices.ContainsFunc(x.conditionalStores, func(store models.NodeID) bool { return x.nodes[store].WritesBack })
}
