package jmm

import (
	"slices"

	"jmmcheck/models"
)

// isOpaqueOrStronger reports whether n is an access whose mode is at least Opaque.
func isOpaqueOrStronger(n *models.Node) bool {
	return n.Kind != models.Fence && n.Mode >= models.Opaque
}

func isAcquire(n *models.Node) bool {
	return n.Kind != models.Store && (n.Mode == models.Acquire || n.Mode >= models.Monitor)
}

func isRelease(n *models.Node) bool {
	isUnlock := n.Mode == models.Monitor && !n.Atomic
	return n.Kind != models.Load && (n.Mode == models.Release || n.Mode == models.Volatile || isUnlock)
}

// isOneWayFence reports whether n is a loadLoadFence or a storeStoreFence, which Checker ignores.
func isOneWayFence(n *models.Node) bool {
	return n.Mode == models.LoadLoadOnly || n.Mode == models.StoreStoreOnly
}

func (c *Checker) buildProgramOrder() relation {
	po := c.allocateRelation()
	for b := range c.Nodes {
		if prev := c.Nodes[b].Prev; prev != models.NoNode {
			po.addEdge(prev, models.NodeID(b))
			po.addPredecessors(models.NodeID(b), po.getRow(prev))
		}
	}
	return po
}

// ComputeHappensBefore returns a membership test for g's hb. It is valid until the next call on c.
func (c *Checker) ComputeHappensBefore(g *models.Graph) func(a, b models.NodeID) bool {
	c.Graph = g
	c.reset(len(g.Nodes))
	c.hb = c.buildHappensBefore()
	return c.hb.hasEdge
}

// buildHappensBefore returns (po | sw)+.
func (c *Checker) buildHappensBefore() relation {
	hb, hasSynchronization := c.buildProgramOrder(), false
	for id := range c.Nodes {
		target := models.NodeID(id)
		if !isAcquire(&c.Nodes[id]) {
			continue
		}
		// An acquire fence synchronises through every po-earlier load.
		for load := target; load != models.NoNode; load = c.Nodes[load].Prev {
			if n := &c.Nodes[load]; n.Kind == models.Load && isOpaqueOrStronger(n) && n.From >= 0 {
				c.addSynchronizesWith(hb, load, target)
				hasSynchronization = true
			}
			if c.Nodes[target].Kind != models.Fence {
				break
			}
		}
	}
	if !hasSynchronization {
		return hb
	}
	return hb.closeTransitively()
}

// addSynchronizesWith adds an edge to sw from each release that load observes to target.
func (c *Checker) addSynchronizesWith(sw relation, load, target models.NodeID) {
	n := &c.Nodes[load]
	// A release sequence continues through atomics.
	for store := n.From; store >= 0 && isOpaqueOrStronger(&c.Nodes[store]); store = c.Nodes[store-1].From {
		if head := c.findReleaseHead(store); head != models.NoNode {
			sw.addEdge(head, target)
		}
		if !c.Nodes[store].Atomic {
			break
		}
	}
	// A volatile write synchronises with every later volatile read (JLS 17.4.4).
	if source := &c.Nodes[n.From]; n.Mode == models.Volatile && source.Mode == models.Volatile && !c.ignoresOverwrittenWrites {
		for _, store := range c.CO[n.Loc][:source.CoIndex] {
			if c.Nodes[store].Mode == models.Volatile {
				sw.addEdge(store, load)
			}
		}
	}
}

// findReleaseHead returns the last release whose release sequence contains store: store
// itself, a po-earlier store to the same location, or a fence. It returns NoNode if there is none.
func (c *Checker) findReleaseHead(store models.NodeID) models.NodeID {
	for id := store; id != models.NoNode; id = c.Nodes[id].Prev {
		if n := &c.Nodes[id]; isRelease(n) && (n.Kind == models.Fence || n.Loc == c.Nodes[store].Loc && n.CoIndex != 0) {
			return id
		}
	}
	return models.NoNode
}

// checkSCOrder checks RC11's SC axiom. If every access is plain or volatile, the axiom
// states that a synchronization order exists.
//
//	scb = po | po\loc; hb; po\loc | hb & loc | co | fr
//	psc = ([SC] | [F]; hb); scb; ([SC] | hb; [F]) | [F]; (hb | hb; eco; hb); [F]
func (c *Checker) checkSCOrder() bool {
	if !slices.ContainsFunc(c.Nodes, func(n models.Node) bool { return n.Mode == models.Volatile }) {
		return true
	}
	isVolatile := func(a models.NodeID) bool { return c.Nodes[a].Mode == models.Volatile }
	isFullFence := func(a models.NodeID) bool { return isVolatile(a) && c.Nodes[a].Kind == models.Fence }

	po, hb := c.buildProgramOrder(), c.hb
	poDifferentLocation := c.buildRelation(func(a, b models.NodeID) bool {
		return po.hasEdge(a, b) && !c.isSameLocation(a, b) && !isOneWayFence(&c.Nodes[a]) && !isOneWayFence(&c.Nodes[b])
	})
	eco := c.buildRelation(func(a, b models.NodeID) bool {
		return c.isSameLocation(a, b) && c.GetEcoPosition(a) < c.GetEcoPosition(b)
	})
	scb := c.computeUnion(po, c.composeRelations(poDifferentLocation, hb, poDifferentLocation), c.buildRelation(func(a, b models.NodeID) bool {
		return hb.hasEdge(a, b) && c.isSameLocation(a, b) || eco.hasEdge(a, b) && c.Nodes[b].Kind == models.Store
	}))
	from := c.buildRelation(func(a, b models.NodeID) bool { return a == b && isVolatile(a) || isFullFence(a) && hb.hasEdge(a, b) })
	to := c.buildRelation(func(a, b models.NodeID) bool { return a == b && isVolatile(b) || isFullFence(b) && hb.hasEdge(a, b) })
	fences := c.buildRelation(func(a, b models.NodeID) bool { return a == b && isFullFence(a) })

	psc := c.computeUnion(c.composeRelations(from, scb, to), c.composeRelations(fences, c.computeUnion(hb, c.composeRelations(hb, eco, hb)), fences))
	return psc.closeTransitively().isIrreflexive()
}
