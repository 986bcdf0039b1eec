package statespace

import (
	"bytes"
	"slices"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Trace describes one execution, on the paths that its threads really take.
type Trace struct {
	// IsPrefix is set if the trace ends at a read of uninitialised memory. Its threads may then
	// continue, and have loads that are not in Reads.
	IsPrefix     bool
	LastSegments map[program.ThreadID]*symexec.Segment
	// Stores has the stores that take place, in an order that extends co.
	Stores []NodeRef
	Reads  []Read
	// Failures has the conditional stores that fail, and SpuriousFailures those that fail on equal values.
	Failures, SpuriousFailures []NodeRef
}

// NodeRef identifies a node by its index within a thread. The index of the initial store is symexec.None.
type NodeRef struct {
	Thread program.ThreadID
	Index  int32
}

// Read is an rf edge.
type Read struct{ Load, Source NodeRef }

// stepMatcher finds the actions of a step to the state target.
type stepMatcher struct {
	target  []byte
	actions []threadAction
}

func (m *stepMatcher) matchStep(vector []byte, actions []threadAction) {
	if bytes.Equal(vector, m.target) && m.actions == nil {
		m.actions = slices.Clone(actions)
	}
}

// listActions returns the actions from the initial state to the state id.
func (p *pass) listActions(id int32) (actions []threadAction, found bool) {
	saved := p.stepper
	defer func() { p.stepper = saved }()
	p.stepper = stepper{threads: slices.Clone(p.threads), plans: slices.Clone(p.plans), memory: slices.Clone(p.memory)}
	var steps [][]threadAction
	for ; p.parents[id] >= 0; id = p.parents[id] {
		p.replay = &stepMatcher{target: p.states.getVector(id)}
		if p.loadState(p.parents[id]); !p.exploreDecision(false) {
			p.exploreAllThreads()
		}
		for slot, s := range p.threads {
			if p.replay.actions == nil && s != nil && s.plan.branch != nil {
				p.exploreIndependentBranch(slot)
			}
		}
		if p.replay.actions == nil {
			return nil, false
		}
		steps = append(steps, p.replay.actions)
	}
	slices.Reverse(steps)
	return slices.Concat(steps...), true
}

// traceBuilder applies actions to the threads without merging their states.
type traceBuilder struct {
	*pass
	trace      Trace
	threads    []*threadState
	lastStores map[int32]NodeRef
	// storedValues has the value of each store that is performed.
	storedValues map[NodeRef]valueID
	// overwritten has, for each slot and each time of its clock, the store that was overwritten.
	overwritten     [][]NodeRef
	lastOverwritten NodeRef
}

// buildTrace returns the trace to the state id and then through actions, or nil if a thread's
// path has another spin loop than that of its representative.
func (p *pass) buildTrace(id int32, actions []threadAction) *Trace {
	b := &traceBuilder{pass: p, threads: make([]*threadState, len(p.threads)), lastStores: map[int32]NodeRef{}, overwritten: make([][]NodeRef, len(p.threads))}
	b.storedValues = map[NodeRef]valueID{{Index: symexec.None}: 0}
	b.startTracedThreads(p.trees.Roots)
	prefix, found := p.listActions(id)
	if !found {
		return nil
	}
	for _, act := range append(prefix, actions...) {
		if !b.applyTracedAction(act) || p.err != nil {
			return nil
		}
	}
	b.trace.LastSegments = map[program.ThreadID]*symexec.Segment{}
	for _, isPinned := range [...]bool{true, false} {
		for _, s := range b.threads {
			if s != nil && isPinned == slices.ContainsFunc(s.window, func(pending pendingNode) bool { return pending.isPinned }) {
				b.finishThread(s)
			}
		}
	}
	return &b.trace
}

func (b *traceBuilder) startTracedThreads(roots []*symexec.Segment) {
	for _, root := range roots {
		s := b.getRoot(root)
		b.threads[b.slots[root.Thread.ID]] = s
		b.startTracedThreads(s.spawns)
	}
}

func (b *traceBuilder) applyTracedAction(act threadAction) bool {
	s := b.threads[act.slot]
	if s == nil || act.kind <= assumeResult && int(act.position) >= len(s.window) {
		return false
	}
	var storeRef NodeRef
	var loc int32
	switch act.kind {
	case performNode, performEarly:
		v := b.inspectState(s)
		loc, storeRef = v.entries[act.position].Loc, s.getNodeRef(int(act.position))
		if v.entries[act.position].Kind == models.Load {
			source := b.findTracedSource(v, act)
			if value, isPerformed := b.storedValues[source]; isPerformed && value != act.value {
				return false // the trace would confirm another outcome
			}
			b.trace.Reads = append(b.trace.Reads, Read{storeRef, source})
			storeRef.Index++
		}
	case observeStore:
		b.overwritten[act.slot] = append(b.overwritten[act.slot], b.lastOverwritten)
	default:
	}
	if act.target == nil { // the load reads uninitialised memory
		return true
	}
	if s = b.applyAction(s, act.action); s == nil {
		return false
	}
	if s.storesValue {
		b.lastOverwritten, b.storedValues[storeRef] = b.getLastStore(loc), s.storedValue
		b.lastStores[loc], b.trace.Stores = storeRef, append(b.trace.Stores, storeRef)
	}
	for b.startTracedThreads(s.spawns); s.segment.End.Kind == symexec.EndSpin && act.target.segment.End.Kind != symexec.EndSpin; b.startTracedThreads(s.spawns) {
		// s has dropped its history, since it may block where the representative continues.
		spinning := *s
		spinning.history, spinning.transitions = act.target.history, nil
		if s = b.applyAction(&spinning, action{kind: resumeSpin}); s == nil {
			return false
		}
	}
	b.threads[act.slot] = s
	return len(s.window) == len(act.target.window) && len(s.history) == len(act.target.history) && s.segment.End.Kind == act.target.segment.End.Kind
}

func (s *threadState) getNodeRef(position int) NodeRef {
	return NodeRef{s.segment.Thread.ID, int32(s.window[position].index)}
}

func (b *traceBuilder) getLastStore(loc int32) NodeRef {
	if store, found := b.lastStores[loc]; found {
		return store
	}
	return NodeRef{Index: symexec.None}
}

func (b *traceBuilder) findTracedSource(v *view, act threadAction) NodeRef {
	s, loc := v.state, v.entries[act.position].Loc
	if source := v.findSource(int(act.position)); source >= 0 {
		return s.getNodeRef(source)
	}
	if index := s.findOverwrite(loc, int(act.argument)); act.kind == performEarly && index >= 0 {
		return b.overwritten[act.slot][int(s.getBaseTime())+index]
	}
	return b.getLastStore(loc)
}

// finishThread adds the path of s to the trace, with its failed and its pending stores.
func (b *traceBuilder) finishThread(s *threadState) {
	id := s.segment.Thread.ID
	b.trace.LastSegments[id] = s.segment
	for r := s.results; r != nil; r = r.previous {
		segment := s.segment.FindSegmentOfNode(r.node)
		switch isFailure := r.hasValue && r.bits == 0 && segment.Nodes[r.node-segment.FirstNode].Conditional; {
		case r.isSpuriousFailure:
			b.trace.SpuriousFailures = append(b.trace.SpuriousFailures, NodeRef{id, r.node})
		case isFailure:
			b.trace.Failures = append(b.trace.Failures, NodeRef{id, r.node})
		}
	}
	for position, entry := range b.inspectState(s).entries {
		if entry.Kind == models.Store && s.window[position].status == certain {
			b.trace.Stores = append(b.trace.Stores, s.getNodeRef(position))
		}
	}
}
