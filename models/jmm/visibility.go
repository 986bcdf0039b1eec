package jmm

import "jmmcheck/models"

// isResolved reports whether id is an access that has an rf source or a co index.
func (c *Checker) isResolved(id models.NodeID) bool {
	n := &c.Nodes[id]
	return n.CoIndex != 0 || n.From != models.NoNode
}

func (c *Checker) isSameLocation(a, b models.NodeID) bool {
	return c.Nodes[a].Loc == c.Nodes[b].Loc && c.isResolved(a) && c.isResolved(b)
}

// isHappensBefore is hb on the accesses to one location, extended so that default
// values are written before all other accesses (JLS 17.4.4).
func (c *Checker) isHappensBefore(store, access models.NodeID) bool {
	return store == models.InitialNode || c.hb.hasEdge(store, access) ||
		c.Nodes[store].Mode == models.Init && c.Nodes[access].Mode != models.Init
}

// checkNoFutureReads checks that rf; hb is irreflexive.
func (c *Checker) checkNoFutureReads() bool {
	for load := range c.Nodes {
		if store := c.Nodes[load].From; store >= 0 && c.hb.hasEdge(models.NodeID(load), store) {
			return false
		}
	}
	return true
}

// checkNoOverwrittenReads checks that rf & (hb; [W]; hb) is empty on each location.
func (c *Checker) checkNoOverwrittenReads() bool {
	for id := range c.Nodes {
		if load := models.NodeID(id); c.isOverwrittenInHB(load, load) {
			return false
		}
	}
	return true
}

// isOverwrittenInHB reports whether a store to load's location is hb-between load's rf source and node.
func (c *Checker) isOverwrittenInHB(load, node models.NodeID) bool {
	n := &c.Nodes[load]
	if n.From == models.NoNode {
		return false
	}
	for _, store := range c.CO[n.Loc] {
		if c.isHappensBefore(n.From, store) && c.isHappensBefore(store, node) {
			return true
		}
	}
	return false
}

// checkWriteOrder checks that co; hb is irreflexive. For plain fields it only
// constrains which write can be the last.
func (c *Checker) checkWriteOrder() bool {
	for _, co := range c.CO {
		for i, later := range co {
			for _, earlier := range co[:i] {
				if c.isHappensBefore(later, earlier) {
					return false
				}
			}
		}
	}
	return true
}

// checkCoherence checks that hb; eco is irreflexive on the accesses that are opaque or stronger.
func (c *Checker) checkCoherence() bool {
	for id := range c.Nodes {
		b := models.NodeID(id)
		if !isOpaqueOrStronger(&c.Nodes[b]) {
			continue
		}
		for a := range c.hb.iteratePredecessors(b) {
			if isOpaqueOrStronger(&c.Nodes[a]) && c.isSameLocation(a, b) && c.GetEcoPosition(a) > c.GetEcoPosition(b) {
				return false
			}
		}
	}
	return true
}

// isCoherentWithoutSynchronization reports whether hb equals po and each thread's
// accesses to each location follow eco. Every axiom then holds.
func (c *Checker) isCoherentWithoutSynchronization() bool {
	for id := range c.Nodes {
		n := &c.Nodes[id]
		if n.Mode != models.Plain && n.Mode != models.Opaque {
			return false
		}
		if n.PrevSameLocation == models.NoNode {
			continue
		}
		if !c.isSameLocation(n.PrevSameLocation, models.NodeID(id)) || c.GetEcoPosition(n.PrevSameLocation) > c.GetEcoPosition(models.NodeID(id)) {
			return false
		}
	}
	return true
}
