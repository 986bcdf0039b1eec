package jmm

import (
	"slices"

	"jmmcheck/models"
)

// scSearch is the state of a forward search along psc, as Checker.checkSCOrder defines it.
// A changed node usually has few successors, so that search is short.
type scSearch struct {
	reached []uint64
	queue   []models.NodeID
	// suffixStarts has, for each thread, the first node of a suffix whose nodes are all known
	// to be scb successors.
	suffixStarts []models.NodeID
}

// checkChangedSCOrder checks that psc has no cycle through a changed access or a full fence.
func (c *incrementalChecker) checkChangedSCOrder() bool {
	for _, access := range c.changedAccesses {
		if c.Nodes[access].Mode == models.Volatile && c.isOnSCCycle(access) {
			return false
		}
	}
	return !slices.ContainsFunc(c.fullFences, c.isOnSCCycle)
}

func (c *incrementalChecker) isOnSCCycle(start models.NodeID) bool {
	s := &c.scSearch
	s.reached = append(s.reached[:0], make([]uint64, c.hb.wordsPerRow)...)
	s.queue, s.suffixStarts = append(s.queue[:0], start), s.suffixStarts[:0]
	for range c.lastNodes {
		s.suffixStarts = append(s.suffixStarts, models.NodeID(len(c.Nodes)))
	}
	for i := 0; i < len(s.queue) && !isInSet(s.reached, start); i++ {
		id := s.queue[i]
		if c.visitSCBSuccessors(id); c.Nodes[id].Kind == models.Fence {
			c.visitFenceSuccessors(id)
		}
	}
	return isInSet(s.reached, start)
}

// visitFenceSuccessors follows the psc edges that leave fence through hb.
func (c *incrementalChecker) visitFenceSuccessors(fence models.NodeID) {
	c.enqueueLaterFences(fence)
	for _, id := range c.lastNodes {
		for ; id != models.NoNode && c.hb.hasEdge(fence, id); id = c.Nodes[id].Prev {
			if c.visitSCBSuccessors(id); !c.isResolved(id) {
				continue
			}
			for _, other := range c.accesses[c.Nodes[id].Loc] {
				if c.GetEcoPosition(id) < c.GetEcoPosition(other) {
					c.enqueueLaterFences(other)
				}
			}
		}
	}
}

// visitSCBSuccessors calls visitSCBTarget for the scb successors of source.
func (c *incrementalChecker) visitSCBSuccessors(source models.NodeID) {
	n := &c.Nodes[source]
	if c.isResolved(source) {
		position := c.GetEcoPosition(source)
		for _, other := range c.accesses[n.Loc] {
			if c.hb.hasEdge(source, other) || 2*int(c.Nodes[other].CoIndex) > position {
				c.visitSCBTarget(other)
			}
		}
	}
	exit := c.getNextNode(source) // the first later node at another location
	if exit == models.NoNode {
		return
	}
	for exit != models.NoNode && c.isSameAddress(source, exit) {
		exit = c.getNextNode(exit)
	}
	for thread, id := range c.lastNodes {
		suffixStart := &c.scSearch.suffixStarts[thread]
		if id >= *suffixStart {
			id = c.Nodes[*suffixStart].Prev
		}
		for ; id != models.NoNode && (thread == int(n.Thread) && id > source || thread != int(n.Thread) && c.isEnteredAfter(exit, id)); id = c.Nodes[id].Prev {
			*suffixStart = id
			c.visitSCBTarget(id)
		}
	}
}

func (c *incrementalChecker) isSameAddress(a, b models.NodeID) bool {
	return c.Nodes[a].Kind != models.Fence && c.Nodes[a].Loc == c.Nodes[b].Loc
}

// isEnteredAfter reports whether (exit, target) is in hb; po\loc. exit may be NoNode.
func (c *incrementalChecker) isEnteredAfter(exit, target models.NodeID) bool {
	if exit == models.NoNode || !c.hb.hasEdge(exit, target) {
		return false
	}
	entry := c.Nodes[target].Prev
	for entry != models.NoNode && c.isSameAddress(target, entry) {
		entry = c.Nodes[entry].Prev
	}
	return entry != models.NoNode && c.hb.hasEdge(exit, entry)
}

// visitSCBTarget follows [SC] | hb; [F] from id.
func (c *incrementalChecker) visitSCBTarget(id models.NodeID) {
	if c.Nodes[id].Mode == models.Volatile {
		c.scSearch.enqueueNode(id)
	}
	c.enqueueLaterFences(id)
}

func (c *incrementalChecker) enqueueLaterFences(id models.NodeID) {
	for _, fence := range c.fullFences {
		if c.hb.hasEdge(id, fence) {
			c.scSearch.enqueueNode(fence)
		}
	}
}

func (s *scSearch) enqueueNode(id models.NodeID) {
	if !isInSet(s.reached, id) {
		addToSet(s.reached, id)
		s.queue = append(s.queue, id)
	}
}
