// Package statespace finds the final states of a program on a multicopy-atomic model, by a search
// over explicit states. Unlike the graph search, it merges equivalent states and detects cycles.
//
// A consistent execution has a total order that extends the model's global order, in which each
// load reads memory or a pending store of its own thread. So a state is the value of each
// location, and for each thread a position in its execution tree with a window of accesses
// that are not yet performed. The ppo decides which of them may be performed next.
//
// The search reaches the outcome of every consistent execution. Its caller confirms each outcome
// by building the execution graph of one [Trace]. docs/reductions.md has the arguments.
package statespace

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Visitor receives the final states of a search.
type Visitor interface {
	// StartPass is called before each pass, with the ppo of its trees. Only the last pass is complete.
	StartPass(table *ppo.Table)
	// IdentifyOutcome returns a key that is equal for the final states that have the same outcome.
	IdentifyOutcome(state *FinalState) (key string, err error)
	// VisitTrace reports whether trace is that of an execution, and whether to continue. If it
	// makes the tree cache stale, the search restarts.
	VisitTrace(trace *Trace) (isConfirmed, shouldContinue bool)
}

// Search is the state search of one program under one memory model.
type Search struct {
	Trees    *symexec.TreeCache // in the mode symexec.TrackStates
	Axioms   *models.Axioms     // accepted by SupportsModel
	Barriers ppo.Barriers
	Visitor  Visitor
	// Poll is called regularly. An error from it ends the search.
	Poll func() error
}

// SupportsModel reports whether the global order, coherence and atomicity are all of axioms.
func SupportsModel(axioms *models.Axioms) bool {
	return axioms.MultiCopyAtomic && !axioms.IsLanguage && axioms.GlobalRelations == models.RFE|models.CO|models.FR &&
		axioms.Propagation == nil && axioms.NewExtraChecker == nil
}

const (
	// maxPassBytes bounds the states and edges of a pass, so that the process stays under 1 GiB.
	maxPassBytes = 400 << 20
	// maxTracesPerOutcome bounds the attempts to confirm one outcome.
	maxTracesPerOutcome = 256
	// pollInterval is measured in global states. A new thread state takes as long as threadStateCost of them.
	pollInterval    = 1024
	threadStateCost = 64
)

var (
	errRepeatPass = errors.New("the pass is incomplete")
	errStopped    = errors.New("the visitor stopped the search")
)

// Run performs the search. A non-nil error means that some outcomes may not have been visited: it is
// the cause of ctx, an error of Poll, symexec.ErrUnrollBound or an *InconclusiveError.
func (s *Search) Run(ctx context.Context) error {
	defer s.Trees.KeepRunsSuspended()()
	defer s.Trees.AllowGuesses()()
	var threads *automaton
	table := ppo.New(s.Axioms, s.Barriers)
	slots, racyLocations := map[program.ThreadID]int{}, &bitSet{}
	for passID := 1; ctx.Err() == nil; passID++ {
		if threads == nil || s.Trees.IsStale() {
			s.Trees.Rebuild()
			table.ReindexSegments(s.Trees)
			threads = newAutomaton(ctx, s.Trees, s.Axioms, table, racyLocations)
		}
		s.Visitor.StartPass(threads.table)
		p := &pass{
			automaton: threads, visitor: s.Visitor, poll: s.Poll, id: passID, slots: slots,
			passStaleValues: slices.Clone(threads.staleValues), outcomes: map[string]int{},
		}
		err := p.searchStates()
		switch s.Trees.ShareGuessedCells(); {
		case s.Trees.IsStale() || errors.Is(err, errRepeatPass):
			threads.err = nil
		case errors.Is(err, errStopped):
			return nil
		case err == nil && threads.hasTruncatedLoop:
			return symexec.ErrUnrollBound
		default:
			return err
		}
	}
	return context.Cause(ctx)
}

// pass is one traversal of the global states.
type pass struct {
	*automaton
	visitor Visitor
	poll    func() error
	id      int
	// slots has the index of each thread in a state vector.
	slots map[program.ThreadID]int
	raceTracker
	// guessStateCount is the number of thread states when the trees were found to have guessCount guesses.
	guessCount, guessStateCount int
	// passStaleValues is staleValues at the start of the pass.
	passStaleValues staleValues

	// A vector of states is the number of a vector of memories, then a threadState.id for each
	// slot. A vector of memories is a valueID for each location.
	states, memories *vectorTable
	parents          []int32
	// The states to expand. Those after optional actions wait, so the first traces are the simplest.
	fairStack, optionalStack []int32
	// reducedStates has the states of which only one thread's step was explored.
	reducedStates []reducedState
	liveness      livenessGraph
	// outcomes has the number of unconfirmed traces of each outcome, or isConfirmed.
	outcomes map[string]int

	stepper
}

type reducedState struct{ id, slot int32 }

const (
	isConfirmed = -1
	// uninitializedKey stands for every execution that reads uninitialised memory.
	uninitializedKey = ""
)

func (p *pass) searchStates() error {
	p.initialRacyLocations, p.checkedRacyLocations = *p.racyLocations, *p.racyLocations
	p.addInitialState()
	for isComplete := false; p.err == nil && !isComplete; {
		p.expandStacks()
		version := p.futureVersion
		if p.expandRacedStates() {
			continue
		}
		p.recheckReducedStates()
		if p.expandStacks(); version == p.futureVersion && p.err == nil {
			p.verifyRaces()
			isComplete = *p.racyLocations == p.checkedRacyLocations
		}
	}
	switch {
	case p.err != nil || p.trees.CountGuesses() > 0:
		return p.err
	case !slices.Equal(p.staleValues, p.passStaleValues) || slices.ContainsFunc(p.representatives[1:], p.hasNewEarlyRead):
		return errRepeatPass
	case p.liveness.hasFairLivelock():
		// The other threads never run during a cycle of fused branches, so they cannot reveal a race with it.
		if p.racyLocations.addSet(&bitSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}) {
			return errRepeatPass
		}
		return &InconclusiveError{"a thread may spin forever"}
	case slices.ContainsFunc(slices.Collect(maps.Values(p.outcomes)), func(count int) bool { return count != isConfirmed }):
		return &InconclusiveError{"an outcome has no confirmed execution"}
	}
	return p.trees.CheckTiers(p.ctx)
}

func (p *pass) addInitialState() {
	for _, root := range p.trees.Roots {
		p.assignSlot(root)
	}
	p.states, p.memories = newVectorTable(4+4*len(p.slots)), newVectorTable(2*len(p.trees.Locations))
	p.threads, p.memory = make([]*threadState, len(p.slots)), make([]byte, p.memories.vectorLength)
	p.plans, p.memoryID, p.source = make([]*plan, len(p.slots)), -1, -1
	p.startThreads(p.trees.Roots)
	if p.err == nil {
		p.addSuccessor(false)
	}
}

// assignSlot gives a slot to the thread of root, and to those that root spawns.
func (p *pass) assignSlot(root *symexec.Segment) {
	if _, found := p.slots[root.Thread.ID]; !found {
		p.slots[root.Thread.ID] = len(p.slots)
	}
	for _, spawned := range root.Spawns {
		p.assignSlot(spawned)
	}
}

func (p *pass) expandStacks() {
	for cost := 0; p.err == nil; {
		stack := &p.fairStack
		if len(*stack) == 0 {
			stack = &p.optionalStack
		}
		if len(*stack) == 0 {
			return
		}
		id := (*stack)[len(*stack)-1]
		*stack = (*stack)[:len(*stack)-1]
		threadStateCount := p.stateCount
		p.expandState(id, -1)
		for cost += 1 + threadStateCost*(p.stateCount-threadStateCount); cost >= pollInterval; cost -= pollInterval {
			p.checkResources()
		}
	}
}

func (p *pass) checkResources() {
	// After a guess, the pass only looks for more of them, while that is likely to succeed.
	if count := p.trees.CountGuesses(); count > p.guessCount {
		p.guessCount, p.guessStateCount = count, p.stateCount
	} else if count > 0 && p.stateCount > 3*p.guessStateCount {
		p.recordError(errStaleTrees)
	}
	if p.recordError(p.poll()); p.ctx.Err() != nil {
		p.recordError(context.Cause(p.ctx))
	}
	if p.states.getByteCount()+p.memories.getByteCount()+12*cap(p.parents)+8*cap(p.reducedStates)+p.liveness.getByteCount() > maxPassBytes {
		p.recordInconclusive("the program has too many states")
	}
}

// recheckReducedStates expands the states whose only step has turned out to conflict with a future access.
func (p *pass) recheckReducedStates() {
	reduced := p.reducedStates
	p.reducedStates = nil
	for i, state := range reduced {
		if p.err != nil {
			return
		}
		p.expandState(state.id, int(state.slot))
		if (i+1)%pollInterval == 0 {
			p.checkResources()
		}
	}
}

// hasNewEarlyRead reports whether the pass has omitted a store from the history of s.
func (p *pass) hasNewEarlyRead(s *threadState) bool {
	if !p.needsSpeculation(s) {
		return false
	}
	for loc := range s.earlyReads.iterateElements() {
		if s.plan.passID == p.id && s.plan.passWrites.hasElement(loc) && !s.plan.passEarlyReads.hasElement(loc) {
			return true
		}
	}
	return false
}

// loadState copies the state id into the stepper.
func (p *pass) loadState(id int32) {
	p.source, p.memoryID = id, int32(binary.LittleEndian.Uint32(p.states.getVector(id)))
	copy(p.memory, p.memories.getVector(p.memoryID))
	p.loadThreads(id)
}

func (p *pass) loadThreads(id int32) {
	vector := p.states.getVector(id)
	for slot := range p.threads {
		s := p.representatives[binary.LittleEndian.Uint32(vector[4+4*slot:])]
		if p.threads[slot], p.plans[slot] = s, nil; s != nil {
			p.plans[slot] = p.activatePlan(s)
		}
	}
}

// activatePlan returns the plan of the representative s, without the results of earlier passes.
func (p *pass) activatePlan(s *threadState) *plan {
	plan := s.plan
	if plan.passID != p.id {
		plan.passID, plan.passEarlyReads, plan.passWrites, plan.recent, plan.transfers = p.id, bitSet{}, bitSet{}, recentAccesses{}, plan.transfers[:0]
		if p.needsSpeculation(s) {
			plan.passEarlyReads = s.earlyReads
		}
	}
	return plan
}

// addSuccessor adds the state in the stepper as a successor of p.source.
func (p *pass) addSuccessor(isOptional bool) {
	memoryID := p.memoryID
	if memoryID < 0 {
		memoryID, _ = p.memories.internVector(p.memory)
	}
	p.vector = binary.LittleEndian.AppendUint32(p.vector[:0], uint32(memoryID))
	for _, s := range p.threads {
		var id uint32
		if s != nil {
			id = p.getRepresentative(s).id
		}
		p.vector = binary.LittleEndian.AppendUint32(p.vector, id)
	}
	if p.replay != nil {
		p.replay.matchStep(p.vector, p.actions)
		return
	}
	id, isNew := p.states.internVector(p.vector)
	if isNew {
		p.parents, p.assumptions = append(p.parents, p.source), append(p.assumptions, 0)
		p.liveness.addState()
		if isOptional {
			p.optionalStack = append(p.optionalStack, id)
		} else {
			p.fairStack = append(p.fairStack, id)
		}
	}
	if !isOptional && p.source >= 0 {
		p.hasFairStep = p.hasFairStep || id != p.source
		p.liveness.addEdge(p.source, id)
	}
}

// visitOutcome confirms the outcome key by the trace to p.source and then through actions, unless it is confirmed.
func (p *pass) visitOutcome(key string, actions []threadAction) {
	if count := p.outcomes[key]; count == isConfirmed || count >= maxTracesPerOutcome || p.err != nil || p.trees.CountGuesses() > 0 {
		return
	}
	p.outcomes[key]++
	trace := p.buildTrace(p.source, actions)
	if trace == nil || p.trees.CountGuesses() > 0 {
		return
	}
	trace.IsPrefix = key == uninitializedKey
	confirmed, shouldContinue := p.visitor.VisitTrace(trace)
	if confirmed {
		p.outcomes[key] = isConfirmed
	}
	if !shouldContinue {
		p.recordError(errStopped)
	}
}
