// Package ppo computes preserved program order: the pairs of a thread's shared accesses
// that a memory model keeps in order under a given barrier placement.
//
// It applies the model's rules to a thread's ops in one pass, in program order. Unshared
// accesses take part in the rules and are then projected out, so an order that passes
// through one, as in StoreLoad; unshared load; LoadStore, is preserved.
package ppo

import (
	"sync"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Barriers is a barrier placement, lowered for one model.
type Barriers struct {
	// GetPlacements returns the placements that a site may have; each instance of the
	// site uses one of them. If there are several, the table holds an order that is common
	// to all. A nil function means no barriers.
	GetPlacements func(program.Site) []models.Placement
	// GetChosenPlacement, if not nil, fixes the placement of some site instances.
	// siteInstance is the index of the op that opens the instance.
	GetChosenPlacement func(thread program.ThreadID, siteInstance int32) (models.Placement, bool)
	// LowerMembar lowers a barrier that has no site. If it is nil, such barriers are ignored.
	LowerMembar func(models.Barrier) models.Barrier
}

// Node holds the ppo edges of one node of a segment.
type Node struct {
	// Predecessors is the set of immediate ppo predecessors.
	Predecessors Nodes
	// A load of the same thread that reads this store is ordered after ForwardedToLoad,
	// or after ForwardedToAcquire if it is an acquire load.
	ForwardedToLoad, ForwardedToAcquire Nodes
	IsAcquire                           bool
	// These describe the store of an atomic. If it is indivisible, its load has its edges.
	IsIndivisible, CanFailSpuriously, CanWriteBack bool

	// closure contains the node and every node that unconditionally precedes it.
	closure setID
}

// Segment holds the ppo of one [symexec.Segment].
type Segment struct {
	Nodes []Node
	// BeforeStores is the set of the thread's nodes that precede all its future stores.
	BeforeStores Nodes
	// StoresMayBypassSpinCheck is set if the segment ends in a [symexec.SpinCheck], and
	// later stores may be reordered before the loads of that check.
	StoresMayBypassSpinCheck bool
	// IsApproximate is set if a site instance up to this segment has several placements.
	IsApproximate bool
	// IsRelaxed is false only if every node up to this segment is ordered after its po predecessor.
	IsRelaxed bool
	// UnresolvedStores has the op index of each compare-and-swap up to this segment whose
	// [CASBehavior] may add order. NeedsResolution is false if none does so far.
	UnresolvedStores []int32
	NeedsResolution  bool
	// WriteBackCells has the cell of each compare-and-swap in this segment whose write-back could be observed.
	WriteBackCells []program.Cell

	// jump is the order of an ancestor: see symexec.Segment.HasLongJump.
	parent, jump       *Segment
	origin             *symexec.Segment
	firstOp, firstNode int32
	ops                []opState
	state              threadState
	cellRoles          roleTable // nil until VisitFrontier needs it
	// These are parallel to ops and Nodes, and nil unless the axioms have Propagation.
	opOrders   []opOrder
	nodeOrders []nodeOrder
}

// Table caches the ppo of the segments of one generation of a [symexec.TreeCache], unless it follows
// each with ReindexSegments. It is safe for concurrent use.
type Table struct {
	axioms      *models.Axioms
	barriers    Barriers
	hasPickRule bool

	mu        sync.Mutex
	sets      setArena
	nodeLists []int16    // backing array of every Nodes slice
	segments  []*Segment // indexed by segment ID
	frontier  roleTable  // a buffer for VisitFrontier
	resolved  map[resolvedKey]*Segment
}

// New returns an empty table.
func New(axioms *models.Axioms, barriers Barriers) *Table {
	return &Table{axioms: axioms, barriers: barriers, hasPickRule: axioms.HasPickRule()}
}

// ReindexSegments keeps the order of each segment that a Rebuild has kept.
func (t *Table) ReindexSegments(trees *symexec.TreeCache) {
	orders := t.segments
	t.segments, t.resolved = nil, nil
	for _, order := range orders {
		if order != nil && order.origin.Generation == trees.Generation {
			t.reserveIndex(order.origin.ID)
			t.segments[order.origin.ID] = order
		}
	}
}

// GetOrder returns the ppo of s, computing it on first use.
func (t *Table) GetOrder(s *symexec.Segment) *Segment {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.getOrderLocked(s)
}

func (t *Table) reserveIndex(id int) {
	if id >= len(t.segments) {
		t.segments = append(t.segments, make([]*Segment, id+4-len(t.segments))...)
	}
}

func (t *Table) getOrderLocked(s *symexec.Segment) *Segment {
	t.reserveIndex(s.ID)
	if cached := t.segments[s.ID]; cached != nil {
		return cached
	}
	var parent *Segment
	if s.Parent != nil {
		parent = t.getOrderLocked(s.Parent)
	}
	order := t.computeOrder(s, parent, nil)
	t.segments[s.ID] = order
	return order
}

func (t *Table) computeOrder(s *symexec.Segment, parent *Segment, choices []CASChoice) *Segment {
	order := &Segment{origin: s, Nodes: make([]Node, len(s.Nodes)), firstOp: s.FirstOp, firstNode: s.FirstNode, ops: make([]opState, len(s.Ops))}
	if t.axioms.Propagation != nil {
		order.opOrders, order.nodeOrders = make([]opOrder, len(s.Ops)), make([]nodeOrder, len(s.Nodes))
	}
	if parent != nil {
		order.parent, order.UnresolvedStores, order.NeedsResolution = parent, parent.UnresolvedStores, parent.NeedsResolution
		if order.jump = parent; s.HasLongJump() {
			order.jump = parent.jump.jump
		}
		order.state, order.IsApproximate, order.IsRelaxed = order.parent.state.cloneState(), order.parent.IsApproximate, order.parent.IsRelaxed
	}
	(&walker{Table: t, source: s, Segment: order, choices: choices}).applyRules()
	return order
}
