package statespace

import (
	"slices"
	"unsafe"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// view has the details of a threadState that are too large to keep. It is valid until the window changes.
type view struct {
	*automaton
	state       *threadState
	entries     []windowEntry // parallel to state.window
	evaluations map[symexec.ExprID]evaluation
	// hasClosures is set once the entries have their closures.
	hasClosures bool
}

type windowEntry struct {
	*symexec.Node
	order *ppo.Node
	// ppoClosure has the node and the pending nodes that precede it whatever the results of the
	// conditional stores. prerequisites also has the nodes that must be performed to know the rest.
	ppoClosure, prerequisites bitSet
}

// evaluation is the value of an expression, or its structure if it depends on pending nodes.
type evaluation struct {
	bits    uint64
	isKnown bool
	loads   bitSet // the positions of the loads that it needs
	digest  program.Digest
}

func (a *automaton) inspectState(s *threadState) *view {
	v := &view{automaton: a, state: s, entries: make([]windowEntry, len(s.window))}
	segment, order := s.segment, a.table.GetOrder(s.segment)
	for position, pending := range slices.Backward(s.window) {
		if int32(pending.index) < segment.FirstNode {
			segment = segment.FindSegmentOfNode(int32(pending.index))
			order = a.table.GetOrder(segment)
		}
		index := int32(pending.index) - segment.FirstNode
		v.entries[position].Node, v.entries[position].order = &segment.Nodes[index], &order.Nodes[index]
	}
	return v
}

func (v *view) evaluateOperand(o symexec.Operand) evaluation {
	if o.Expr == symexec.None {
		return evaluation{bits: o.Bits, isKnown: true}
	}
	return v.evaluateExpr(o.Expr)
}

// evaluateExpr does not short-circuit, so the loads that a branch needs do not depend on their values.
func (v *view) evaluateExpr(id symexec.ExprID) (result evaluation) {
	e := v.state.segment.GetExpr(id)
	if e.Kind == symexec.ExprRead || e.Kind == symexec.ExprStored {
		return v.evaluateNode(e.Node)
	}
	if cached, found := v.evaluations[id]; found {
		return cached
	}
	f := e.F
	if e.Kind == symexec.ExprAnd {
		f = computeAnd
	}
	// Only an expression with two symbolic operands can make the evaluation exponential.
	if result = applyFunc(f, v.evaluateOperand(e.A), v.evaluateOperand(e.B)); e.A.Expr == symexec.None || e.B.Expr == symexec.None {
		return result
	}
	if v.evaluations == nil {
		v.evaluations = map[symexec.ExprID]evaluation{}
	}
	v.evaluations[id] = result
	return result
}

func computeAnd(a, b uint64) uint64 { return a & b }

func applyFunc(f program.Func, a, b evaluation) evaluation {
	if a.isKnown && b.isKnown {
		return evaluation{bits: f(a.bits, b.bits), isKnown: true}
	}
	result := evaluation{loads: a.loads, digest: a.getDigest()}
	result.loads.addSet(&b.loads)
	result.digest.AppendDigest(b.getDigest())
	// Unlike its code pointer, the address of a func value distinguishes closures. The trees keep it alive.
	result.digest.AppendWords(uint64(*(*uintptr)(unsafe.Pointer(&f))), 0)
	return result
}

func (e *evaluation) getDigest() program.Digest {
	if e.isKnown {
		return program.Digest{e.bits}
	}
	return e.digest
}

// evaluateNode returns the value of a load, or the result of a conditional store.
func (v *view) evaluateNode(node int32) (result evaluation) {
	position, isPending := v.state.findPosition(node)
	switch {
	case !isPending || v.entries[position].Kind == models.Store && v.state.window[position].status == certain:
		return evaluation{bits: v.state.findValue(node).bits, isKnown: true}
	case v.entries[position].Kind == models.Load:
		result.loads.addElement(position)
	default:
		result.loads = v.evaluateComparison(position).loads
	}
	result.digest.AppendWords(uint64(position), 0)
	return result
}

// evaluateComparison returns 1 if the conditional store at position has loaded its expected value.
func (v *view) evaluateComparison(position int) evaluation {
	entry := &v.entries[position]
	expected := applyFunc(computeAnd, v.evaluateOperand(entry.Expected), evaluation{bits: entry.Mask, isKnown: true})
	return applyFunc(computeEqual, v.evaluateNode(int32(v.state.window[position].index)-1), expected)
}

func computeEqual(a, b uint64) uint64 { return 1 - min(a^b, 1) }

// findSource returns the position of the last pending store to the location of the node at position
// that precedes it and is not assumed to fail, or -1.
func (v *view) findSource(position int) int {
	for source := position - 1; source >= 0; source-- {
		if entry := &v.entries[source]; entry.Kind == models.Store && entry.Loc == v.entries[position].Loc && v.state.window[source].status != assumedToFail {
			return source
		}
	}
	return -1
}

// findPairedStore returns the position of the store of the atomic whose load is at position, or -1.
func (v *view) findPairedStore(position int) int {
	if v.entries[position].Kind != models.Load || !v.entries[position].Atomic {
		return -1
	}
	return position + 1
}

// getForwardedPredecessors returns the nodes that precede load if it reads store, which is of its own thread.
func getForwardedPredecessors(load, store *ppo.Node) ppo.Nodes {
	if load.IsAcquire {
		return store.ForwardedToAcquire
	}
	return store.ForwardedToLoad
}

// collectClosures returns the union of the closures of the pending nodes among nodes.
func (v *view) collectClosures(nodes ppo.Nodes) (ppoClosure, prerequisites bitSet) {
	for _, node := range nodes {
		if position, isPending := v.state.findPosition(int32(node)); isPending && v.state.window[position].status != assumedToFail {
			ppoClosure.addSet(&v.entries[position].ppoClosure)
			prerequisites.addSet(&v.entries[position].prerequisites)
		}
	}
	return ppoClosure, prerequisites
}

// collectPrerequisites returns the union of the prerequisites of the nodes at positions.
func (v *view) collectPrerequisites(positions bitSet) (prerequisites bitSet) {
	for position := range positions.iterateElements() {
		prerequisites.addSet(&v.entries[position].prerequisites)
	}
	return prerequisites
}

// collectSet is collectClosures for a set.
func (v *view) collectSet(nodes ppo.NodeSet) (ppoClosure bitSet) {
	for position, pending := range v.state.window {
		if nodes.Contains(int32(pending.index)) && pending.status != assumedToFail {
			ppoClosure.addSet(&v.entries[position].ppoClosure)
		}
	}
	return ppoClosure
}

// computeClosures fills in the closures of the entries. Program order is a topological order of both.
func (v *view) computeClosures() *view {
	if v.hasClosures {
		return v
	}
	v.hasClosures = true
	for position := range v.entries {
		entry, status := &v.entries[position], v.state.window[position].status
		if status == certain || status == assumedToSucceed {
			entry.ppoClosure, entry.prerequisites = v.collectClosures(entry.order.Predecessors)
		}
		if status != certain {
			entry.prerequisites.addSet(new(v.collectPrerequisites(v.evaluateComparison(position).loads)))
		}
		if entry.order.IsIndivisible {
			entry.prerequisites.addSet(&v.entries[position-1].prerequisites)
		}
		if entry.Kind == models.Load {
			v.addSourcePrerequisites(position)
		}
		entry.ppoClosure.addElement(position)
		entry.prerequisites.addElement(position)
	}
	return v
}

// addSourcePrerequisites adds the nodes that the load at position needs in order to read a pending store.
func (v *view) addSourcePrerequisites(position int) {
	entry := &v.entries[position]
	switch source := v.findSource(position); {
	case source < 0:
	case v.state.window[source].status == undecided:
		entry.prerequisites.addSet(new(v.collectPrerequisites(v.evaluateComparison(source).loads)))
	default:
		_, prerequisites := v.collectClosures(getForwardedPredecessors(entry.order, v.entries[source].order))
		entry.prerequisites.addSet(&prerequisites)
	}
}
