package ppc64

import "jmmcheck/models"

// region is the part of a graph that the checker evaluates. Every axiom forbids only cycles of
// po, rf, co and fr, so a [models.Region] is enough.
type region struct {
	*models.OrderedGraph
	successors models.Region
	// start is the index of each thread's first node in the region.
	start []int16
}

func (r *region) containsNode(id models.NodeID) bool {
	return id >= 0 && r.Orders[id].Index >= r.start[r.Nodes[id].Thread]
}

func (r *region) selectWholeGraph() { r.start = resetSlice(r.start, len(r.Threads)) }

// selectSuccessors reports whether origin is on a cycle, and if so makes r the nodes that it reaches.
func (r *region) selectSuccessors(origin models.NodeID) (isOnCycle bool) {
	if !r.successors.SelectSuccessors(r.Graph, r.LastNodes, r.Readers, origin) {
		return false
	}
	r.selectWholeGraph()
	for t, last := range r.successors.LastExcluded {
		if last != models.NoNode {
			r.start[t] = r.Orders[last].Index + 1
		}
	}
	return true
}

// getSourceIndex returns the co index of the store that load reads, or 0 for the initial value.
func (r *region) getSourceIndex(load models.NodeID) int16 {
	if source := r.Nodes[load].From; source >= 0 {
		return r.Nodes[source].CoIndex
	}
	return 0
}
