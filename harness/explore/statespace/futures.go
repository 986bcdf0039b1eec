package statespace

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// futureAccesses summarises the known states that can follow a threadState. It grows as the
// search discovers more of them.
type futureAccesses struct {
	// future has the accesses that the thread, and the threads that it spawns, may still perform.
	future accessSet
	// earlyReads has the locations of the loads beyond the window that could be performed now.
	earlyReads bitSet
	// newLoads has the locations of the loads that the incoming edge adds to the window, unless they
	// follow the earlier branches. isFenced is set if all later loads follow those branches.
	newLoads     bitSet
	isFenced     bool
	predecessors []futureEdge
}

type futureEdge struct {
	source   *threadState
	isFenced bool
}

// recordNewLoads updates s.newLoads and s.isFenced after s has entered a segment.
func (a *automaton) recordNewLoads(s *threadState) {
	if s.isFenced {
		return
	}
	fencedNode, hasFence := a.table.FindLoadFence(s.segment)
	if s.isFenced = hasFence; fencedNode == s.segment.FirstNode && hasFence {
		return
	}
	v := a.inspectState(s).computeClosures()
	for position, pending := range s.window {
		entry, index := &v.entries[position], int32(pending.index)
		if entry.Kind == models.Load && index >= s.segment.FirstNode && index < fencedNode && !v.hasStoreAfterBranch(entry.ppoClosure) {
			s.newLoads.addElement(int(entry.Loc))
		}
	}
	s.isFenced = hasFence || v.hasStoreAfterBranch(v.collectSet(a.table.GetLoadPredecessors(s.segment)))
}

// hasStoreAfterBranch reports whether one of positions is a certain store of the current segment. An
// earlier store can be performed before the branch that starts the segment, and so can its successors.
func (v *view) hasStoreAfterBranch(positions bitSet) bool {
	s := v.state
	for position := range positions.iterateElements() {
		if pending := s.window[position]; int32(pending.index) >= s.segment.FirstNode && pending.status == certain && v.entries[position].Kind == models.Store {
			return true
		}
	}
	return false
}

// linkState adds the new state s to the future of source, which may be nil.
func (a *automaton) linkState(source, s *threadState) {
	s.future = a.inspectState(s).listAccesses(nil)
	if source == nil {
		return
	}
	if source.earlyReads.addSet(&s.newLoads) {
		a.propagateFuture(source)
	}
	a.addFutureEdge(source, s, s.isFenced)
	for _, root := range s.spawns {
		a.addSpawnEdges(source, root)
	}
}

func (a *automaton) addSpawnEdges(source *threadState, segment *symexec.Segment) {
	root := a.getRoot(segment)
	a.addFutureEdge(source, root, true)
	for _, spawned := range root.spawns {
		a.addSpawnEdges(source, spawned)
	}
}

// listAccesses returns the accesses of the pending nodes at positions, or of all if that is nil.
func (v *view) listAccesses(positions *bitSet) (accesses accessSet) {
	for position := range v.entries {
		switch entry := &v.entries[position]; {
		case positions != nil && !positions.hasElement(position) || v.state.window[position].status == assumedToFail:
		case entry.Kind == models.Load:
			accesses.reads.addElement(int(entry.Loc))
		default:
			accesses.writes.addElement(int(entry.Loc))
		}
	}
	return accesses
}

func (a *automaton) addFutureEdge(source, target *threadState, isFenced bool) {
	edge := futureEdge{source, isFenced}
	target.predecessors = append(target.predecessors, edge)
	if edge.extendSource(target) {
		a.propagateFuture(source)
	}
}

// extendSource adds the future of target to that of the edge's source, and reports whether it grew.
func (e futureEdge) extendSource(target *threadState) bool {
	hasGrown := e.source.future.addAccesses(&target.future)
	return !e.isFenced && e.source.earlyReads.addSet(&target.earlyReads) || hasGrown
}

func (a *automaton) propagateFuture(grown *threadState) {
	a.futureVersion++
	for worklist := []*threadState{grown}; len(worklist) > 0; {
		s := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		for _, edge := range s.predecessors {
			if edge.extendSource(s) {
				worklist = append(worklist, edge.source)
			}
		}
	}
}
