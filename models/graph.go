package models

// Graph is the explorer's representation of an execution. It contains only shared
// accesses and language-level fences, and may be partial.
type Graph struct {
	// Nodes interleaves the nodes of all threads, each thread's in program order.
	Nodes []Node
	// CO lists the stores to each location in coherence order.
	CO [][]NodeID
}

// NodeID is an index into Graph.Nodes, or one of the constants.
type NodeID int16

// Sentinel values of NodeID.
const (
	InitialNode NodeID = -1 - iota // the initial store to a location
	NoNode                         // absent or unresolved
)

// Node is an access, a fence, or the freeze that ends a constructor.
type Node struct {
	Kind             Kind
	Mode             Mode // a fence of mode Final is a freeze
	Atomic           bool // a load and its store are adjacent
	IsHighHalf       bool // of a load: it and PrevSameLocation are the halves of one torn load
	Thread           int16
	Loc              int32  // an index into Graph.CO
	Prev             NodeID // the thread's previous node; for a spawned thread's first, NoNode
	PrevSameLocation NodeID // the thread's previous node at the same location, or NoNode
	From             NodeID // of a load: its rf source, or NoNode while unresolved
	CoIndex          int16  // of a store: its 1-based index in CO; 0 if unresolved or failed
	// AddrFrom is the load that produced the reference that this access dereferences.
	// ValueFrom is the load whose value this store copies. Either can be NoNode.
	AddrFrom, ValueFrom NodeID
	// Addr and End delimit the accessed bytes or the frozen object.
	Addr, End Addr
}

// GetEcoPosition returns a key that orders the resolved accesses to one location as eco = (rf | co | fr)+ does.
func (g *Graph) GetEcoPosition(id NodeID) int {
	switch n := &g.Nodes[id]; {
	case n.Kind == Store:
		return 2 * int(n.CoIndex)
	case n.From == InitialNode:
		return 1
	default:
		return 2*int(g.Nodes[n.From].CoIndex) + 1
	}
}
