package jmm

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// incrementalChecker implements [models.IncrementalChecker]. It keeps hb as a transitive
// closure with an undo log, and checks only the accesses whose predecessors have changed.
type incrementalChecker struct {
	// Checker holds the graph and hb.
	Checker
	// followsJavadoc gives the fences of VarHandle all the guarantees of their Javadoc.
	followsJavadoc bool

	states    []nodeState     // parallel to Nodes
	lastNodes []models.NodeID // indexed by thread
	// accesses has the resolved accesses to each location, in the order of resolution.
	accesses    [][]models.NodeID
	resolutions []resolution
	undoLog     []changedWord
	// These lists are sorted. finalLoads has the loads of final fields, and through their values.
	fullFences, loadLoadFences, storeFences, freezes, finalLoads []models.NodeID
	// dependentLoads has the loads through a reference to a new object, if followsJavadoc is set. It is sorted.
	dependentLoads []models.NodeID

	// changedAccesses has the resolved accesses that the current step must check.
	changedAccesses []models.NodeID
	released        []uint64 // a row of hb
	scSearch        scSearch
	region          models.Region
}

// nodeState holds a node's position in its thread.
type nodeState struct {
	thread int16
	// next is valid only if the node is not the last of its thread.
	previous, next models.NodeID
	// Each is the thread's last such fence up to this node, or NoNode. A full fence is all of them.
	acquireFence, releaseFence models.NodeID
	// loadFence orders at least loads, and storeFence at least stores.
	loadFence, storeFence        models.NodeID
	isFinalLoad, isDependentLoad bool
	// isHalf is set if the node is, or has been, one half of a torn load.
	isHalf bool
}

type resolution struct {
	access        models.NodeID
	undoLogLength int
}

type changedWord struct {
	index int
	old   uint64
}

// NewLanguageChecker returns a checker of the axioms of [Checker], in which the fences of
// VarHandle also have the other guarantees of their Javadoc.
func NewLanguageChecker() models.IncrementalChecker { return &incrementalChecker{followsJavadoc: true} }

func (c *incrementalChecker) ResetGraph(g *models.Graph, nodeCapacity int) {
	wordsPerRow := (nodeCapacity + 63) / 64
	c.Graph, c.hb = g, relation{nodeCapacity, wordsPerRow, slices.Grow(c.hb.bits[:0], nodeCapacity*wordsPerRow)[:nodeCapacity*wordsPerRow]}
	c.truncateNodes(0)
	c.released = slices.Grow(c.released[:0], wordsPerRow)[:wordsPerRow]
	c.accesses = slices.Grow(c.accesses[:0], len(g.CO))[:len(g.CO)]
	for loc := range c.accesses {
		c.accesses[loc] = c.accesses[loc][:0]
	}
	c.resolutions, c.undoLog, c.lastNodes = c.resolutions[:0], c.undoLog[:0], c.lastNodes[:0]
}

// truncateNodes forgets the nodes from nodeCount on.
func (c *incrementalChecker) truncateNodes(nodeCount int) {
	if len(c.states) == nodeCount {
		return
	}
	for _, state := range slices.Backward(c.states[nodeCount:]) {
		c.lastNodes[state.thread] = state.previous
	}
	c.states = c.states[:nodeCount]
	for _, list := range [...]*[]models.NodeID{&c.fullFences, &c.loadLoadFences, &c.storeFences, &c.freezes, &c.finalLoads, &c.dependentLoads} {
		for len(*list) > 0 && int((*list)[len(*list)-1]) >= nodeCount {
			*list = (*list)[:len(*list)-1]
		}
	}
}

func (c *incrementalChecker) AddNode(id models.NodeID) {
	c.truncateNodes(int(id))
	n := &c.Nodes[id]
	for int(n.Thread) >= len(c.lastNodes) {
		c.lastNodes = append(c.lastNodes, models.NoNode)
	}
	state := nodeState{acquireFence: models.NoNode, releaseFence: models.NoNode, loadFence: models.NoNode, storeFence: models.NoNode}
	if n.Prev == models.NoNode {
		clear(c.hb.getRow(id))
	} else {
		state, c.states[n.Prev].next = c.states[n.Prev], id
		copy(c.hb.getRow(id), c.hb.getRow(n.Prev))
		c.hb.addEdge(n.Prev, id)
	}
	state.thread, state.previous, c.lastNodes[n.Thread] = n.Thread, n.Prev, id
	state.isFinalLoad = n.Kind == models.Load && (n.Mode == models.Final || n.AddrFrom != models.NoNode && c.states[n.AddrFrom].isFinalLoad)
	if state.isFinalLoad {
		c.finalLoads = append(c.finalLoads, id)
	}
	if state.isHalf = n.IsHighHalf; n.IsHighHalf && n.PrevSameLocation != models.NoNode {
		c.states[n.PrevSameLocation].isHalf = true
	}
	state.isDependentLoad = c.followsJavadoc && n.Kind == models.Load && n.Addr >= program.ArenaSize && n.AddrFrom != models.NoNode
	if state.isDependentLoad {
		c.dependentLoads = append(c.dependentLoads, id)
	}
	c.states = append(c.states, state)
	if n.Kind == models.Fence {
		c.addFence(id)
	}
}

// getNextNode returns the po successor of id, or NoNode.
func (c *incrementalChecker) getNextNode(id models.NodeID) models.NodeID {
	if state := &c.states[id]; c.lastNodes[state.thread] != id {
		return state.next
	}
	return models.NoNode
}

func (c *incrementalChecker) ResolveAccess(id models.NodeID) bool {
	c.truncateNodes(len(c.Nodes))
	n := &c.Nodes[id]
	c.resolutions = append(c.resolutions, resolution{id, len(c.undoLog)})
	c.accesses[n.Loc], c.changedAccesses = append(c.accesses[n.Loc], id), append(c.changedAccesses[:0], id)
	if !c.updateHappensBefore(id) {
		return false
	}
	// Most violations are cycles of po, rf, co and fr through id. If there is much to check, it
	// is cheaper to rule those out at once.
	mayBeOnCycle := true
	if len(c.changedAccesses) > 1 || n.Mode == models.Volatile || len(c.fullFences) > 0 {
		mayBeOnCycle = c.region.SelectSuccessors(c.Graph, c.lastNodes, c.accesses, id)
	}
	for _, access := range c.changedAccesses {
		if !c.checkAccess(access, mayBeOnCycle) {
			return false
		}
	}
	return (!mayBeOnCycle || c.checkChangedSCOrder()) && c.checkLoadLoadFences() && c.checkFencedStoreOrder(id)
}

func (c *incrementalChecker) UnresolveAccess(id models.NodeID) {
	last := len(c.resolutions) - 1
	if last < 0 || c.resolutions[last].access != id {
		return
	}
	undoLogLength, accesses := c.resolutions[last].undoLogLength, &c.accesses[c.Nodes[id].Loc]
	for _, change := range slices.Backward(c.undoLog[undoLogLength:]) {
		c.hb.bits[change.index] = change.old
	}
	c.resolutions, c.undoLog, *accesses = c.resolutions[:last], c.undoLog[:undoLogLength], (*accesses)[:len(*accesses)-1]
}

func (c *incrementalChecker) IsCompleteGraphConsistent() bool {
	// A later edge can complete a chain of references without changing the load's predecessors.
	c.truncateNodes(len(c.Nodes))
	for _, load := range c.dependentLoads {
		if !c.checkDependentLoad(load) {
			return false
		}
	}
	return !slices.ContainsFunc(c.finalLoads, c.missesFrozenWrite)
}

func (c *incrementalChecker) HappensBefore(a, b models.NodeID) bool { return c.hb.hasEdge(a, b) }
