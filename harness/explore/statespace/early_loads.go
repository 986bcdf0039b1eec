package statespace

import "jmmcheck/harness/explore/symexec"

// Most loads never gain from being early. So the search starts without early loads, and allows them where it
// finds a store that they could miss. A pass is complete only if it has found no new such store.

// staleValues has, for each location, the values that an early load may read while a store replaces them,
// as a set of valueIDs modulo 64. No other store needs every position in a history, so it is no goal.
type staleValues []uint64

func (v staleValues) hasValue(loc int32, value valueID) bool { return v[loc]>>(value%64)&1 != 0 }

func (p *pass) addStaleValue(loc int32, value valueID) {
	p.racyLocations.addElement(int(loc))
	p.staleValues[loc] |= 1 << (value % 64)
}

// conflictsWithEarlyLoad reports whether a store to loc must be explored at each time, for another thread's early load.
func (p *pass) conflictsWithEarlyLoad(loc int32) bool {
	return p.othersEarlyReads.hasElement(int(loc)) && p.passStaleValues.hasValue(loc, p.getValue(loc))
}

// needsSpeculation reports whether a load may have to be performed before the branch of the representative
// s. If no other thread can store to what the branch loads meanwhile, the branch can go first instead.
func (p *pass) needsSpeculation(s *threadState) bool {
	accesses := &s.plan.branchAccesses
	return s.plan.isSpeculative && (len(s.history) > 0 || accesses.writes != bitSet{} || accesses.reads.intersectsSet(p.racyLocations))
}

// exploreEarlyLoad explores the times of the load that the thread in slot may perform early.
// isRecheck is set if all but its postponement have been explored.
func (p *pass) exploreEarlyLoad(slot int, isRecheck bool) {
	plan := p.plans[slot]
	position, loc := uint8(plan.earlyLoad), int(plan.earlyLoc)
	// If memory keeps its value, the load loses nothing by reading that as early as it can.
	isOnlyEarly := !plan.isEarlyLoadAtomic && len(plan.earlyLoadReads) > 0 && plan.earlyLoadReads[len(plan.earlyLoadReads)-1].readsMemory
	for other, s := range p.threads {
		if other != slot && s != nil {
			isOnlyEarly = isOnlyEarly && !s.future.writes.hasElement(loc)
			if s.plan.pending.writes.hasElement(loc) {
				p.addStaleValue(plan.earlyLoc, p.getValue(plan.earlyLoc))
			}
		}
	}
	if !isOnlyEarly || p.replay != nil {
		p.exploreAction(slot, action{kind: postponeLoad, position: position}, false)
	} else {
		p.reducedStates = append(p.reducedStates, reducedState{p.source, int32(slot)})
	}
	if isRecheck {
		return
	}
	for _, read := range plan.earlyLoadReads {
		if read.readsMemory {
			read.value = p.getValue(plan.earlyLoc)
		} else {
			p.addStaleValue(plan.earlyLoc, read.value)
		}
		for _, status := range plan.earlyStatuses {
			act := action{kind: performEarly, position: position, status: status, value: read.value, argument: read.time}
			if p.isUninitialized(plan.earlyLoc, read.value) {
				p.visitUninitializedRead(slot, act, !isOnlyEarly)
			} else {
				p.exploreAction(slot, act, isOnlyEarly && read.readsMemory)
			}
		}
	}
}

// needsOverwrite reports whether a store to loc belongs in the history of s, whose plan is p.
func (p *plan) needsOverwrite(s *threadState, loc int) bool {
	return p.recordsHistory && (p.passEarlyReads.hasElement(loc) || len(s.history) > 0 && p.branchAccesses.reads.hasElement(loc))
}

// isLateBranchLoad reports whether the load at position is all that the branch needs, and could have read
// the current value earlier. The execution in which it does so has every early load that this one can have.
func (v *view) isLateBranchLoad(position int) bool {
	s, entry := v.state, &v.entries[position]
	if len(s.history) == 0 || s.segment.End.Kind != symexec.EndBranch || entry.Atomic || v.findSource(position) >= 0 {
		return false
	}
	var self bitSet
	self.addElement(position)
	return v.evaluateExpr(s.segment.End.Expr).loads == self && s.history[len(s.history)-1].loc != entry.Loc &&
		v.findEarliestTime(position) < len(s.history) && s.history[len(s.history)-1].loc != symexec.None
}
