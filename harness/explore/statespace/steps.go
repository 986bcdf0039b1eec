package statespace

import (
	"encoding/binary"
	"slices"

	"jmmcheck/harness/explore/symexec"
)

// An access that conflicts with no pending access of another thread can be postponed until a
// successor needs it. So a step of a thread performs a goal, which is its branch or an access
// that conflicts, together with the goal's prerequisites.

// stepper holds the global state that is being expanded. A step modifies it, and then restores it.
type stepper struct {
	source  int32
	threads []*threadState // indexed by slot; nil for a thread that has not started
	plans   []*plan        // those of threads before the step
	memory  []byte
	// memoryID is the number of memory, or -1 if a step has modified it.
	memoryID int32
	// actions has the actions of the step in progress.
	actions []threadAction
	stepScope
	summary     stepSummary
	hasFairStep bool
	// isForced is set while the steps of only one thread are explored.
	isForced bool
	// replay is not nil while the steps are repeated for a trace.
	replay *stepMatcher
	vector []byte
}

// stepScope has what differs between a step and the branches that are fused into it.
type stepScope struct {
	// others has the pending accesses of the threads other than the one that steps, and those of their
	// early loads that conflict at the start of the step. othersEarlyReads has all their early loads.
	others           accessSet
	othersEarlyReads bitSet
	// mayBlock allows the steps that block a thread.
	mayBlock bool
}

type threadAction struct {
	slot int
	action
	source, target *threadState
}

func (p *pass) getValue(loc int32) valueID {
	return valueID(binary.LittleEndian.Uint16(p.memory[2*loc:]))
}

func (p *pass) setValue(loc int32, value valueID) {
	binary.LittleEndian.PutUint16(p.memory[2*loc:], uint16(value))
}

// expandState adds the successors of the state id. exploredSlot is -1, or the thread whose
// branch step was explored as the only one.
func (p *pass) expandState(id int32, exploredSlot int) {
	p.loadState(id)
	p.recordRaces()
	p.isForced = true
	if exploredSlot < 0 && p.isRedundantState() || p.exploreDecision(exploredSlot >= 0) {
		return
	}
	slot := exploredSlot
	if slot < 0 || !p.isBranchIndependent(slot) {
		for slot = 0; slot < len(p.threads) && !p.isBranchIndependent(slot); {
			slot++
		}
	}
	if slot == len(p.threads) {
		p.exploreAllThreads()
		return
	}
	if p.reducedStates = append(p.reducedStates, reducedState{id, int32(slot)}); slot != exploredSlot {
		p.exploreIndependentBranch(slot)
	}
}

// isRedundantState reports whether a blocked thread could continue. It could then block later instead, or not at all.
func (p *pass) isRedundantState() bool {
	return slices.ContainsFunc(p.threads, func(s *threadState) bool { return s != nil && p.isRedundantThread(s) })
}

func (p *pass) isRedundantThread(s *threadState) bool {
	return s.isRedundant || s.segment.IsBlocked() && slices.ContainsFunc(p.getRepresentative(s).plan.polls, func(poll locationValue) bool {
		return p.values[poll.loc][p.getValue(poll.loc)] != poll.bits
	})
}

// exploreDecision explores the options of the first thread that has a decision to make, which
// takes no time. It reports whether there is one.
func (p *pass) exploreDecision(isRecheck bool) bool {
	for slot, s := range p.threads {
		switch {
		case s == nil:
		case s.plan.earlyLoad >= 0:
			p.exploreEarlyLoad(slot, isRecheck)
			return true
		case s.segment.End.Kind == symexec.EndChoice:
			for choice := range s.segment.End.ChoiceCount {
				p.exploreAction(slot, action{kind: chooseResult, argument: int32(choice)}, false)
			}
			return true
		}
	}
	return false
}

func (p *pass) isUninitialized(loc int32, value valueID) bool {
	return value == 0 && p.trees.Locations[loc].IsUninitialized
}

// visitUninitializedRead is called for the load act, which decides the outcome of every execution that contains it.
func (p *pass) visitUninitializedRead(slot int, act action, isOptional bool) {
	if p.replay != nil {
		return
	}
	// The step has no successor in which a race on its fused accesses could show.
	for _, fused := range [...]*accessSet{&p.summary.fused.beforeStore, &p.summary.fused.afterStore} {
		p.racyLocations.addSet(&fused.reads)
		p.racyLocations.addSet(&fused.writes)
	}
	if !isOptional {
		p.hasFairStep = true
		p.liveness.markFinal(p.source)
	}
	p.visitOutcome(uninitializedKey, append(slices.Clone(p.actions), threadAction{slot: slot, action: act}))
}

// isBranchIndependent reports whether the branch step of the thread in slot conflicts with no
// future access of another thread. Every execution can then start with that step.
func (p *pass) isBranchIndependent(slot int) bool {
	if p.threads[slot] == nil || p.threads[slot].plan.branch == nil {
		return false
	}
	if p.mayFuseBranch(p.plans[slot]) {
		return true
	}
	accesses := &p.threads[slot].plan.branchAccesses
	for other, s := range p.threads {
		if other != slot && s != nil && accesses.conflictsWithSet(&s.future) {
			return false
		}
	}
	return true
}

func (p *pass) exploreIndependentBranch(slot int) {
	if p.stepScope = (stepScope{mayBlock: true}); !p.fuseBranch(slot, false) || p.replay != nil {
		p.exploreGoal(slot, p.threads[slot].plan.branch, false)
	}
}

func (p *pass) selectThread(slot int) {
	p.others, p.othersEarlyReads = accessSet{}, bitSet{}
	for other, s := range p.threads {
		if other != slot && s != nil {
			p.others.addAccesses(&s.plan.pending)
			p.othersEarlyReads.addSet(&s.plan.passEarlyReads)
		}
	}
	for i := range p.plans[slot].accesses {
		if access := &p.plans[slot].accesses[i]; access.isWrite && p.conflictsWithEarlyLoad(access.loc) {
			p.others.reads.addElement(int(access.loc))
		}
	}
}

func (p *pass) exploreAllThreads() {
	p.hasFairStep, p.mayBlock, p.isForced = false, false, false
	for slot := range p.threads {
		p.exploreThread(slot)
	}
	// Only stores that nothing waits for, and polls that fail, are left. They commute.
	p.mayBlock = true
	isFinal := true
	for slot, s := range p.threads {
		if s == nil || len(s.window) == 0 || p.hasFairStep && p.replay == nil {
			continue
		}
		isFinal = false
		p.selectThread(slot)
		if s.plan.branch != nil {
			p.exploreGoal(slot, s.plan.branch, false)
		} else {
			p.exploreGoal(slot, s.plan.flush, false)
		}
	}
	if isFinal && !p.hasFairStep && p.replay == nil {
		p.visitFinalState()
	}
}

func (p *pass) exploreThread(slot int) {
	s := p.threads[slot]
	if s == nil || len(s.window) == 0 {
		return
	}
	p.selectThread(slot)
	plan := s.plan
	for i := range plan.accesses {
		access := &plan.accesses[i]
		isBranch := plan.branch != nil && slices.Equal(plan.branch.nodes, access.nodes)
		if !isBranch && p.others.conflictsWithAccess(access.loc, access.isWrite) {
			p.exploreGoal(slot, &access.goal, false)
		}
	}
	if plan.branch != nil {
		p.exploreGoal(slot, plan.branch, false)
	}
	for _, guess := range plan.guesses {
		p.exploreAction(slot, guess, false)
	}
	if plan.isSpeculative {
		plan.passWrites.addSet(&p.others.writes)
	}
	if plan.passEarlyReads.intersectsSet(&p.others.writes) {
		if !plan.hasFrontier {
			p.inspectState(s).computeClosures().planFrontier(plan)
		}
		for _, g := range plan.frontierGoals {
			p.exploreGoal(slot, g, true)
		}
		for _, guess := range plan.frontierGuesses {
			p.exploreAction(slot, guess, false)
		}
	}
}

// exploreAction explores a step that consists of act, which does not store. isFair overrides that act is optional.
func (p *pass) exploreAction(slot int, act action, isFair bool) {
	if target := p.applyAction(p.threads[slot], act); target != nil {
		p.summarizeAction(p.threads[slot], target, nil)
		p.pushAction(slot, act, target)
		p.finishStep(slot, target.isOptional && !isFair)
		p.undoActions(len(p.actions) - 1)
		p.summary = stepSummary{}
	}
}

// exploreGoal performs the next prerequisite of g, and continues until the step ends: at the goal,
// at an access that conflicts, or at a branch.
func (p *pass) exploreGoal(slot int, g *goal, isOptional bool) {
	source := p.threads[slot]
	event := p.findNextEvent(source, g)
	if event.statuses == nil {
		p.finishStep(slot, isOptional)
		return
	}
	hasConflict := p.others.conflictsWithAccess(event.loc, event.isWrite)
	if hasConflict && !event.isInGoal {
		return // the access is a goal itself
	}
	if !hasConflict && event.isWrite && len(p.actions) > 0 && p.conflictsWithEarlyLoad(event.loc) {
		p.endStep(slot, isOptional) // the step has stored a stale value, so the access is a goal from here on
		return
	}
	act := action{kind: performNode, position: event.position}
	if event.isForwarded {
		act.value = event.forwardedValue
	} else if event.isLoad {
		act.value = p.getValue(event.loc)
	}
	for _, act.status = range event.statuses {
		if event.isLoad && p.isUninitialized(event.loc, act.value) {
			p.visitUninitializedRead(slot, act, isOptional)
			return
		}
		target := p.applyAction(source, act)
		if target == nil || (hasConflict || target.storesValue) && p.violatesPin(slot, event, target) || p.isPostponedPoll(source, event, target) {
			continue
		}
		actionCount, memoryID, oldValue, summary := len(p.actions), p.memoryID, p.getValue(event.loc), p.summary
		p.summarizeAction(source, target, event)
		p.pushAction(slot, act, target)
		if target.storesValue {
			p.setValue(event.loc, target.storedValue)
			p.memoryID = -1
		}
		switch isOptional := isOptional || target.isOptional; {
		case target.storesValue && !p.notifyObservers(slot, action{kind: observeStore, value: oldValue, argument: event.loc}):
		case hasConflict || target.segment != source.segment:
			p.finishStep(slot, isOptional)
		default:
			p.exploreGoal(slot, g, isOptional)
		}
		p.setValue(event.loc, oldValue)
		p.undoActions(actionCount)
		p.memoryID, p.summary = memoryID, summary
	}
}

// violatesPin reports whether event overwrites a store that another thread must read, or reserves
// a store that another thread has reserved.
func (p *pass) violatesPin(slot int, event *goalEvent, target *threadState) bool {
	for other, plan := range p.plans {
		if other == slot || plan == nil {
			continue
		}
		for _, pin := range plan.pins {
			if pin.loc == event.loc && (target.storesValue || pin.isReservation && !event.isForwarded && target.isPinned(event.node+1) && event.isWrite) {
				return true
			}
		}
	}
	return false
}

func (s *threadState) isPinned(node int32) bool {
	position, isPending := s.findPosition(node)
	return isPending && s.window[position].isPinned
}

// isPostponedPoll reports whether event is a load that blocks its thread, and can wait. If the thread
// stays blocked, no store follows that load.
func (p *pass) isPostponedPoll(source *threadState, event *goalEvent, target *threadState) bool {
	iteration := &target.segment.End.Iteration
	return !p.mayBlock && target.segment != source.segment && target.segment.IsBlocked() &&
		event.isLoad && event.node >= iteration.FirstNode && !iteration.HasSharedStores && !p.isRedundantThread(target)
}

// notifyObservers adds a store by the thread in writerSlot to the histories of the other threads. It
// returns false after an error.
func (p *pass) notifyObservers(writerSlot int, act action) bool {
	for slot, source := range p.threads {
		// An earlier store of this step may have replaced the representative, which has the plan.
		if plan := p.plans[slot]; slot != writerSlot && plan != nil && plan.needsOverwrite(source, int(act.argument)) {
			target := p.applyAction(source, act)
			if target == nil {
				return false
			}
			p.pushAction(slot, act, target)
		}
	}
	return true
}

func (p *pass) pushAction(slot int, act action, target *threadState) {
	p.threads[slot], p.actions = target, append(p.actions, threadAction{slot, act, p.threads[slot], target})
}

// undoActions reverts all calls of pushAction but the first count.
func (p *pass) undoActions(count int) {
	for _, act := range slices.Backward(p.actions[count:]) {
		p.threads[act.slot] = act.source
	}
	p.actions = p.actions[:count]
}

// finishStep adds the successor in which the thread in slot has taken its step, and any branches that can be fused into it.
func (p *pass) finishStep(slot int, isOptional bool) {
	target := p.threads[slot]
	if !isOptional && p.replay == nil && p.isRedundantThread(target) {
		p.liveness.markRedundant(p.source)
	}
	if len(target.spawns) == 0 {
		if !p.fuseBranch(slot, isOptional) || p.replay != nil {
			p.endStep(slot, isOptional)
		}
		return
	}
	threads := slices.Clone(p.threads)
	if p.startThreads(target.spawns); p.err == nil {
		p.endStep(slot, isOptional)
	}
	copy(p.threads, threads)
}

func (p *pass) endStep(slot int, isOptional bool) {
	p.recordRecentAccesses(slot)
	p.addSuccessor(isOptional)
}

func (p *pass) startThreads(roots []*symexec.Segment) {
	for _, root := range roots {
		if p.assignSlot(root); len(p.slots) > len(p.threads) {
			p.recordError(errRepeatPass)
			return
		}
		s := p.getRoot(root)
		if p.threads[p.slots[root.Thread.ID]] = s; root.Thread.ID.IsSpawned() && p.err == nil && !p.startsWithAcquire(s) {
			p.recordInconclusive("a thread's accesses can precede its start")
		}
		p.startThreads(s.spawns)
	}
}

// startsWithAcquire reports whether a spawned thread first waits for a store that is yet to be
// performed. Otherwise it could read a value that was overwritten before it was spawned.
func (p *pass) startsWithAcquire(s *threadState) bool {
	plan := p.getRepresentative(s).plan
	return len(s.window) == 1 && plan.branch != nil && !plan.isSpeculative && p.getValue(plan.accesses[0].loc) == 0
}
