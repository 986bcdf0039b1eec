package models

// SCChecker checks that po | rf | co | fr is acyclic, in linear time. The zero value is usable.
type SCChecker struct {
	nodes []scNode
	sinks []NodeID
}

type scNode struct {
	// outDegree counts the node's remaining outgoing edges.
	outDegree int16
	// A store's fr predecessors form a linked list that starts at its firstFrLoad and
	// continues through each load's nextFrLoad.
	firstFrLoad, nextFrLoad NodeID
	// predecessor is a store's immediate co predecessor, or a load's rf source.
	predecessor NodeID
}

// IsConsistent reports whether g has a topological order, by repeatedly
// removing nodes with out-degree zero.
func (s *SCChecker) IsConsistent(g *Graph) bool {
	s.nodes = s.nodes[:0]
	for range g.Nodes {
		s.nodes = append(s.nodes, scNode{firstFrLoad: NoNode, predecessor: NoNode})
	}
	for id := range g.Nodes {
		s.addEdges(g, NodeID(id))
	}
	s.sinks = s.sinks[:0]
	for id := range s.nodes {
		if s.nodes[id].outDegree == 0 {
			s.sinks = append(s.sinks, NodeID(id))
		}
	}
	for i := 0; i < len(s.sinks); i++ {
		id := s.sinks[i]
		s.decrementOutDegree(g.Nodes[id].Prev)
		s.decrementOutDegree(s.nodes[id].predecessor)
		for load := s.nodes[id].firstFrLoad; load != NoNode; load = s.nodes[load].nextFrLoad {
			s.decrementOutDegree(load)
		}
	}
	return len(s.sinks) == len(s.nodes)
}

func (s *SCChecker) addEdges(g *Graph, id NodeID) {
	n, current := &g.Nodes[id], &s.nodes[id]
	if n.Prev != NoNode {
		s.nodes[n.Prev].outDegree++
	}
	if n.CoIndex > 1 {
		current.predecessor = g.CO[n.Loc][n.CoIndex-2]
	}
	if n.From != NoNode {
		coIndex := 0
		if current.predecessor = n.From; n.From >= 0 {
			coIndex = int(g.Nodes[n.From].CoIndex)
		}
		if co := g.CO[n.Loc]; coIndex < len(co) {
			coSuccessor := &s.nodes[co[coIndex]]
			current.nextFrLoad, coSuccessor.firstFrLoad = coSuccessor.firstFrLoad, id
			current.outDegree++
		}
	}
	if current.predecessor >= 0 {
		s.nodes[current.predecessor].outDegree++
	}
}

func (s *SCChecker) decrementOutDegree(id NodeID) {
	if id < 0 {
		return
	}
	if s.nodes[id].outDegree--; s.nodes[id].outDegree == 0 {
		s.sinks = append(s.sinks, id)
	}
}
