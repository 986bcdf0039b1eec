package ppo

import (
	"slices"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// The ppo of a thread's later ops depends on its earlier nodes only through a few sets of
// nodes, the frontier. Two paths whose frontiers correspond order all later ops alike.

// NodeSet is a bit set of one thread's nodes.
type NodeSet []uint64

// Contains reports whether node is in s.
func (s NodeSet) Contains(node int32) bool {
	return int(node>>6) < len(s) && s[node>>6]>>(node&63)&1 != 0
}

// FrontierSet is one set of a frontier.
type FrontierSet struct {
	// Roles is a multiset that says which later accesses the set orders, independently of the path.
	Roles program.Digest
	Nodes NodeSet
	// PrecedesOnlyStores is set if each access that the set orders is a shared store.
	PrecedesOnlyStores bool
}

// The high bits of a role. The low bits number the sets of one kind.
const (
	threadRole uint64 = iota << 8
	groupRole
	valueRole
	cellRole
)

// roleTable sums the roles of each set. Thousands of cells can have the same set.
type roleTable []roleEntry

type roleEntry struct {
	set                setID
	precedesOnlyStores bool
	roles              program.Digest
}

func (t *roleTable) getRoles(set setID, precedesOnlyStores bool) *program.Digest {
	for i := range slices.Backward(*t) {
		if entry := &(*t)[i]; entry.set == set {
			entry.precedesOnlyStores = entry.precedesOnlyStores && precedesOnlyStores
			return &entry.roles
		}
	}
	*t = append(*t, roleEntry{set: set, precedesOnlyStores: precedesOnlyStores})
	return &(*t)[len(*t)-1].roles
}

// roleFactors has a pseudo-random digest for each set of one kind.
var roleFactors = func() (factors [2 * models.EventSetCount]program.Digest) {
	for i := range factors {
		hash := program.HashWords([4]uint64{uint64(i)})
		factors[i] = program.Digest{hash[0] | 1, hash[1] | 1}
	}
	return factors
}()

// VisitFrontier visits the sets of the frontier at the end of s that may contain a node from firstNode
// on. values are the thread's live values. visit must not call a method of t.
func (t *Table) VisitFrontier(s *symexec.Segment, firstNode int32, values []symexec.LiveValue, visit func(FrontierSet)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := walker{Table: t, Segment: t.getOrderLocked(s), source: s}
	table := t.frontier[:0]
	addSets := func(role, key uint64, sets ...setID) {
		var hash program.Digest
		for i, id := range sets {
			if !t.sets.hasNodeFrom(id, firstNode) {
				continue
			}
			if hash == (program.Digest{}) {
				hash = program.HashWords([4]uint64{role, key})
			}
			table.getRoles(id, false).AddMultiset(hash.ComputeProduct(roleFactors[i]))
		}
	}
	state := &w.state
	addSets(threadRole, 0, state.earlierAccesses[:]...)
	addSets(threadRole, 1, state.orderedBefore[:]...)
	addSets(threadRole, 2, state.control, state.addresses, state.earlierPicks)
	for i := range state.accessGroups {
		op := &state.accessGroups[i].prototype
		key := uint64(op.Site)<<32 | uint64(op.Form)<<8 | uint64(op.Kind)<<1
		if op.Atomic {
			key++
		}
		addSets(groupRole, key, state.accessGroups[i].predecessors)
	}
	for i, value := range values {
		result := w.getOpState(value.Dependency).result
		addSets(valueRole, uint64(i), result.direct, result.picks)
	}
	for ; w.source != nil && w.source.CountNodes() > firstNode; w.source, w.Segment = w.source.Parent, w.parent {
		if w.cellRoles == nil {
			w.cellRoles = w.computeCellRoles()
		}
		for _, entry := range w.cellRoles {
			if t.sets.hasNodeFrom(entry.set, firstNode) {
				table.getRoles(entry.set, entry.precedesOnlyStores).AddMultiset(entry.roles)
			}
		}
	}
	for _, entry := range table {
		if entry.roles != (program.Digest{}) {
			visit(FrontierSet{entry.roles, t.sets.getWords(entry.set), entry.precedesOnlyStores})
		}
	}
	t.frontier = table
}

// computeCellRoles returns how the segment changes the sets that order later accesses to a cell.
func (w *walker) computeCellRoles() roleTable {
	table := roleTable{}
	visitRoles := func(index int32, visit func(set setID, precedesOnlyStores bool, role program.Digest)) {
		op, cell := w.source.GetOp(index), w.getOpState(index)
		sets := [...]setID{
			cell.sameCell[1], cell.sameCell[0], cell.sameCell[2], cell.stored.sources.direct, cell.stored.sources.picks,
			cell.stored.readers[0], cell.stored.readers[1], cell.stored.readers[2],
		}
		if sets == [len(sets)]setID{} {
			return
		}
		key := [4]uint64{cellRole, uint64(op.Addr)}
		if op.Kind == symexec.OpZero {
			key[0]++
		}
		hash := program.HashWords(key)
		for i, set := range sets {
			if set != 0 {
				visit(set, i == 0 && op.Node != symexec.None, hash.ComputeProduct(roleFactors[i]))
			}
		}
	}
	isSuperseded := make([]bool, len(w.source.Ops))
	for i := range slices.Backward(w.source.Ops) {
		op := &w.source.Ops[i]
		if op.Kind > symexec.OpZero {
			continue
		}
		if !isSuperseded[i] {
			visitRoles(w.firstOp+int32(i), func(set setID, precedesOnlyStores bool, role program.Digest) {
				table.getRoles(set, precedesOnlyStores).AddMultiset(role)
			})
		}
		switch previous := op.PreviousAccess; {
		case previous == symexec.None || w.source.GetOp(previous).Kind == symexec.OpZero: // that op also stands for other cells
		case previous >= w.firstOp:
			isSuperseded[previous-w.firstOp] = true
		default:
			visitRoles(previous, func(set setID, _ bool, role program.Digest) { table.getRoles(set, true).RemoveMultiset(role) })
		}
	}
	return table
}

// GetLoadPredecessors returns nodes that precede every load after the end of s.
func (t *Table) GetLoadPredecessors(s *symexec.Segment) NodeSet {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := &walker{Table: t, Segment: t.getOrderLocked(s), source: s}
	grouped := w.getCommonPredecessors(&symexec.Op{Kind: symexec.OpLoad, SiteInstance: symexec.None})
	return t.sets.getWords(t.sets.collectEventSets(grouped, w.state.orderedBefore[:], models.Loads))
}

// FindLoadFence returns the index of the first node after a fence of s that orders every earlier
// load before every later one. It reports false if s has no such fence.
func (t *Table) FindLoadFence(s *symexec.Segment) (node int32, found bool) {
	w := &walker{Table: t}
	node = s.FirstNode
	for i := range s.Ops {
		op := &s.Ops[i]
		if op.Node != symexec.None {
			node = op.Node + 1
		}
		if op.Kind == symexec.OpBarrier && !slices.ContainsFunc(w.getPlacements(op.Site), func(p models.Placement) bool {
			if op.Side == program.Before {
				p.After = p.Before
			}
			return !w.isPreserved(models.Loads|models.ReturningLoads, p.After, models.Loads)
		}) {
			return node, true
		}
	}
	return node, false
}
