package statespace

import (
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// getRepresentative returns the first known state of the thread that is equivalent to s.
func (a *automaton) getRepresentative(s *threadState) *threadState {
	if s.representative == nil {
		a.findRepresentative(s)
	}
	return s.representative
}

func (a *automaton) findRepresentative(s *threadState) {
	v := a.inspectState(s).computeClosures()
	key := v.computeKey(s.segment.State)
	if s.representative = a.byKey[key]; s.representative == nil && s.segment.State != nil && !s.isMergePoint() {
		key = v.computeKey(nil)
		s.representative = a.byKey[key]
	}
	if s.representative == nil {
		s.representative, s.id, a.byKey[key] = s, uint32(len(a.representatives)), s
		a.representatives = append(a.representatives, s)
		s.plan = v.buildPlan()
		return
	}
	a.addFutureEdge(s, s.representative, false)
}

// computeKey returns a digest of everything that the thread's future depends on. If description
// is nil, that is the whole path.
func (v *view) computeKey(description *symexec.ThreadState) (key program.Digest) {
	s := v.state
	if description == nil {
		description = &symexec.ThreadState{Prefix: s.segment, PrefixNodeCount: s.segment.CountNodes(), Digest: program.Digest{1}}
	}
	key.AppendDigest(description.Digest)
	key.AppendWords(uint64(s.segment.Thread.ID), encodeFlags(s.segment.CanContinue() && v.table.GetOrder(s.segment).IsApproximate))
	if description.Prefix != nil {
		// The trees of a spawned thread are equal if its arguments are, whatever the path of its parent.
		for segment := description.Prefix; segment != nil; segment = segment.Parent {
			key.AppendWords(segment.Result, segment.Thread.Arg)
		}
		key.AppendWords(uint64(description.PrefixNodeCount), 0)
		key.AppendDigest(s.describeResults(description.PrefixNodeCount))
	}
	for _, value := range description.Values {
		key.AppendDigest(v.describeOperand(value.Value))
	}
	cells := description.CellDigest
	for _, cell := range description.Cells {
		if value := v.evaluateOperand(cell.Value); value.isKnown {
			cells.AddMultiset(symexec.DescribeCell(cell.Addr, value.bits))
		} else {
			cells.AddElement(1, uint64(cell.Addr), value.digest)
		}
	}
	key.AppendDigest(cells)
	if s.segment.End.Kind == symexec.EndBranch {
		key.AppendDigest(v.describeOperand(symexec.Operand{Expr: s.segment.End.Expr}))
	}
	for position, pending := range s.window {
		if int32(pending.index) < description.PrefixNodeCount {
			key.AppendWords(uint64(pending.index), 0)
		}
		key.AppendDigest(v.describePending(position))
	}
	for _, entry := range s.history {
		key.AppendWords(uint64(entry.loc), uint64(entry.value)<<1|encodeFlags(entry.isUnreadable))
	}
	if s.segment.CanContinue() {
		key.AppendDigest(v.describeFrontier(description.Values))
	}
	return key
}

func encodeFlags(flags ...bool) (bits uint64) {
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	return bits
}

func (v *view) describeOperand(o symexec.Operand) program.Digest {
	value := v.evaluateOperand(o)
	return value.getDigest()
}

// describeResults returns the multiset of the results of the first nodeCount nodes.
func (s *threadState) describeResults(nodeCount int32) (digest program.Digest) {
	for r := s.results; r != nil && nodeCount > 0; r = r.previous {
		if time := max(r.time-s.getBaseTime(), 0); r.node < nodeCount && (r.hasValue || time > 0) {
			digest.AddElement(encodeFlags(r.hasValue, r.isSpuriousFailure), uint64(r.node), program.Digest{r.bits, uint64(time)})
		}
	}
	return digest
}

func (v *view) describePending(position int) (digest program.Digest) {
	entry, pending := &v.entries[position], v.state.window[position]
	order := entry.order
	digest.AppendWords(uint64(entry.Loc)<<8|uint64(pending.status), encodeFlags(
		entry.Kind == models.Load, entry.Atomic, entry.Weak && order.CanFailSpuriously, entry.WritesBack, order.CanWriteBack,
		order.IsAcquire, order.IsIndivisible, pending.isPinned, pending.mayBeEarly,
	))
	for _, nodes := range [...]ppo.Nodes{order.Predecessors, order.ForwardedToLoad, order.ForwardedToAcquire} {
		closure, _ := v.collectClosures(nodes)
		digest.AppendDigest(describeNodes(closure, v.state.findLatestTimeOf(nodes)))
	}
	if entry.Kind == models.Store {
		digest.AppendDigest(v.describeOperand(entry.Value))
	} else if pending.mayBeEarly {
		digest.AppendWords(uint64(v.findEarliestTime(position)), 0)
	}
	if pending.status != certain {
		digest.AppendDigest(new(v.evaluateComparison(position)).getDigest())
	}
	return digest
}

// describeNodes describes a set of nodes by the pending nodes that it implies, and the latest time of the others.
func describeNodes(closure bitSet, time int) program.Digest {
	digest := program.Digest{closure[0], uint64(time)}
	if closure[1]|closure[2]|closure[3] != 0 {
		digest.AppendWords(closure[1], closure[2])
		digest.AppendWords(closure[3], 0)
	}
	return digest
}

// visitFrontier visits the sets of the ppo frontier that can have a pending node, or one that was performed within the history.
func (v *view) visitFrontier(values []symexec.LiveValue, visit func(ppo.FrontierSet)) {
	s := v.state
	firstNode := s.segment.CountNodes()
	if len(s.window) > 0 {
		firstNode = int32(s.window[0].index)
	}
	for r := s.results; r != nil && len(s.history) > 0; r = r.previous {
		if r.time > s.getBaseTime() {
			firstNode = min(firstNode, r.node)
		}
	}
	v.table.VisitFrontier(s.segment, firstNode, values, visit)
}

func (v *view) describeFrontier(values []symexec.LiveValue) (digest program.Digest) {
	v.visitFrontier(values, func(set ppo.FrontierSet) {
		if nodes := describeNodes(v.collectSet(set.Nodes), v.state.findLatestTimeIn(set.Nodes)); nodes != (program.Digest{}) {
			digest.AddMultiset(set.Roles.ComputeProduct(program.HashWords([4]uint64{nodes[0], nodes[1]})))
		}
	})
	return digest
}
