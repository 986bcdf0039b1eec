package statespace

import (
	"slices"

	"jmmcheck/models"
)

// performPending performs the node at act.position, all of whose prerequisites are performed.
func (a *automaton) performPending(s *threadState, act action) (isPossible bool) {
	v, position := a.inspectState(s), int(act.position)
	if v.entries[position].Kind == models.Store {
		v.performStore(position)
		return true
	}
	store := v.findPairedStore(position)
	isIndivisible := store >= 0 && v.entries[store].order.IsIndivisible
	if store >= 0 {
		if s.window[store].status == undecided {
			s.window[store].status = act.status
		}
		s.window[store].isPinned = s.window[store].status != assumedToFail
	}
	if act.kind == performNode && v.isLateBranchLoad(position) {
		s.history = nil
	}
	time, isOverwritten := s.clock, false
	if act.kind == performEarly {
		time, s.isOptional = s.getBaseTime()+act.argument, true
		isOverwritten = v.findSource(position) < 0 && s.findOverwrite(v.entries[position].Loc, int(act.argument)) >= 0
		if store >= 0 && s.window[store].isPinned && (isOverwritten || isIndivisible) {
			return false
		}
	}
	if a.axioms.Coherence&models.CoRR != 0 {
		if v.pinEarlierLoads(position) && isOverwritten {
			return false
		}
		s.forgetOverwrites(v.entries[position].Loc, time, false)
	}
	s.addResult(nodeResult{node: int32(s.window[position].index), time: time, bits: a.values[v.entries[position].Loc][act.value], hasValue: true})
	s.window = slices.Delete(s.window, position, position+1)
	if store < 0 {
		return true
	}
	return a.completeAtomic(s, position, isIndivisible)
}

// completeAtomic is called after the load of the atomic whose store is now at position.
func (a *automaton) completeAtomic(s *threadState, position int, isIndivisible bool) (isPossible bool) {
	v, node := a.inspectState(s), int32(s.window[position].index)
	if s.window[position].status != certain {
		if !v.evaluateComparison(position).isKnown {
			if s.isOptional = true; isIndivisible {
				a.recordInconclusive("an atomic precedes its expected value")
			}
			return true
		}
		if !v.verifyStore(position) {
			return false
		}
	}
	if _, isPending := s.findPosition(node); isPending && isIndivisible {
		v.performStore(position)
	}
	return true
}

func (v *view) performStore(position int) {
	s, entry := v.state, &v.entries[position]
	s.storesValue, s.storedValue = true, v.evaluateStoredValue(position)
	if len(s.history) > 0 {
		s.addResult(nodeResult{node: int32(s.window[position].index), time: s.clock})
		s.forgetOverwrites(entry.Loc, s.clock, true)
	}
	s.window = slices.Delete(s.window, position, position+1)
}

func (v *view) evaluateStoredValue(position int) valueID {
	entry := &v.entries[position]
	value := v.evaluateOperand(entry.Value)
	if !value.isKnown {
		v.recordInconclusive("a store is read before its value is known")
	}
	return v.internValue(entry.Loc, value.bits&entry.Mask)
}

// pinEarlierLoads makes the pending loads before the load at position read the same store, as
// CoRR requires. It reports whether there are any.
func (v *view) pinEarlierLoads(position int) (hasEarlierLoad bool) {
	for earlier := v.findSource(position) + 1; earlier < position; earlier++ {
		if entry := &v.entries[earlier]; entry.Kind == models.Load && entry.Loc == v.entries[position].Loc {
			v.state.window[earlier].isPinned, hasEarlierLoad = true, true
		}
	}
	return hasEarlierLoad
}

// decideStore verifies the first conditional store whose comparison has become known. isPossible
// is false if that refutes its assumed result.
func (v *view) decideStore() (isChanged, isPossible bool) {
	for position, pending := range v.state.window {
		if pending.status != certain && v.evaluateComparison(position).isKnown {
			return true, v.verifyStore(position)
		}
	}
	return false, true
}

// verifyStore reports whether the conditional store at position, whose comparison is known, can
// have its assumed result. If it fails, it leaves the window.
func (v *view) verifyStore(position int) bool {
	s, entry := v.state, &v.entries[position]
	isEqual, result := v.evaluateComparison(position).bits != 0, nodeResult{node: int32(s.window[position].index), hasValue: true}
	if s.window[position].status == assumedToSucceed {
		s.window[position].status, result.bits = certain, 1
		s.addResult(result)
		return isEqual != entry.WritesBack && (!entry.WritesBack || entry.order.CanWriteBack)
	}
	result.isSpuriousFailure, s.isOptional = isEqual, s.isOptional || isEqual
	s.addResult(result)
	s.window = slices.Delete(s.window, position, position+1)
	return !entry.WritesBack && (!isEqual || entry.Weak && entry.order.CanFailSpuriously)
}
