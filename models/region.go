package models

import "math"

// Region is a suffix of each thread that is closed under po, rf, co and fr. A cycle of those
// relations through a node lies in the region that the node reaches. Most axioms forbid only such
// cycles, so a checker need not look elsewhere. The zero value is usable.
type Region struct {
	// LastExcluded has each thread's last node outside the region, or NoNode.
	LastExcluded []NodeID

	graph   *Graph
	readers [][]NodeID
	// unscanned has the nodes of the region whose eco successors may not be in it yet.
	unscanned []NodeID
	// minEcoPosition is the least eco position of each location's scanned nodes. It is
	// math.MaxInt16 between calls.
	minEcoPosition   []int16
	scannedLocations []int32
}

// SelectSuccessors makes r the nodes that origin reaches, and reports whether origin is on a
// cycle, which sequential consistency would forbid. lastNodes has each thread's last node, or
// NoNode. readers lists at least the resolved loads of each location.
func (r *Region) SelectSuccessors(g *Graph, lastNodes []NodeID, readers [][]NodeID, origin NodeID) (isOnCycle bool) {
	r.LastExcluded = append(r.LastExcluded[:0], lastNodes...)
	r.graph, r.readers = g, readers
	for len(r.minEcoPosition) < len(g.CO) {
		r.minEcoPosition = append(r.minEcoPosition, math.MaxInt16)
	}
	thread := g.Nodes[origin].Thread
	r.addLaterNodes(thread, origin)
	for r.addEcoSuccessors(origin); len(r.unscanned) > 0; {
		id := r.unscanned[len(r.unscanned)-1]
		r.unscanned = r.unscanned[:len(r.unscanned)-1]
		r.addEcoSuccessors(id)
	}
	for _, loc := range r.scannedLocations {
		r.minEcoPosition[loc] = math.MaxInt16
	}
	r.scannedLocations = r.scannedLocations[:0]
	return r.LastExcluded[thread] < origin
}

// addLaterNodes adds the nodes that follow id, a node of thread, in po.
func (r *Region) addLaterNodes(thread int16, id NodeID) {
	for last := &r.LastExcluded[thread]; *last > id; *last = r.graph.Nodes[*last].Prev {
		r.unscanned = append(r.unscanned, *last)
	}
}

// addScannedNode adds id and its po successors. The caller adds the eco successors of id.
func (r *Region) addScannedNode(id NodeID) {
	if n := &r.graph.Nodes[id]; r.LastExcluded[n.Thread] >= id {
		r.addLaterNodes(n.Thread, id)
		r.LastExcluded[n.Thread] = n.Prev
	}
}

// addEcoSuccessors adds the nodes that follow id in eco = (rf | co | fr)+.
func (r *Region) addEcoSuccessors(id NodeID) {
	nodes := r.graph.Nodes
	n := &nodes[id]
	if n.CoIndex == 0 && n.From == NoNode {
		return
	}
	position, previousMin, co := int16(r.graph.GetEcoPosition(id)), r.minEcoPosition[n.Loc], r.graph.CO[n.Loc]
	if position >= previousMin || int(position) > 2*len(co) {
		return
	}
	r.minEcoPosition[n.Loc], r.scannedLocations = position, append(r.scannedLocations, n.Loc)
	for _, store := range co[position/2 : min(len(co), int(previousMin/2))] {
		r.addScannedNode(store)
	}
	for _, load := range r.readers[n.Loc] {
		if source := nodes[load].From; source >= 0 && 2*nodes[source].CoIndex >= position {
			r.addScannedNode(load)
		}
	}
}
