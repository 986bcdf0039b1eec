package jmm

import "jmmcheck/models"

// addFence records the new fence or freeze id.
func (c *incrementalChecker) addFence(id models.NodeID) {
	n, state := &c.Nodes[id], &c.states[id]
	switch {
	case n.Mode == models.Final:
		c.freezes = append(c.freezes, id)
	case n.Mode == models.Volatile:
		c.fullFences = append(c.fullFences, id)
	case n.Mode == models.LoadLoadOnly && c.followsJavadoc:
		state.loadFence, c.loadLoadFences = id, append(c.loadLoadFences, id)
	}
	if isRelease(n) {
		state.releaseFence = id
	}
	if c.followsJavadoc && (isRelease(n) || n.Mode == models.StoreStoreOnly) {
		state.storeFence, c.storeFences = id, append(c.storeFences, id)
	}
	if isAcquire(n) {
		// The fence has no successor yet, so no other row changes.
		c.collectReleasedBefore(id, state.acquireFence)
		c.hb.addPredecessors(id, c.released)
		state.acquireFence, state.loadFence = id, id
	}
}

// collectReleasedBefore sets c.released to the nodes that are released to the loads between
// the nodes start and end of one thread. start may be NoNode.
func (c *incrementalChecker) collectReleasedBefore(end, start models.NodeID) {
	clear(c.released)
	for id := c.Nodes[end].Prev; id > start; id = c.Nodes[id].Prev {
		if c.Nodes[id].From >= 0 {
			c.addReleasedNodes(id)
		}
	}
}

// canSynchronize reports whether a fence can synchronise through access.
func (c *incrementalChecker) canSynchronize(access models.NodeID) bool {
	return c.followsJavadoc || isOpaqueOrStronger(&c.Nodes[access])
}

// addReleasedNodes adds to c.released the nodes that happen before an acquire through load.
func (c *incrementalChecker) addReleasedNodes(load models.NodeID) {
	if !c.canSynchronize(load) {
		return
	}
	n := &c.Nodes[load]
	// A release sequence continues through atomics.
	for store := n.From; store >= 0 && c.canSynchronize(store); store = c.Nodes[store-1].From {
		// An atomic that acquires and releases has the rest of the sequence among its predecessors.
		if c.addReleaseHeads(store); !c.Nodes[store].Atomic || isRelease(&c.Nodes[store]) && isAcquire(&c.Nodes[store-1]) {
			break
		}
	}
	// A volatile write synchronises with every later volatile read (JLS 17.4.4).
	if source := &c.Nodes[n.From]; n.Mode == models.Volatile && source.Mode == models.Volatile {
		// The source's row has the rows of its stores, unless a storeStoreFence has released those.
		sourceRow, isTransitive := c.hb.getRow(n.From), len(c.storeFences) == 0
		for _, store := range c.CO[n.Loc][:source.CoIndex] {
			if (!isTransitive || !isInSet(sourceRow, store)) && c.Nodes[store].Mode == models.Volatile {
				c.addReleasedPrefix(store)
			}
		}
	}
}

// addReleaseHeads adds to c.released the nodes that the thread of store releases through it.
func (c *incrementalChecker) addReleaseHeads(store models.NodeID) {
	state := &c.states[store]
	head := state.releaseFence
	for id := store; id > head && isOpaqueOrStronger(&c.Nodes[store]); id = c.Nodes[id].PrevSameLocation {
		if n := &c.Nodes[id]; isRelease(n) && n.CoIndex != 0 {
			head = id
		}
	}
	if head != models.NoNode {
		c.addReleasedPrefix(head)
	}
	// A storeStoreFence releases only its own thread's stores.
	for id := state.storeFence; id > head; id = c.Nodes[id].Prev {
		if c.Nodes[id].Kind == models.Store {
			addToSet(c.released, id)
		}
	}
}

// addReleasedPrefix adds head and its predecessors to c.released.
func (c *incrementalChecker) addReleasedPrefix(head models.NodeID) {
	addToSet(c.released, head)
	for i, word := range c.hb.getRow(head) {
		c.released[i] |= word
	}
}

// updateHappensBefore adds the sw edges that resolving access creates. It returns false if hb becomes cyclic.
func (c *incrementalChecker) updateHappensBefore(access models.NodeID) bool {
	n := &c.Nodes[access]
	if n.Kind == models.Load && !c.synchronizeLoad(access) {
		return false
	}
	// A new store, or a longer release sequence, also affects the loads of co-later stores.
	coIndex := n.CoIndex
	if n.Kind == models.Load && n.Atomic {
		coIndex = c.Nodes[access+1].CoIndex
	}
	if coIndex == 0 || n.Kind == models.Store && (!isRelease(n) && !n.Atomic || int(coIndex) == len(c.CO[n.Loc])) {
		return true
	}
	for _, load := range c.accesses[n.Loc] {
		if source := c.Nodes[load].From; source >= 0 && c.Nodes[source].CoIndex >= coIndex && !c.synchronizeLoad(load) {
			return false
		}
	}
	return true
}

// synchronizeLoad adds the sw edges through load. It returns false if hb becomes cyclic.
func (c *incrementalChecker) synchronizeLoad(load models.NodeID) bool {
	n, target := &c.Nodes[load], load
	if n.From < 0 {
		return true
	}
	if !isAcquire(n) {
		if c.states[c.lastNodes[n.Thread]].acquireFence < load {
			return true
		}
		for c.states[target].acquireFence < load {
			target = c.states[target].next
		}
	}
	clear(c.released)
	c.addReleasedNodes(load)
	return c.addReleasedEdges(target)
}

// addReleasedEdges puts c.released before target and all its successors, unless that closes a cycle.
func (c *incrementalChecker) addReleasedEdges(target models.NodeID) bool {
	if isInSet(c.released, target) {
		return false
	}
	if !c.extendRow(target) {
		return true
	}
	for _, id := range c.lastNodes {
		for ; id != models.NoNode && c.hb.hasEdge(target, id); id = c.Nodes[id].Prev {
			c.extendRow(id)
		}
	}
	return true
}

// extendRow adds c.released to the predecessors of id, and reports whether they changed.
func (c *incrementalChecker) extendRow(id models.NodeID) (isChanged bool) {
	row := c.hb.getRow(id)
	for i, word := range c.released {
		if word&^row[i] != 0 {
			c.undoLog = append(c.undoLog, changedWord{int(id)*c.hb.wordsPerRow + i, row[i]})
			row[i], isChanged = row[i]|word, true
		}
	}
	if id != c.changedAccesses[0] && c.isResolved(id) {
		c.changedAccesses = append(c.changedAccesses, id)
	}
	return isChanged
}
