package explore

import "jmmcheck/models"

// propagationState checks the [models.PropagationAxioms] of a model that has them. They
// are checked on every partial graph; docs/power.md says why that loses no execution.
type propagationState struct {
	checker models.PropagationChecker // nil if the model has no such axioms
	// ordered.Orders is parallel to the nodes; buildOrderedGraph updates the other fields.
	ordered models.OrderedGraph
	// isCurrent is cleared whenever a segment is added or removed.
	isCurrent bool
	// checkedAxioms are those that checker was created for.
	checkedAxioms *models.Axioms
}

func (p *propagationState) resetChecker(axioms *models.Axioms) {
	if p.checkedAxioms != axioms {
		if p.checkedAxioms, p.checker = axioms, nil; axioms.Propagation != nil {
			p.checker = axioms.Propagation.NewChecker()
		}
	}
}

// buildOrderedGraph returns the nodes, rf and co of source with the order of x. Both must have the same nodes.
func (x *Execution) buildOrderedGraph(source *Execution) *models.OrderedGraph {
	g := &x.propagation.ordered
	if g.GlobalOrder = x.closure.rows; x.propagation.isCurrent && x == source {
		return g
	}
	g.Graph, g.WordsPerRow, g.Readers, g.Threads, g.LastNodes = &source.graph, x.closure.wordsPerRow, source.readers, g.Threads[:0], g.LastNodes[:0]
	for t := range x.threads {
		nodes, last := x.threads[t].nodes, models.NoNode
		if len(nodes) > 0 {
			last = nodes[len(nodes)-1]
		}
		g.Threads, g.LastNodes = append(g.Threads, nodes), append(g.LastNodes, last)
	}
	x.propagation.isCurrent = true
	return g
}

// satisfiesOtherAxioms checks the axioms that the global order does not enforce, after
// the node changed has been assigned its rf edge or its co index.
func (w *worker) satisfiesOtherAxioms(changed models.NodeID) bool {
	if w.incrementalChecker != nil {
		return w.incrementalChecker.ResolveAccess(changed)
	}
	checker := w.propagation.checker
	return (checker == nil || checker.StaysConsistent(w.buildOrderedGraph(&w.Execution), changed)) && w.satisfiesExtraAxioms()
}

// findMinCoIndex returns the index of the latest store that an access of store's thread
// before store writes or reads, which CoMW puts before store.
func (x *Execution) findMinCoIndex(store models.NodeID) (coIndex int) {
	for id := x.graph.Nodes[store].PrevSameLocation; id != models.NoNode; id = x.graph.Nodes[id].PrevSameLocation {
		switch n := &x.graph.Nodes[id]; {
		case n.CoIndex != 0:
			return max(coIndex, int(n.CoIndex)) // the earlier accesses precede this store
		case n.From != models.NoNode:
			coIndex = max(coIndex, x.getCoIndex(n.From))
		}
	}
	return coIndex
}

// findMaxRfIndex returns the index of the last store that CoMW lets load read.
func (x *Execution) findMaxRfIndex(load models.NodeID) int {
	n := &x.graph.Nodes[load]
	for index, store := range x.graph.CO[n.Loc] {
		if store > load && x.graph.Nodes[store].Thread == n.Thread {
			return index
		}
	}
	return len(x.graph.CO[n.Loc])
}
