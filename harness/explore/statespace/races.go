package statespace

import "slices"

// Most locations are never raced on: a lock protects them, or they are written before they are published.
// A thread's branches on such locations are fused into its preceding step. The search verifies that
// assumption, since a first race always shows between the latest fused accesses of two threads.

// raceTracker holds the assumptions of a pass.
type raceTracker struct {
	// assumptions has, for each state, the locations that its steps assume not to be racy, modulo 64.
	assumptions []uint64
	// These are racyLocations at the start of the pass, and when the assumptions were last checked.
	initialRacyLocations, checkedRacyLocations bitSet
}

func (p *pass) assumeNotRacy(locations *bitSet) {
	if p.replay == nil {
		p.assumptions[p.source] |= locations.foldToWord()
	}
}

// recentAccesses has the fused accesses of a thread that no other thread can yet have synchronised with.
type recentAccesses struct {
	// beforeStore has those before the thread's latest store to a racy location entered its window.
	// Performing that store publishes them. afterStore has the rest.
	beforeStore, afterStore accessSet
}

// recentTransfer says what a step does to the recent accesses of its thread.
type recentTransfer struct {
	target *plan
	// The other threads have run before any step but a forced one. If it resolves a branch, they have
	// thus had the chance to race with every recent access.
	resolvesBranch, performsStore, addsStore bool
}

// applyTransfer reports whether the recent accesses of t.target have grown.
func (t recentTransfer) applyTransfer(source *recentAccesses) bool {
	target := &t.target.recent
	if t.resolvesBranch {
		return false
	}
	hasGrown := !t.performsStore && target.beforeStore.addAccesses(&source.beforeStore)
	if t.addsStore {
		return target.beforeStore.addAccesses(&source.afterStore) || hasGrown
	}
	return target.afterStore.addAccesses(&source.afterStore) || hasGrown
}

// stepSummary describes the step in progress.
type stepSummary struct {
	recentTransfer
	fused       recentAccesses
	fusedLength int
	// checkpoint is the plan at the last fusedLength that was a power of two, for cycle detection.
	checkpoint *plan
}

// summarizeAction updates p.summary for an action that leads from source to target. event is nil unless it performs an access.
func (p *pass) summarizeAction(source, target *threadState, event *goalEvent) {
	summary := &p.summary
	if event != nil && !p.isForced && summary.fusedLength == 0 {
		summary.resolvesBranch = target.segment != source.segment
		if target.storesValue && p.racyLocations.hasElement(int(event.loc)) && !event.laterWrites.intersectsSet(p.racyLocations) {
			summary.performsStore = true
			p.assumeNotRacy(&event.laterWrites)
		}
	}
	if target.newWrites.intersectsSet(p.racyLocations) {
		summary.fused.beforeStore.addAccesses(&summary.fused.afterStore)
		summary.addsStore, summary.fused.afterStore = true, accessSet{}
	}
}

// mayFuseBranch reports whether the branch step of a thread with plan is assumed to commute with every step of the others.
func (p *pass) mayFuseBranch(plan *plan) bool {
	if p.replay != nil { // the step that is sought may be older than a race
		return plan.isFusible && !plan.branchLocations.intersectsSet(&p.initialRacyLocations) && p.replay.actions == nil
	}
	return plan.isFusible && !plan.branchLocations.intersectsSet(p.racyLocations)
}

// fuseBranch continues the step in progress with the branch of the thread in slot, and reports whether it may.
func (p *pass) fuseBranch(slot int, isOptional bool) bool {
	s := p.getRepresentative(p.threads[slot])
	if !p.mayFuseBranch(s.plan) {
		return false
	}
	if s.plan == p.summary.checkpoint { // the thread waits for a store, so the others must run
		p.racyLocations.addSet(&s.plan.branchLocations)
		return false
	}
	scope, summary, actual := p.stepScope, p.summary, p.threads[slot]
	p.stepScope, p.threads[slot] = stepScope{mayBlock: true}, s
	p.assumeNotRacy(&s.plan.branchLocations)
	p.summary.fused.afterStore.addAccesses(&s.plan.branchAccesses)
	if p.summary.fusedLength++; p.summary.fusedLength&summary.fusedLength == 0 {
		p.summary.checkpoint = s.plan
	}
	p.exploreGoal(slot, s.plan.branch, isOptional)
	p.stepScope, p.summary, p.threads[slot] = scope, summary, actual
	return true
}

// recordRecentAccesses is called at the end of a step of the thread in slot.
func (p *pass) recordRecentAccesses(slot int) {
	if p.replay != nil {
		return
	}
	source, transfer := p.plans[slot], p.summary.recentTransfer
	transfer.target = p.activatePlan(p.getRepresentative(p.threads[slot]))
	if p.summary.fusedLength > 0 {
		transfer.target.recent.beforeStore.addAccesses(&p.summary.fused.beforeStore)
		transfer.target.recent.afterStore.addAccesses(&p.summary.fused.afterStore)
	}
	if !transfer.resolvesBranch && !slices.Contains(source.transfers, transfer) {
		source.transfers = append(source.transfers, transfer)
		transfer.applyTransfer(&source.recent)
	}
}

// recordRaces extends p.racyLocations for the current state.
func (p *pass) recordRaces() {
	var earlier accessSet
	var racy, earlyReads, fusedWrites bitSet
	for _, s := range p.threads {
		if s == nil {
			continue
		}
		plan := s.plan
		accesses := plan.recent.beforeStore
		accesses.addAccesses(&plan.recent.afterStore)
		racy.addIntersection(&accesses.writes, &earlyReads)
		if p.needsSpeculation(s) { // passEarlyReads would lack the loads that this pass has found
			racy.addIntersection(&s.earlyReads, &fusedWrites)
			earlyReads.addSet(&s.earlyReads)
		}
		fusedWrites.addSet(&accesses.writes)
		accesses.addAccesses(&plan.pending)
		racy.addIntersection(&accesses.writes, &earlier.reads)
		racy.addIntersection(&accesses.writes, &earlier.writes)
		racy.addIntersection(&accesses.reads, &earlier.writes)
		earlier.addAccesses(&accesses)
	}
	p.racyLocations.addSet(&racy)
}

// verifyRaces calls recordRaces for every state, with the final sets of recent accesses.
func (p *pass) verifyRaces() {
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, s := range p.representatives[1:] {
			for _, transfer := range p.activatePlan(s).transfers {
				hasGrown = transfer.applyTransfer(&s.plan.recent) || hasGrown
			}
		}
	}
	for id := range p.states.count {
		p.loadThreads(id)
		p.recordRaces()
	}
}

// expandRacedStates expands again each state with a false assumption, and reports whether there may be one.
// The states that their earlier steps have reached are reachable nevertheless.
func (p *pass) expandRacedStates() bool {
	raced := new(p.racyLocations.computeDifference(&p.checkedRacyLocations)).foldToWord()
	p.checkedRacyLocations = *p.racyLocations
	for id := int32(0); raced != 0 && int(id) < len(p.assumptions) && p.err == nil; id++ {
		if p.assumptions[id]&raced != 0 {
			p.assumptions[id] = 0
			p.expandState(id, -1)
		}
		if id%pollInterval == 0 {
			p.checkResources()
		}
	}
	return raced != 0
}
