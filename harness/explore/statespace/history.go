package statespace

import (
	"slices"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// Some models can perform a load before a branch that precedes it is resolved. The search
// guesses no branch. While a thread waits for such a branch, it records the values that other
// threads overwrite. A load that enters the window later can take its place in that history.

const maxHistoryLength = 64

// overwrite is a store of another thread, with the value that it replaced.
type overwrite struct {
	loc   int32 // symexec.None if the thread's own store has superseded it
	value valueID
	// isUnreadable is set if the thread has loaded a later value, and the model has CoRR.
	isUnreadable bool
}

func (s *threadState) getBaseTime() int32 { return s.clock - int32(len(s.history)) }

func (a *automaton) appendHistory(s *threadState, loc int32, value valueID) {
	s.history, s.clock = append(slices.Clip(s.history), overwrite{loc: loc, value: value}), s.clock+1
	if len(s.history) > maxHistoryLength {
		a.recordInconclusive("a load can be performed before too many stores")
	}
}

// findOverwrite returns the index of the first overwrite of loc from firstIndex on, or -1.
func (s *threadState) findOverwrite(loc int32, firstIndex int) int {
	for index := firstIndex; index < len(s.history); index++ {
		if s.history[index].loc == loc {
			return index
		}
	}
	return -1
}

// forgetOverwrites keeps later loads from reading the values of loc that were replaced before time.
func (s *threadState) forgetOverwrites(loc, time int32, isSuperseded bool) {
	s.history = slices.Clone(s.history)
	for index := range time - s.getBaseTime() {
		if entry := &s.history[index]; entry.loc == loc {
			if *entry = (overwrite{loc: loc, isUnreadable: true}); isSuperseded {
				entry.loc = symexec.None
			}
		}
	}
}

// findLatestTime returns the latest time at which a node that isSelected accepts was performed,
// as an index into the history.
func (s *threadState) findLatestTime(isSelected func(node int32) bool) (index int) {
	if len(s.history) == 0 {
		return 0
	}
	for r := s.results; r != nil; r = r.previous {
		if time := int(r.time - s.getBaseTime()); time > index && isSelected(r.node) {
			index = time
		}
	}
	return index
}

func (s *threadState) findLatestTimeIn(nodes ppo.NodeSet) int {
	return s.findLatestTime(nodes.Contains)
}

func (s *threadState) findLatestTimeOf(nodes ppo.Nodes) int {
	return s.findLatestTime(func(node int32) bool { return slices.Contains(nodes, int16(node)) })
}

// findEarlyLoad returns the position of the first load that may be early, or -1.
func (s *threadState) findEarlyLoad() int {
	return slices.IndexFunc(s.window, func(p pendingNode) bool { return p.mayBeEarly })
}

// trimHistory postpones the loads that cannot be early, and drops the part of the history that no load can use.
func (v *view) trimHistory() {
	s := v.state
	if len(s.history) == 0 {
		return
	}
	v.computeClosures()
	for position := s.findEarlyLoad(); position >= 0; position = s.findEarlyLoad() {
		var self bitSet
		if self.addElement(position); v.entries[position].prerequisites == self {
			return
		}
		if v.listUndecidedBlockers(position) != (bitSet{}) {
			v.recordInconclusive("an early load follows an undecided compare-and-swap")
		}
		s.window[position].mayBeEarly = false
	}
	predecessors := v.table.GetLoadPredecessors(s.segment)
	if !s.segment.CanContinue() || v.hasCertainNode(v.collectSet(predecessors)) {
		s.history = nil
	} else {
		s.history = s.history[s.findLatestTimeIn(predecessors):]
	}
}

// hasCertainNode reports whether one of positions will be performed.
func (v *view) hasCertainNode(positions bitSet) bool {
	for position := range positions.iterateElements() {
		if v.state.window[position].status == certain {
			return true
		}
	}
	return false
}

// earlyRead is a way to perform a load early.
type earlyRead struct {
	time int32 // an index into the history
	// value is valid unless the load reads the current value of memory.
	value       valueID
	readsMemory bool
}

// findEarliestTime returns the first index into the history that follows the predecessors of the load at position.
func (v *view) findEarliestTime(position int) int {
	order := v.entries[position].order
	time := v.state.findLatestTimeOf(order.Predecessors)
	if store := v.findLastOwnStore(position); store != nil {
		time = max(time, v.state.findLatestTimeOf(getForwardedPredecessors(order, store)))
	}
	return time
}

// listEarlyReads returns each source that the load at position can read early, with the earliest time for it.
func (v *view) listEarlyReads(position int) (reads []earlyRead) {
	s, entry := v.state, &v.entries[position]
	time := v.findEarliestTime(position)
	if source := v.findSource(position); source >= 0 {
		return []earlyRead{{time: int32(time), value: v.evaluateStoredValue(source)}}
	}
	for time < len(s.history) {
		index := s.findOverwrite(entry.Loc, time)
		if index < 0 {
			return append(reads, earlyRead{time: int32(time), readsMemory: true})
		}
		if !s.history[index].isUnreadable {
			reads = append(reads, earlyRead{time: int32(time), value: s.history[index].value})
		}
		time = index + 1
	}
	return reads
}

// findLastOwnStore returns the order of the thread's last store to the location of the load at
// position, unless it fails. A load that reads a co-later store is later still.
func (v *view) findLastOwnStore(position int) *ppo.Node {
	s := v.state
	for id := v.entries[position].PrevSameLocation; id != models.NoNode; {
		segment := s.segment.FindSegmentOfNode(int32(id))
		index := int32(id) - segment.FirstNode
		node := &segment.Nodes[index]
		if result := s.findValue(int32(id)); node.Kind == models.Store && (!node.Conditional || result != nil && result.bits != 0) {
			return &v.table.GetOrder(segment).Nodes[index]
		}
		id = node.PrevSameLocation
	}
	return nil
}
