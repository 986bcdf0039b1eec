package statespace

import (
	"slices"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// threadState is a path in a thread's execution tree, with the nodes that are not yet performed.
// It is immutable, except for the memoised fields.
type threadState struct {
	segment *symexec.Segment
	window  []pendingNode // in program order
	results *nodeResult
	// history has the latest stores of other threads, for the loads that may be performed early.
	// clock counts all stores that it has had, so its first element has the time clock-len(history).
	history []overwrite
	clock   int32
	// depth is the number of ancestors of segment. mergeDepth is that of the last segment at whose
	// end other paths may have merged into this one. None may merge up to unmergedDepth: see continueSpin.
	depth, mergeDepth, unmergedDepth int32
	// isRedundant is set if other states have all the outcomes of this one.
	isRedundant bool

	incomingEdge
	futureAccesses

	transitions    []transition
	goalEvents     []goalEvent
	representative *threadState
	// These are set only in a representative.
	id   uint32
	plan *plan
}

// incomingEdge describes the action that has led to a threadState.
type incomingEdge struct {
	spawns []*symexec.Segment
	// newWrites has the locations of the stores that the action has added to the window.
	newWrites bitSet
	// isOptional is set for an action that a fair execution need not take, such as a spurious failure.
	isOptional bool
	// storesValue is set if the action wrote storedValue to memory.
	storesValue bool
	storedValue valueID
}

// pendingNode is an access that is not yet performed.
type pendingNode struct {
	index  int16 // within the thread
	status storeStatus
	// isPinned is set if no other thread may overwrite the node's source before the node is
	// performed. The source of an atomic's store is that of its load.
	isPinned bool
	// mayBeEarly is set for a new load that has yet to choose between the history and the future.
	mayBeEarly bool
}

// storeStatus says whether a conditional store takes place.
type storeStatus uint8

const (
	certain storeStatus = iota // also of the other nodes
	undecided
	assumedToSucceed
	assumedToFail
)

// nodeResult is an element of a list, newest first, of what a thread's nodes have done.
type nodeResult struct {
	previous *nodeResult
	// bits is the value of a load, or 1 if a conditional store succeeds.
	bits       uint64
	node, time int32
	// hasValue is false for the performance of a store, of which only the time matters.
	hasValue, isSpuriousFailure bool
}

// actionKind is the type of an action.
type actionKind uint8

const (
	performNode  actionKind = iota
	performEarly            // a load, at a time in the history
	postponeLoad            // a load that is not performed early
	assumeResult            // of a conditional store
	chooseResult            // of an EndChoice
	observeStore            // of another thread
	resumeSpin              // after an EndSpin
)

// action labels a transition of one thread. It refers to no node index, so it has the same
// meaning in all states that have one representative.
type action struct {
	kind     actionKind
	position uint8       // in the window
	status   storeStatus // the result to assume for the conditional store at or after position
	value    valueID     // loaded or overwritten
	// argument is the choice, the location of an observed store, or the time of an early load
	// as an index into the history.
	argument int32
}

type transition struct {
	action action
	target *threadState // nil if the action is impossible
}

// applyAction returns the state after act, or nil if act is impossible or an error occurs.
func (a *automaton) applyAction(source *threadState, act action) *threadState {
	for i := range source.transitions {
		if source.transitions[i].action == act {
			return source.transitions[i].target
		}
	}
	if a.stateCount++; a.stateCount > maxThreadStates {
		a.recordInconclusive("the threads have too many states")
	}
	s := &threadState{
		segment: source.segment, window: slices.Clone(source.window), results: source.results, history: source.history,
		clock: source.clock, depth: source.depth, mergeDepth: source.mergeDepth, unmergedDepth: source.unmergedDepth,
	}
	if a.err != nil || !a.modifyState(s, act) || !a.settleState(s) {
		s = nil
	} else {
		a.linkState(source, s)
		if len(s.history) > 0 {
			s.earlyReads.addSet(&source.earlyReads) // a history that omits a store makes loads too early, until the next pass
		}
	}
	source.transitions = append(source.transitions, transition{act, s})
	return s
}

func (a *automaton) modifyState(s *threadState, act action) (isPossible bool) {
	switch act.kind {
	case performNode, performEarly:
		return a.performPending(s, act)
	case postponeLoad:
		s.window[act.position].mayBeEarly = false
	case assumeResult:
		s.window[act.position].status, s.isOptional = act.status, true
	case chooseResult:
		s.isOptional = act.argument != 0
		a.enterSegment(s, a.getChild(s.segment, uint64(act.argument)))
	case observeStore:
		a.appendHistory(s, act.argument, act.value)
	case resumeSpin:
		a.continueSpin(s)
	}
	return true
}

// enterSegment appends the accesses of segment to the window of s. segment is nil after an error.
func (a *automaton) enterSegment(s *threadState, segment *symexec.Segment) {
	if segment == nil {
		return
	}
	if a.checkSegment(segment); len(s.window)+len(segment.Nodes) > bitSetSize {
		a.recordInconclusive("a thread has too many pending accesses")
	}
	if s.segment = segment; a.err != nil {
		return
	}
	for i := range segment.Nodes {
		node := &segment.Nodes[i]
		pending := pendingNode{index: int16(segment.FirstNode) + int16(i), mayBeEarly: node.Kind == models.Load && len(s.history) > 0}
		if node.Conditional {
			pending.status = undecided
		}
		if node.Kind == models.Store {
			s.newWrites.addElement(int(node.Loc))
			if node.Atomic || node.Mode >= models.Opaque { // nearly always true, and cheaper to assume than to find out
				a.racyLocations.addElement(int(node.Loc))
			}
		}
		if node.Kind != models.Fence {
			s.window = append(s.window, pending)
		}
	}
	s.spawns = append(s.spawns, segment.Spawns...)
	if s.depth++; s.isMergePoint() {
		s.mergeDepth = s.depth
	}
	a.recordNewLoads(s)
}

// isMergePoint reports whether s can represent the states of other paths.
func (s *threadState) isMergePoint() bool {
	return s.segment.State != nil && (s.depth > s.unmergedDepth || s.segment.End.Kind == symexec.EndDone)
}

// settleState decides every conditional store and branch whose operands are known. It returns
// false if that refutes an assumption.
func (a *automaton) settleState(s *threadState) bool {
	for a.err == nil {
		v := a.inspectState(s)
		if isChanged, isPossible := v.decideStore(); !isPossible {
			return false
		} else if isChanged {
			continue
		}
		switch end := &s.segment.End; {
		case end.Kind == symexec.EndBranch && v.evaluateExpr(end.Expr).isKnown:
			a.enterSegment(s, a.getChild(s.segment, v.evaluateExpr(end.Expr).bits))
		case end.Kind == symexec.EndSpin && !a.mayBlockAtSpin(s):
			a.continueSpin(s)
		default:
			v.trimHistory()
			s.isRedundant = s.isStutterEquivalent()
			return true
		}
	}
	return false
}

// mayBlockAtSpin reports whether the iteration that ends s.segment is effect-free on every path that s represents.
func (a *automaton) mayBlockAtSpin(s *threadState) bool {
	for _, store := range s.segment.End.Iteration.SilentStores {
		segment := s.segment.FindSegmentOfNode(store.Later)
		if !a.trees.AssumeSingleWriter(segment.Nodes[store.Later-segment.FirstNode].Loc) {
			return false
		}
	}
	return s.mergeDepth < s.findIterationDepth()
}

// findIterationDepth returns the depth of the first segment on which it depends that the iteration
// that ends s.segment is effect-free.
func (s *threadState) findIterationDepth() int32 {
	iteration := &s.segment.End.Iteration
	firstDepth := iteration.FirstDepth
	for _, store := range iteration.SilentStores {
		depth := s.depth
		for segment := s.segment; store.Earlier < segment.FirstNode; segment = segment.Parent {
			depth--
		}
		firstDepth = min(firstDepth, depth)
	}
	return firstDepth
}

// continueSpin runs another iteration after an effect-free one. It usually merges into that one,
// which closes a cycle. An iteration that allocates does not. So no path may merge into the new
// iteration, which can then block the thread.
func (a *automaton) continueSpin(s *threadState) {
	const spinCheckCount = 2 // the new iteration may have a spin check, and has an EndSpin
	s.unmergedDepth = 2*s.depth - s.findIterationDepth() + spinCheckCount
	a.enterSegment(s, a.getChild(s.segment, symexec.ContinueSpin))
}

// isStutterEquivalent reports whether the thread's path is redundant, or blocks the thread in a
// way that is no deadlock.
func (s *threadState) isStutterEquivalent() bool {
	end := &s.segment.End
	if !s.segment.IsBlocked() {
		return end.Kind == symexec.EndRedundant
	}
	for r := s.results; r != nil; r = r.previous {
		if r.isSpuriousFailure && r.node >= end.Iteration.FirstNode {
			return true
		}
	}
	return end.Iteration.HasUnfairChoice || end.Wait != nil && end.Wait.IsProvisional
}

func (s *threadState) addResult(r nodeResult) {
	r.previous = s.results
	s.results = &r
}

// findValue returns the result of a load that is performed or a conditional store that is decided, or nil.
func (s *threadState) findValue(node int32) *nodeResult {
	r := s.results
	for r != nil && (r.node != node || !r.hasValue) {
		r = r.previous
	}
	return r
}

// findPosition returns the position of node in the window, if it is pending.
func (s *threadState) findPosition(node int32) (position int, isPending bool) {
	return slices.BinarySearchFunc(s.window, node, func(p pendingNode, node int32) int { return int(p.index) - int(node) })
}
