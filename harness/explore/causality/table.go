package causality

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"jmmcheck/models"
)

// Table holds what the passes of one search have learned about promises. It only grows, so
// repeating the search reaches a fixed point. Its methods are safe for concurrent use, except
// StartPass and NeedsAnotherPass. The zero value is an empty table.
type Table struct {
	// speculations and requested do not change during a pass.
	speculations map[LoadInstance][]Speculation
	// requested has the promises that some cyclic execution needs. Only those get justifications.
	requested map[Promise]bool

	mu                sync.Mutex
	newSpeculations   map[potentialCycle]bool
	newRequests       map[Promise]bool
	justifications    map[Promise][]justification
	justificationKeys map[string]bool
	cycleCount        int
	// acceptedCycles has the signature of each cyclic execution that this pass has accepted.
	acceptedCycles map[string]bool
	// unjustified has the promises for which this pass has rejected an execution.
	// hasLateJustification is set once it has found a justification for one of them.
	unjustified          map[Promise]bool
	hasLateJustification bool
}

// Speculation lets a load take the value of a promise before the promised store exists.
type Speculation struct {
	Promise
	// Effects lists what that can change. It is useless unless one of them occurs.
	Effects []Effect
}

// Effect is a load that a promised store depends on, and a value that it gets only through that store.
type Effect struct {
	Load  LoadInstance
	Value uint64
}

// potentialCycle is one effect of one speculation of reader.
type potentialCycle struct {
	reader  LoadInstance
	promise Promise
	effect  Effect
}

// StartPass makes the findings of the previous pass take effect.
func (t *Table) StartPass() {
	if t.speculations == nil {
		t.speculations, t.requested, t.justifications = map[LoadInstance][]Speculation{}, map[Promise]bool{}, map[Promise][]justification{}
		t.justificationKeys = map[string]bool{}
	}
	for cycle := range t.newSpeculations {
		speculations := t.speculations[cycle.reader]
		index, isKnown := slices.BinarySearchFunc(speculations, cycle.promise, comparePromises)
		if !isKnown {
			speculations = slices.Insert(speculations, index, Speculation{Promise: cycle.promise})
		}
		speculations[index].Effects = append(speculations[index].Effects, cycle.effect)
		t.speculations[cycle.reader] = speculations
	}
	maps.Copy(t.requested, t.newRequests)
	t.newSpeculations, t.newRequests, t.acceptedCycles = map[potentialCycle]bool{}, map[Promise]bool{}, map[string]bool{}
	t.unjustified, t.hasLateJustification = map[Promise]bool{}, false
}

// NeedsAnotherPass reports whether the pass that has just ended may have missed an execution.
func (t *Table) NeedsAnotherPass() bool {
	return len(t.newSpeculations) > 0 || len(t.newRequests) > 0 || t.hasLateJustification
}

// CountCycles returns the number of calls of CommitExecution in all passes.
func (t *Table) CountCycles() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.cycleCount
}

// HasSpeculations reports whether any load has a speculation.
func (t *Table) HasSpeculations() bool { return len(t.speculations) > 0 }

// ListSpeculations returns the speculations of the load reader.
func (t *Table) ListSpeculations(reader LoadInstance) []Speculation { return t.speculations[reader] }

// RecordExecution learns from x, which Java allows.
func (t *Table) RecordExecution(x Execution) {
	g := x.Graph()
	for id := range models.NodeID(len(g.Nodes)) {
		if isRacyRead(x, g, id) {
			t.recordPotentialCycles(x, id)
		}
		if len(t.requested) > 0 && g.Nodes[id].CoIndex != 0 {
			if promise := getPromise(x, id); t.requested[promise] {
				t.recordJustification(promise, buildJustification(x, id))
			}
		}
	}
}

// recordPotentialCycles looks for a load that could read another value, were it not for a
// chain of dependencies through the rf edge of reader. It lets the next pass cut that chain.
func (t *Table) recordPotentialCycles(x Execution, reader models.NodeID) {
	g := x.Graph()
	source := g.Nodes[reader].From
	for index, word := range x.GetPredecessors(source) {
		for ; word != 0; word &= word - 1 {
			load := models.NodeID(index<<6 + bits.TrailingZeros64(word))
			if n := &g.Nodes[load]; n.Kind != models.Load || isAcquireLoad(n) {
				continue
			}
			for _, store := range g.CO[g.Nodes[load].Loc] {
				if !x.IsOrderedBefore(reader, store) || !canCloseCycle(x, load, source, store) {
					continue
				}
				effect := Effect{x.IdentifyLoad(load), x.GetAccessValue(store)}
				if x.CanSpeculate(reader) {
					t.recordSpeculation(potentialCycle{x.IdentifyLoad(reader), getPromise(x, source), effect})
				} else if x.CanSpeculate(load) {
					t.recordSpeculation(potentialCycle{effect.Load, getPromise(x, store), effect})
				}
			}
		}
	}
}

// canCloseCycle reports whether load may get another value from store, if a compiler moves
// promisedStore before load. promisedStore depends on load, and store on promisedStore.
func canCloseCycle(x Execution, load, promisedStore, store models.NodeID) bool {
	g := x.Graph()
	n := &g.Nodes[load]
	return !x.HappensBefore(load, store) && x.GetAccessValue(load) != x.GetAccessValue(store) &&
		(n.Thread != g.Nodes[promisedStore].Thread || findLoadStoreFence(g, promisedStore) < load)
}

func (t *Table) recordSpeculation(cycle potentialCycle) {
	speculations := t.speculations[cycle.reader]
	if index, isKnown := slices.BinarySearchFunc(speculations, cycle.promise, comparePromises); !isKnown || !slices.Contains(speculations[index].Effects, cycle.effect) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.newSpeculations[cycle] = true
	}
}

// comparePromises orders the promises of one address.
func comparePromises(s Speculation, promise Promise) int {
	return cmp.Or(cmp.Compare(s.Thread, promise.Thread), cmp.Compare(s.Value, promise.Value))
}

func (t *Table) recordJustification(promise Promise, j justification) {
	key := j.appendKey(appendNumbers(nil, uint64(promise.Thread), uint64(promise.Addr), promise.Value))
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.justificationKeys[string(key)] {
		t.justificationKeys[string(key)], t.justifications[promise] = true, append(t.justifications[promise], j)
		t.hasLateJustification = t.hasLateJustification || t.unjustified[promise]
	}
}
