package statespace

import (
	"slices"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// plan has what the search needs to list the steps of a thread, computed once for each representative.
type plan struct {
	pending accessSet
	// accesses has a goal for each pending access, and flush one for all of them.
	accesses []accessGoal
	flush    *goal
	// branch is the goal that resolves the thread's branch, or nil. It performs at most branchAccesses.
	branch         *goal
	branchAccesses accessSet
	// isFusible is set if that step has one result for each state of memory, and no decision precedes it.
	isFusible       bool
	branchLocations bitSet // of branchAccesses
	// guesses has the results that must be assumed for an access to pass a compare-and-swap.
	guesses []action
	// pins has the locations to which other threads may not store.
	pins []pin
	// polls has the values that a blocked thread needs memory to keep.
	polls []locationValue

	// earlyLoad is the position of a load that may be early, or -1.
	earlyLoad         int
	earlyLoc          int32
	earlyLoadReads    []earlyRead
	earlyStatuses     []storeStatus
	isEarlyLoadAtomic bool

	// isSpeculative is set if a later load need not follow the branch. recordsHistory is set if
	// it need not follow any pending node either.
	isSpeculative, recordsHistory bool
	// frontierGoals has the sets of nodes that such a load could follow, and frontierGuesses their guesses.
	frontierGoals   []*goal
	frontierGuesses []action
	hasFrontier     bool // they are computed on first use
	// passEarlyReads is threadState.earlyReads at the first use of the state in the pass passID. That
	// pass is incomplete if earlyReads has since gained a location that is in passWrites.
	passID                     int
	passEarlyReads, passWrites bitSet
	// recent is the union over the steps of that pass that lead here, and transfers has those that lead on.
	recent    recentAccesses
	transfers []recentTransfer
}

// goal is a set of pending nodes, which one step performs together with their prerequisites.
type goal struct{ nodes []int32 }

type accessGoal struct {
	goal
	loc     int32
	isWrite bool
}

type pin struct {
	loc           int32
	isReservation bool
}

func (v *view) newGoal(positions bitSet) *goal {
	g := &goal{}
	for position := range positions.iterateElements() {
		g.nodes = append(g.nodes, int32(v.state.window[position].index))
	}
	return g
}

func (v *view) buildPlan() *plan {
	s := v.state
	p := &plan{pending: v.listAccesses(nil), flush: &goal{}, earlyLoad: s.findEarlyLoad()}
	for position, pending := range s.window {
		entry := &v.entries[position]
		p.flush.nodes = append(p.flush.nodes, int32(pending.index))
		// The goal of an atomic's load stands for a store that is indivisible or may still fail.
		if entry.Kind == models.Load || (pending.status == certain || pending.status == assumedToSucceed) && !entry.order.IsIndivisible {
			isWrite := entry.Kind == models.Store || entry.Atomic
			p.accesses = append(p.accesses, accessGoal{goal{[]int32{int32(pending.index)}}, entry.Loc, isWrite})
		}
		if pending.isPinned && v.findSource(position) < 0 {
			p.pins = append(p.pins, pin{entry.Loc, entry.Kind == models.Store})
		}
		p.guesses = appendGuesses(p.guesses, v.listUndecidedBlockers(position))
	}
	if p.earlyLoad >= 0 {
		p.earlyLoc, p.earlyLoadReads, p.earlyStatuses = v.entries[p.earlyLoad].Loc, v.listEarlyReads(p.earlyLoad), v.listStatuses(p.earlyLoad)
		p.isEarlyLoadAtomic = v.entries[p.earlyLoad].Atomic
	}
	if s.segment.End.Kind == symexec.EndBranch {
		v.planBranch(p)
	}
	p.polls = v.listPolls()
	return p
}

func (v *view) planBranch(p *plan) {
	loads := v.evaluateExpr(v.state.segment.End.Expr).loads
	prerequisites := v.collectPrerequisites(loads)
	p.branch, p.branchAccesses = v.newGoal(loads), v.listAccesses(&prerequisites)
	p.isFusible = p.earlyLoad < 0
	for position := range prerequisites.iterateElements() {
		if v.entries[position].Atomic { // its store, and the predecessors of that store, may become prerequisites
			p.branchAccesses, p.isFusible = p.pending, false
		}
	}
	p.branchLocations = p.branchAccesses.reads
	p.branchLocations.addSet(&p.branchAccesses.writes)
	predecessors := v.collectSet(v.table.GetLoadPredecessors(v.state.segment))
	if p.isSpeculative = !predecessors.containsSet(&loads); !p.isSpeculative {
		return
	}
	p.recordsHistory = !v.hasCertainNode(predecessors)
}

// planFrontier sets p.frontierGoals and p.frontierGuesses.
func (v *view) planFrontier(p *plan) {
	p.hasFrontier = true
	loads := v.evaluateExpr(v.state.segment.End.Expr).loads
	var sets []bitSet
	v.visitFrontier(nil, func(set ppo.FrontierSet) {
		if positions := v.collectSet(set.Nodes); !set.PrecedesOnlyStores && !slices.Contains(sets, positions) {
			sets = append(sets, positions)
		}
	})
	for position := range v.entries { // a live value can depend on any load
		if v.entries[position].Kind == models.Load || v.entries[position].Atomic {
			sets = append(sets, v.entries[position].ppoClosure)
		}
	}
	for i, positions := range sets {
		if positions != (bitSet{}) && !positions.containsSet(&loads) && !slices.Contains(sets[:i], positions) {
			p.frontierGoals = append(p.frontierGoals, v.newGoal(positions))
			p.frontierGuesses = appendGuesses(p.frontierGuesses, v.selectUndecided(positions, positions))
		}
	}
}

// listUndecidedBlockers returns the undecided stores that the node at position follows or could
// read, although it need not follow their comparison.
func (v *view) listUndecidedBlockers(position int) bitSet {
	entry := &v.entries[position]
	predecessors, _ := v.collectClosures(entry.order.Predecessors)
	candidates := predecessors
	if source := v.findSource(position); entry.Kind == models.Load && source >= 0 {
		candidates.addElement(source)
	}
	return v.selectUndecided(candidates, predecessors)
}

// selectUndecided returns the undecided stores among candidates whose comparison needs a load that is not in performed.
func (v *view) selectUndecided(candidates, performed bitSet) (stores bitSet) {
	for position := range candidates.iterateElements() {
		if v.state.window[position].status == undecided && !performed.containsSet(new(v.evaluateComparison(position).loads)) {
			stores.addElement(position)
		}
	}
	return stores
}

func appendGuesses(guesses []action, stores bitSet) []action {
	for position := range stores.iterateElements() {
		for _, status := range conditionalStatuses {
			if guess := (action{kind: assumeResult, position: uint8(position), status: status}); !slices.Contains(guesses, guess) {
				guesses = append(guesses, guess)
			}
		}
	}
	return guesses
}

var (
	conditionalStatuses   = []storeStatus{assumedToSucceed, assumedToFail}
	unconditionalStatuses = []storeStatus{certain}
)

// listStatuses returns the values of action.status with which the node at position can be performed.
func (v *view) listStatuses(position int) []storeStatus {
	if store := v.findPairedStore(position); store >= 0 && v.state.window[store].status == undecided {
		return conditionalStatuses
	}
	return unconditionalStatuses
}

// listPolls returns what the last iteration of a blocked thread has loaded from other iterations' or
// threads' stores. It omits the locations that the thread has yet to store to.
func (v *view) listPolls() (polls []locationValue) {
	s := v.state
	if !s.segment.IsBlocked() {
		return nil
	}
	pending := v.listAccesses(nil)
	var storedLocs []int32
	for node := s.segment.End.Iteration.FirstNode; node < s.segment.CountNodes(); node++ {
		segment := s.segment.FindSegmentOfNode(node)
		n, result := &segment.Nodes[node-segment.FirstNode], s.findValue(node)
		switch {
		case n.Kind == models.Store && (!n.Conditional || result == nil || result.bits != 0):
			storedLocs = append(storedLocs, n.Loc)
		case n.Kind == models.Load && result != nil && !pending.writes.hasElement(int(n.Loc)) && !slices.Contains(storedLocs, n.Loc):
			polls = append(polls, locationValue{n.Loc, result.bits})
		}
	}
	return polls
}

// goalEvent is the next access that a state performs for a goal.
type goalEvent struct {
	goal *goal
	// statuses is empty if the goal is reached.
	statuses    []storeStatus
	node        int32
	loc         int32
	position    uint8
	isLoad      bool
	isWrite     bool // also set for the load of an atomic
	isInGoal    bool
	laterWrites bitSet // the locations of the later stores in the window, if isWrite
	// isForwarded is set for a load that reads forwardedValue from a pending store.
	isForwarded    bool
	forwardedValue valueID
}

// findNextEvent returns the first prerequisite of g that is pending in s.
func (a *automaton) findNextEvent(s *threadState, g *goal) *goalEvent {
	for i := range s.goalEvents {
		if s.goalEvents[i].goal == g {
			return &s.goalEvents[i]
		}
	}
	var positions bitSet
	for _, node := range g.nodes {
		if position, isPending := s.findPosition(node); isPending {
			positions.addElement(position)
		}
	}
	event := goalEvent{goal: g}
	if positions != (bitSet{}) {
		v := a.inspectState(s).computeClosures()
		for position := range new(v.collectPrerequisites(positions)).iterateElements() {
			v.describeEvent(&event, position)
			event.isInGoal = positions.hasElement(position)
			break
		}
	}
	s.goalEvents = append(s.goalEvents, event)
	return &s.goalEvents[len(s.goalEvents)-1]
}

func (v *view) describeEvent(event *goalEvent, position int) {
	entry := &v.entries[position]
	event.statuses, event.node, event.loc, event.position = v.listStatuses(position), int32(v.state.window[position].index), entry.Loc, uint8(position)
	event.isLoad, event.isWrite = entry.Kind == models.Load, entry.Kind == models.Store || entry.Atomic
	for later := max(position, v.findPairedStore(position)) + 1; event.isWrite && later < len(v.entries); later++ {
		if v.entries[later].Kind == models.Store {
			event.laterWrites.addElement(int(v.entries[later].Loc))
		}
	}
	if source := v.findSource(position); event.isLoad && source >= 0 {
		event.isForwarded, event.forwardedValue = true, v.evaluateStoredValue(source)
	}
}
