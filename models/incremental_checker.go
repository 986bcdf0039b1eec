package models

// IncrementalChecker follows one graph while the explorer builds it. The explorer undoes
// changes in LIFO order, and removes nodes by truncating Graph.Nodes.
type IncrementalChecker interface {
	// ResetGraph starts following g, which is empty and will have at most nodeCapacity nodes.
	ResetGraph(g *Graph, nodeCapacity int)
	// AddNode is called after the unresolved node id has been appended.
	AddNode(id NodeID)
	// ResolveAccess is called after the access id has been assigned its rf edge or its co
	// index. It returns false only if the graph has no consistent extension.
	ResolveAccess(id NodeID) bool
	// UnresolveAccess reverts the latest ResolveAccess, if that was for id.
	UnresolveAccess(id NodeID)
	// FindCoIndexRange returns inclusive bounds on the co index of the store that the unresolved
	// access id reads, or directly follows in co.
	FindCoIndexRange(id NodeID) (low, high int)
	// IsCompleteGraphConsistent decides a graph that has no access left to resolve.
	IsCompleteGraphConsistent() bool

	// HappensBefore reports whether a happens before b.
	HappensBefore(a, b NodeID) bool
	// IsRace reports whether nothing orders store and a conflicting access of a complete graph.
	IsRace(store, access NodeID) bool
	// MayRepeatLoad reports whether a copy of the resolved load that directly follows the
	// node last may read the same store, however often its thread repeats the nodes from
	// first to last.
	MayRepeatLoad(load, first, last NodeID) bool
}
