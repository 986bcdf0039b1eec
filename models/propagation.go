package models

// PropagationAxioms are the axioms of a model in which a store can reach some threads
// before others. They constrain how fences propagate stores, which no single acyclic
// order expresses.
type PropagationAxioms interface {
	// FindViolation evaluates all of the model's axioms on x. It returns nil if they hold.
	FindViolation(x *Execution) *Violation
	// NewChecker creates a checker for the explorer, for use by one goroutine.
	NewChecker() PropagationChecker
}

// Violation is a cycle that an axiom forbids.
type Violation struct {
	// Axiom is the axiom's name in the model's source.
	Axiom string
	Cycle []Edge
}

// PropagationChecker evaluates PropagationAxioms on graphs, which may be partial. They
// are coherent, satisfy atomicity and have an acyclic global order.
type PropagationChecker interface {
	// IsConsistent reports whether the axioms hold in g.
	IsConsistent(g *OrderedGraph) bool
	// StaysConsistent is IsConsistent for a graph that was consistent before the node
	// changed was assigned its rf edge or its co index.
	StaysConsistent(g *OrderedGraph, changed NodeID) bool
}

// OrderedGraph is a Graph with the order that its barriers and dependencies provide.
type OrderedGraph struct {
	*Graph
	// Threads lists each thread's nodes in program order.
	Threads [][]NodeID
	// LastNodes has the last element of each of Threads, or NoNode.
	LastNodes []NodeID
	// Orders is parallel to Nodes.
	Orders []*NodeOrder
	// Readers lists the loads of each location that have an rf edge.
	Readers [][]NodeID
	// GlobalOrder is a bit matrix with WordsPerRow words for each node. A node's row
	// contains the node and all its predecessors in the global order.
	GlobalOrder []uint64
	WordsPerRow int
}

// NodeOrder describes the fences and dependencies before a node. It identifies a node by
// its index in the thread. Dependencies through unshared accesses are included, and
// those through other nodes follow by transitivity.
type NodeOrder struct {
	Index int16
	FencePositions
	// IsExclusive is set for a store-exclusive.
	IsExclusive bool
	// Operands has the loads that the node's address or data depends on.
	Operands []int16
	// CommitPredecessors has the accesses that the node follows by a dependency of any
	// kind, by an address dependency of a po-earlier access, or by having the same location.
	CommitPredecessors []int16
	// RefetchPredecessors has the accesses that commit before an instruction sync that
	// precedes the node's issue.
	RefetchPredecessors []int16
}

// FencePositions locates the last fences before some point of a thread. Each position is
// the number of the thread's nodes before the fence, and 0 if there is no such fence.
type FencePositions struct {
	StoreFence int16 // orders at least stores
	LoadFence  int16 // also orders loads
	FullFence  int16 // also orders a store before a load
}

// AddFence records a fence with the given ordering after nodeCount nodes.
func (p *FencePositions) AddFence(order Barrier, nodeCount int16) {
	if order&FullBarrier != 0 {
		p.StoreFence = nodeCount
	}
	if order&(FullBarrier&^StoreStore) != 0 {
		p.LoadFence = nodeCount
	}
	if order&StoreLoad != 0 {
		p.FullFence = nodeCount
	}
}
