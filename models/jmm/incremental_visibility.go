package jmm

import (
	"slices"

	"jmmcheck/models"
)

// checkAccess checks the resolved access id against the other accesses to its location.
// mayBeOnCycle is false if the current step has closed no cycle of po, rf, co and fr.
func (c *incrementalChecker) checkAccess(id models.NodeID, mayBeOnCycle bool) bool {
	// The rules for plain accesses, torn loads and default values can fail without a new cycle.
	n, state := &c.Nodes[id], &c.states[id]
	mayFail := mayBeOnCycle || !isOpaqueOrStronger(n) || state.isHalf || id == c.changedAccesses[0] && c.hasDefaultValueStore(n)
	if mayFail && !c.checkPairs(id) {
		return false
	}
	return (!state.isFinalLoad || !c.missesFrozenWrite(id)) && (!state.isDependentLoad || c.checkDependentLoad(id))
}

// hasDefaultValueStore reports whether a store to the location of the new access n is Init. Before
// n was added, such a store was first in co.
func (c *incrementalChecker) hasDefaultValueStore(n *models.Node) bool {
	co := c.CO[n.Loc]
	return n.Mode == models.Init || slices.ContainsFunc(co[:min(len(co), 2)], func(store models.NodeID) bool { return c.Nodes[store].Mode == models.Init })
}

func (c *incrementalChecker) checkPairs(id models.NodeID) bool {
	n := &c.Nodes[id]
	for _, other := range c.accesses[n.Loc] {
		// Default values are written before all other accesses (JLS 17.4.4).
		isOtherInit := c.Nodes[other].Mode == models.Init
		if (c.hb.hasEdge(other, id) || isOtherInit && n.Mode != models.Init) && !c.checkOrderedPair(other, id) ||
			(c.hb.hasEdge(id, other) || n.Mode == models.Init && !isOtherInit) && !c.checkOrderedPair(id, other) {
			return false
		}
	}
	return true
}

// checkDependentLoad checks that a load from a new object sees what was released with each
// reference that led to it, if the publisher or the reader has used a fence. No compiler can guess
// the address of such an object, and the JDK's fenced code relies on that.
func (c *incrementalChecker) checkDependentLoad(id models.NodeID) bool {
	n, hasLoadFence := &c.Nodes[id], c.states[id].loadFence != models.NoNode
	if n.From == models.NoNode || !hasLoadFence && len(c.storeFences) == 0 {
		return true
	}
	clear(c.released)
	for load := n.AddrFrom; load != models.NoNode; load = c.Nodes[load].AddrFrom {
		if source := c.Nodes[load].From; source >= 0 && (hasLoadFence || c.states[source].storeFence != models.NoNode) {
			c.addReleasedNodes(load)
		}
	}
	return c.checkAfterReleasedNodes(id)
}

// checkAfterReleasedNodes checks the resolved load as if c.released happened before it.
func (c *incrementalChecker) checkAfterReleasedNodes(load models.NodeID) bool {
	return !slices.ContainsFunc(c.accesses[c.Nodes[load].Loc], func(earlier models.NodeID) bool {
		return isInSet(c.released, earlier) && !c.checkOrderedPair(earlier, load)
	})
}

// checkOrderedPair checks two resolved accesses to one location, where earlier happens before later.
func (c *incrementalChecker) checkOrderedPair(earlier, later models.NodeID) bool {
	a, b := &c.Nodes[earlier], &c.Nodes[later]
	switch {
	case a.Kind == models.Store && b.Kind == models.Store:
		return a.CoIndex < b.CoIndex
	case a.Kind == models.Store && c.isHappensBefore(b.From, earlier), a.From == later:
		return false
	case b.IsHighHalf && b.PrevSameLocation == earlier && isOpaqueOrStronger(b):
		return a.From == b.From || c.isTornStore(a.From, b.From, later) || c.isTornStore(b.From, a.From, later)
	}
	return !c.isCoherentPair(earlier, later) || c.GetEcoPosition(earlier) <= c.GetEcoPosition(later)
}

// isTornStore reports whether load may see one half of store and one half of other: store is
// plain, and races with load or with other.
func (c *incrementalChecker) isTornStore(store, other, load models.NodeID) bool {
	return store >= 0 && c.Nodes[store].Mode == models.Plain &&
		(!c.hb.hasEdge(store, load) || !c.isHappensBefore(other, store) && !c.hb.hasEdge(store, other))
}

// isCoherentPair reports whether two accesses that hb orders must follow eco.
func (c *incrementalChecker) isCoherentPair(earlier, later models.NodeID) bool {
	a, b := &c.Nodes[earlier], &c.Nodes[later]
	if isOpaqueOrStronger(a) && isOpaqueOrStronger(b) {
		return !b.IsHighHalf || b.PrevSameLocation != earlier
	}
	if !c.followsJavadoc || a.Kind != models.Load || a.Thread != b.Thread {
		return false
	}
	state := &c.states[later]
	if b.Kind == models.Load {
		return state.loadFence > earlier
	}
	return max(state.acquireFence, state.releaseFence) > earlier
}

// missesFrozenWrite reports whether load violates JLS 17.5.1.
func (c *incrementalChecker) missesFrozenWrite(load models.NodeID) bool {
	return slices.ContainsFunc(c.freezes, func(freeze models.NodeID) bool {
		return c.isOverwrittenInHB(load, freeze) && c.isCoveredByFreeze(freeze, load)
	})
}

// checkLoadLoadFences checks the loads after each loadLoadFence as if it were an acquire
// fence. hb cannot express that, since the fence does not order the stores after it.
func (c *incrementalChecker) checkLoadLoadFences() bool {
	for _, fence := range c.loadLoadFences {
		c.collectReleasedBefore(fence, c.states[fence].acquireFence)
		for load := c.getNextNode(fence); load != models.NoNode; load = c.getNextNode(load) {
			if c.Nodes[load].From != models.NoNode && !c.checkAfterReleasedNodes(load) {
				return false
			}
		}
	}
	return true
}

// checkFencedStoreOrder checks that access is on no cycle of co and [W]; po; [storeFence]; po; [W].
func (c *incrementalChecker) checkFencedStoreOrder(access models.NodeID) bool {
	if len(c.storeFences) < 2 || c.Nodes[access].Kind != models.Store {
		return true
	}
	clear(c.released)
	c.addLaterStores(access, c.released)
	return !isInSet(c.released, access)
}

// addLaterStores adds the stores that follow store in co or across a fence to reached, transitively.
func (c *incrementalChecker) addLaterStores(store models.NodeID, reached []uint64) {
	addStore := func(later models.NodeID) {
		if c.Nodes[later].CoIndex != 0 && !isInSet(reached, later) {
			addToSet(reached, later)
			c.addLaterStores(later, reached)
		}
	}
	n := &c.Nodes[store]
	if co := c.CO[n.Loc]; int(n.CoIndex) < len(co) {
		addStore(co[n.CoIndex])
	}
	for id := c.lastNodes[n.Thread]; c.states[id].storeFence > store; id = c.Nodes[id].Prev {
		addStore(id)
	}
}

func (c *incrementalChecker) FindCoIndexRange(id models.NodeID) (low, high int) {
	n := &c.Nodes[id]
	co := c.CO[n.Loc]
	lastStore, high := models.NoNode, len(co) // lastStore is the co-last store that happens before id
	for _, other := range c.accesses[n.Loc] {
		o := &c.Nodes[other]
		if o.Kind == models.Store && c.isHappensBefore(other, id) && (lastStore == models.NoNode || o.CoIndex > c.Nodes[lastStore].CoIndex) {
			lastStore = other
		}
		if c.hb.hasEdge(other, id) && c.isCoherentPair(other, id) {
			low = max(low, c.GetEcoPosition(other)/2)
		} else if n.Kind == models.Load && c.hb.hasEdge(id, other) && c.isCoherentPair(id, other) && !o.IsHighHalf {
			high = min(high, (c.GetEcoPosition(other)-1)/2)
		}
	}
	if lastStore == models.NoNode {
		return low, high
	}
	if n.Kind == models.Store {
		return max(low, int(c.Nodes[lastStore].CoIndex)), high
	}
	for low = max(low, 1); low < len(co) && c.isHappensBefore(co[low-1], lastStore); {
		low++
	}
	return low, high
}

func (c *incrementalChecker) MayRepeatLoad(load, first, last models.NodeID) bool {
	return !isOpaqueOrStronger(&c.Nodes[load]) && c.states[last].loadFence < first && !c.isOverwrittenInHB(load, last)
}
