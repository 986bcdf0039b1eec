package explore

import (
	"math/bits"
	"slices"

	"jmmcheck/harness/explore/causality"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// On a language model, a load may take the value of a promise before that value is computed. Its
// rf edge is then not in the global order, which lets the graph have a cycle. Package causality
// selects the promises, and decides the complete graphs.

// maxCyclesAfterViolation bounds the cyclic graphs of a search whose verdict is already known.
const maxCyclesAfterViolation = 5000

var errManyCycles = &program.BoundExceededError{Reason: "the search for removed dependencies was stopped after a violation"}

// ViolationTracker is implemented by a Visitor that knows when the verdict is decided.
type ViolationTracker interface {
	HasViolation() bool
}

// speculatedLoad is a load that has taken the value of a promise.
type speculatedLoad struct {
	*causality.Speculation
	load          models.NodeID
	decisionIndex int16
}

// listSpeculations returns the promises whose values load may take.
func (w *worker) listSpeculations(load models.NodeID) []causality.Speculation {
	if !w.pass.hasSpeculations || w.nodes[load].isSpeculationExcluded {
		return nil
	}
	return w.pass.promises.ListSpeculations(w.IdentifyLoad(load))
}

// speculateLoad calls explore while load has the value of speculation.
func (w *worker) speculateLoad(load models.NodeID, speculation *causality.Speculation, explore func()) {
	w.speculations = append(w.speculations, speculatedLoad{speculation, load, w.pushDecision()})
	w.nodes[load].speculationNumber = int16(len(w.speculations))
	explore()
	w.nodes[load].speculationNumber, w.speculations = 0, w.speculations[:len(w.speculations)-1]
	w.popDecision()
}

// enumerateSpeculativeRf explores each way to resolve load, in a pass that has speculations.
// enumerateOrderedRf explores those without speculation, and resume continues after the others.
func (w *worker) enumerateSpeculativeRf(load models.NodeID, enumerateOrderedRf, resume func()) {
	if w.nodes[load].speculationNumber != 0 {
		for depth := w.pushChoicePoint(2); w.selectNextOption(depth); {
			if w.getOption(depth) == 0 {
				w.enumeratePromisedRf(load, resume)
			} else if !w.canReadPromise(load, w.speculations[w.nodes[load].speculationNumber-1].Promise) {
				w.deferRead(load)
			}
		}
		return
	}
	speculations := w.listSpeculations(load)
	if len(speculations) == 0 || !w.mayCutCycle(load) {
		enumerateOrderedRf()
		return
	}
	for depth := w.pushChoicePoint(1 + len(speculations)); w.selectNextOption(depth); {
		if option := w.getOption(depth); option == 0 {
			enumerateOrderedRf()
		} else {
			w.speculateLoad(load, &speculations[option-1], func() { w.enumeratePromisedRf(load, resume) })
		}
	}
}

// mayCutCycle reports false if every speculation of load on a store in the graph is useless, or
// makes another one useless. That does not depend on the value, so it is tested once for all.
func (w *worker) mayCutCycle(load models.NodeID) bool {
	w.nodes[load].speculationNumber = -1
	defer func() { w.nodes[load].speculationNumber = 0 }()
	n := &w.graph.Nodes[load]
	return slices.ContainsFunc(w.graph.CO[n.Loc], func(store models.NodeID) bool { return w.mayBeOrderedBefore(load, store) }) &&
		!slices.ContainsFunc(w.speculations, func(s speculatedLoad) bool {
			source := w.graph.Nodes[s.load].From
			return source != models.NoNode && !w.mayBeOrderedBefore(s.load, source)
		})
}

// findPromiseInput returns an unresolved load that the value of a promised store needs, or NoNode.
// Most promises are not kept, so resolving it first keeps them from multiplying with other choices.
func (w *worker) findPromiseInput() models.NodeID {
	for _, s := range slices.Backward(w.speculations) {
		if n := &w.graph.Nodes[s.load]; n.From != models.NoNode && w.evaluateStore(n.Loc, n.From).status == statusPending && w.canResolveRead(w.pendingNode) {
			return w.pendingNode
		}
	}
	return models.NoNode
}

// enumerateRemainingSpeculativeRf is enumerateRemainingRf in a pass that has speculations.
func (w *worker) enumerateRemainingSpeculativeRf(loads []models.NodeID) {
	index := max(0, slices.Index(loads, w.findPromiseInput()))
	loads[0], loads[index] = loads[index], loads[0]
	w.enumerateSpeculativeRf(loads[0], func() {
		low, high := w.getOrderedRfRange(loads[0])
		w.enumerateFirstRf(loads, low, high)
	}, func() { w.enumerateRemainingRf(loads[1:]) })
	loads[0], loads[index] = loads[index], loads[0]
}

// enumeratePromisedRf calls resume for each store that the speculated load may read, and has not rejected.
func (w *worker) enumeratePromisedRf(load models.NodeID, resume func()) {
	s := w.speculations[w.nodes[load].speculationNumber-1]
	low, high := w.getRfRange(load)
	for depth := w.pushChoicePoint(high - max(low, 1) + 1); w.selectNextOption(depth); {
		store := w.getStoreAt(w.graph.Nodes[load].Loc, high-w.getOption(depth))
		if w.nodes[store].insertionIndex < w.nodes[load].insertionIndex || w.GetInstruction(store).Thread != s.Thread || !w.mayFulfillPromise(s, store) {
			continue
		}
		if w.setRf(load, store); w.satisfiesOtherAxioms(load) {
			resume()
		}
		w.unsetRf(load)
	}
}

// speculateDeferredReads is called when every running thread is pending on a deferred load. It
// lets the first of those loads that is not yet excluded take the value of a store that does not
// exist yet, or else excludes it.
func (w *worker) speculateDeferredReads() {
	index := slices.IndexFunc(w.deferredReads, func(load models.NodeID) bool {
		return w.graph.Nodes[load].From == models.NoNode && w.nodes[load].speculationNumber == 0 && !w.nodes[load].isSpeculationExcluded
	})
	if index < 0 {
		return
	}
	load := w.deferredReads[index]
	speculations := w.listSpeculations(load)
	for depth := w.pushChoicePoint(1 + len(speculations)); w.selectNextOption(depth); {
		if option := w.getOption(depth); option < len(speculations) {
			if !w.canReadPromise(load, speculations[option].Promise) {
				w.speculateLoad(load, &speculations[option], w.extendGraph)
			}
			continue
		}
		w.nodes[load].isSpeculationExcluded = true
		w.speculateDeferredReads()
		w.nodes[load].isSpeculationExcluded = false
	}
}

// canReadPromise reports whether a store that load may read already fulfils promise. Waiting for
// another would give no other outcome.
func (w *worker) canReadPromise(load models.NodeID, promise causality.Promise) bool {
	loc := w.graph.Nodes[load].Loc
	low, _ := w.getRfRange(load)
	return slices.ContainsFunc(w.graph.CO[loc][max(low, 1)-1:], func(store models.NodeID) bool {
		value := w.evaluateStore(loc, store)
		return value.status == statusKnown && value.bits == promise.Value && w.GetInstruction(store).Thread == promise.Thread
	})
}

// mayAwaitPromise reports whether load may be deferred for a promise, although it precedes the
// future stores of the promising thread.
func (w *worker) mayAwaitPromise(load models.NodeID) bool {
	return slices.ContainsFunc(w.listSpeculations(load), func(s causality.Speculation) bool {
		t := w.findThread(s.Thread)
		return t != nil && t.isRunning() && !w.canReadPromise(load, s.Promise)
	})
}

// hasUselessSpeculation reports whether some speculated load can no longer be on a cycle that
// has no other speculated load, and one of its effects. The search visits such an execution
// without that speculation.
func (w *worker) hasUselessSpeculation() bool {
	return slices.ContainsFunc(w.speculations, func(s speculatedLoad) bool {
		return !w.mayKeepPromise(s) || !slices.ContainsFunc(s.Effects, func(effect causality.Effect) bool { return w.mayHaveEffect(s, effect) })
	})
}

// findThread returns the thread with the given ID, or nil if it has not started.
func (x *Execution) findThread(id program.ThreadID) *thread {
	for t := range x.threads {
		if x.threads[t].segment.Thread.ID == id {
			return &x.threads[t]
		}
	}
	return nil
}

func (w *worker) mayKeepPromise(s speculatedLoad) bool {
	if source := w.graph.Nodes[s.load].From; source != models.NoNode {
		return w.mayFulfillPromise(s, source)
	}
	t := w.findThread(s.Thread)
	return t == nil || t.isRunning() || slices.ContainsFunc(t.nodes, func(id models.NodeID) bool { return w.mayFulfillPromise(s, id) })
}

// mayFulfillPromise reports whether store, a node of the promising thread, may be the source of the load of s.
func (w *worker) mayFulfillPromise(s speculatedLoad, store models.NodeID) bool {
	n := &w.graph.Nodes[store]
	if n.Kind != models.Store || n.Addr != s.Addr || w.nodes[store].casResult > casUndecided {
		return false
	}
	if value := w.evaluateStore(n.Loc, store); value.status == statusKnown && value.bits != s.Value {
		return false
	}
	return w.nodes[store].casResult == casUndecided || w.mayBeOrderedBefore(s.load, store)
}

func (w *worker) mayHaveEffect(s speculatedLoad, effect causality.Effect) bool {
	load := w.FindLoad(effect.Load)
	if load == models.NoNode {
		return false // the promise is made no earlier than that load
	}
	value := w.evaluateLoad(load)
	return (value.status != statusKnown || value.bits == effect.Value) && (w.nodes[load].speculationNumber != 0 || w.mayBeOrderedBefore(s.load, load))
}

// mayBeOrderedBefore reports whether a precedes b in the global order, or may once the loads
// before b have their rf edges.
func (x *Execution) mayBeOrderedBefore(a, b models.NodeID) bool {
	if x.closure.isOrderedBefore(a, b) {
		return true
	}
	for index, word := range x.closure.getRow(b) {
		for ; word != 0; word &= word - 1 {
			id := index<<6 + bits.TrailingZeros64(word)
			if n := &x.graph.Nodes[id]; n.Kind == models.Load && n.From == models.NoNode && x.nodes[id].speculationNumber == 0 {
				return true
			}
		}
	}
	return false
}

// restartForPromises stops a pass that records no promises, once it may need one. Up to its first
// rf edge that closes a cycle, the search follows a cyclic execution like any other. That edge is
// then rejected, or its store is missing because its thread or its compare-and-swap is pending.
// Each of those sets mayHaveCycle, so a search that never does needs no promise.
func (w *worker) restartForPromises() (isStopped bool) {
	if !w.mayHaveCycle || w.pass.recordsPromises || !w.axioms.IsLanguage {
		return false
	}
	w.pass.needsPromises.Store(true)
	w.pass.requestStop(stopRestart)
	return true
}

// satisfiesCausality reports whether the search should visit the complete graph, and if so
// records it in the table of promises.
func (w *worker) satisfiesCausality() bool {
	if w.promisedStores = nil; !w.pass.recordsPromises {
		return !w.restartForPromises()
	}
	if len(w.speculations) > 0 {
		if tracker, ok := w.visitor.(ViolationTracker); ok && w.pass.promises.CountCycles() > maxCyclesAfterViolation && tracker.HasViolation() {
			w.pass.recordFailure(errManyCycles)
			w.pass.requestStop(stopBoundExceeded)
			return false
		}
		if w.promisedStores = w.pass.promises.CommitExecution(&w.Execution); w.promisedStores == nil {
			return false
		}
	}
	w.pass.promises.RecordExecution(&w.Execution)
	return true
}

// ListPromisedStores returns the stores that a compiler has moved before a load that they depend on.
func (x *Execution) ListPromisedStores() []models.NodeID { return x.promisedStores }

// HappensBefore implements [causality.Execution].
func (x *Execution) HappensBefore(a, b models.NodeID) bool {
	return x.incrementalChecker.HappensBefore(a, b)
}

// IsOrderedBefore implements [causality.Execution].
func (x *Execution) IsOrderedBefore(a, b models.NodeID) bool { return x.closure.isOrderedBefore(a, b) }

// AppendDependencies implements [causality.Execution].
func (x *Execution) AppendDependencies(loads []models.NodeID, id models.NodeID) []models.NodeID {
	for _, index := range x.nodes[id].order.Predecessors {
		loads = append(loads, x.threads[x.graph.Nodes[id].Thread].nodes[index])
	}
	return loads
}

// GetPredecessors implements [causality.Execution].
func (x *Execution) GetPredecessors(id models.NodeID) []uint64 { return x.closure.getRow(id) }

// GetInstruction implements [causality.Execution].
func (x *Execution) GetInstruction(id models.NodeID) causality.Instruction {
	n := &x.graph.Nodes[id]
	return causality.Instruction{Thread: x.threads[n.Thread].segment.Thread.ID, SourceID: x.nodes[id].SourceID, Addr: n.Addr}
}

// IdentifyLoad implements [causality.Execution].
func (x *Execution) IdentifyLoad(load models.NodeID) causality.LoadInstance {
	instance := causality.LoadInstance{Instruction: x.GetInstruction(load)}
	for id := x.graph.Nodes[load].PrevSameLocation; id != models.NoNode; id = x.graph.Nodes[id].PrevSameLocation {
		if x.isLoadBy(id, instance.Instruction) {
			instance.Occurrence++
		}
	}
	return instance
}

// FindLoad implements [causality.Execution].
func (x *Execution) FindLoad(instance causality.LoadInstance) models.NodeID {
	if t := x.findThread(instance.Thread); t != nil {
		for _, id := range t.nodes {
			if x.isLoadBy(id, instance.Instruction) {
				if instance.Occurrence--; instance.Occurrence < 0 {
					return id
				}
			}
		}
	}
	return models.NoNode
}

// isLoadBy reports whether id, a node of the thread of instruction, is one of its loads.
func (x *Execution) isLoadBy(id models.NodeID, instruction causality.Instruction) bool {
	n := x.nodes[id].Node
	return n.SourceID == instruction.SourceID && n.Addr == instruction.Addr && n.Kind == models.Load
}

// GetAccessValue implements [causality.Execution].
func (x *Execution) GetAccessValue(id models.NodeID) uint64 {
	if n := &x.graph.Nodes[id]; n.Kind == models.Store {
		return x.evaluateStore(n.Loc, id).bits
	}
	return x.evaluateLoad(id).bits
}

// CanSpeculate implements [causality.Execution]. A compare-and-swap needs the rf edge of its
// load to enter co.
func (x *Execution) CanSpeculate(load models.NodeID) bool {
	return !x.graph.Nodes[load].Atomic || !x.nodes[load+1].Conditional
}
