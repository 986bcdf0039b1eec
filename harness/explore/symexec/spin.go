package symexec

import (
	"jmmcheck/harness/internal/blocking"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// maxPeriod is the length, in iterations, of the longest cycle of states that is detected.
const maxPeriod = 8

// loopSnapshot is a thread's state at a loop header.
type loopSnapshot struct {
	live                                     []program.Value
	opCount, nodeCount, branchCount          int32
	spawnCount, unfairChoiceCount, readCount int
	visitCount, resumeCount                  int
	loopEntry                                int32 // index of the first op of the loop
	monitors                                 blocking.MonitorVersion
	reservation                              reservation
	exprCount                                ExprID
	// silentRMWs is set if the iteration that ended here was effect-free, but could not be removed.
	silentRMWs silentRMWs
}

// loopHeaderState holds the latest snapshot at a loop header, and a checkpoint for cycle
// detection that is at most maxPeriod iterations older.
type loopHeaderState struct {
	last, cycleCheckpoint loopSnapshot
	idle                  *idleIterations
	postponed             *postponedCheck
}

type loopTracker struct {
	headers map[uint64]*loopHeaderState
	// resumeCount is the number of times that the thread was resumed after it blocked.
	resumeCount int
	// idleStart is the start of the last effect-free iteration in which that happened, or nil.
	idleStart *loopSnapshot

	// These fields describe the iteration that mayIterationBeEffectFree last examined.
	comparisons    []comparison
	silentStores   []SilentStore
	silentRMWCells []models.Addr
	readsSilentRMW bool
	allowsCounters bool
	counterChanges []counterChange
}

func (l *loopTracker) resetHeaders() {
	clear(l.headers)
	l.resumeCount, l.idleStart = 0, nil
}

// comparison is a pair of values that must be equal for an iteration to be effect-free.
type comparison struct{ before, after symbolicValue }

// EnterLoopHeader blocks the thread if its last iteration, or its last few together, were
// effect-free. Every execution that continues from here has a stutter-equivalent execution
// without those iterations, with the same outcome. See docs/spin-loops.md.
func (r *recorder) EnterLoopHeader(loopID uint64, live []program.Value) {
	var retained silentRMWs
	header := r.loops.headers[loopID]
	if header == nil {
		if r.loops.headers == nil {
			r.loops.headers = map[uint64]*loopHeaderState{}
		}
		header = &loopHeaderState{last: loopSnapshot{loopEntry: int32(len(r.ops))}}
		r.loops.headers[loopID] = header
	} else {
		retained = r.blockIfEffectFree(header, &header.last, live)
		r.recordGarbage(&header.last, live)
		if header.cycleCheckpoint.visitCount > 0 {
			r.blockIfEffectFree(header, &header.cycleCheckpoint, live)
		}
		if visitCount := header.last.visitCount; visitCount <= 2 || visitCount%maxPeriod == 0 {
			header.cycleCheckpoint, header.last.live = header.last, header.cycleCheckpoint.live
		}
	}
	header.last = loopSnapshot{
		live: append(header.last.live[:0], live...), opCount: int32(len(r.ops)), nodeCount: int32(len(r.nodes)),
		spawnCount: len(r.spawned), unfairChoiceCount: r.unfairChoiceCount, readCount: r.readCount, visitCount: header.last.visitCount + 1,
		resumeCount: r.loops.resumeCount, loopEntry: header.last.loopEntry, monitors: r.GetMonitorVersion(), silentRMWs: retained,
		exprCount: ExprID(len(r.exprs)), reservation: r.reservation, branchCount: r.tracker.branchCount,
	}
	r.counters.offer = program.CounterOffer{}
}

// blockIfEffectFree ends the segment with EndSpin if the operations since start are effect-free
// and can be removed. A cycle of several iterations must be effect-free without counters,
// and without a comparison of symbolic values.
func (r *recorder) blockIfEffectFree(header *loopHeaderState, start *loopSnapshot, live []program.Value) silentRMWs {
	var mayRepeat bool
	r.loops.allowsCounters = start == &header.last && r.mayHaveCounters(start)
	hasSharedStores, effectFree := r.mayIterationBeEffectFree(start, live)
	switch {
	case !effectFree:
		return silentRMWs{}
	case r.loops.areCountersUnknown():
		if start, effectFree = r.findEffectFreeStart(header, start); !effectFree {
			return silentRMWs{}
		}
		mayRepeat = len(r.loops.counterChanges) == 0 || !r.counters.offer.AreArbitrary
	default:
		if effectFree, mayRepeat = r.reduceCounters(header, live); !effectFree {
			return r.loops.extendIdleSilentRMWs(start)
		}
	}
	if r.loops.resumeCount != start.resumeCount {
		// Time has passed, so the iteration cannot be removed.
		if len(r.loops.silentStores) == 0 {
			r.loops.idleStart = new(*start)
		}
		return silentRMWs{}
	}
	if r.trees.loopMode == TrackStates && len(r.loops.silentRMWCells) > 0 {
		r.endSpeculation(live)
		return silentRMWs{}
	}
	retained := r.loops.extendSilentRMWs(start)
	if len(retained.cells) > 0 && !r.loops.hasRedundantIteration(retained) {
		r.endSpeculation(live)
		return retained
	}
	result := r.resolveBranch(End{Kind: EndSpin, Iteration: SpinIteration{
		FirstNode:       start.nodeCount,
		FirstDepth:      start.branchCount,
		HasSharedStores: hasSharedStores,
		HasUnfairChoice: !mayRepeat || r.unfairChoiceCount != start.unfairChoiceCount,
		SilentStores:    r.loops.silentStores,
		HasReads:        r.readCount != start.readCount,
	}})
	if r.endSpeculation(live); result != ContinueSpin {
		r.loops.resumeCount++
	}
	return silentRMWs{}
}

// mayIterationBeEffectFree reports whether the live values and memory are unchanged since start,
// and whether a shared store was executed nevertheless. It assumes that r.loops.comparisons
// are equal, and ignores r.loops.counterChanges.
func (r *recorder) mayIterationBeEffectFree(start *loopSnapshot, live []program.Value) (hasSharedStores, effectFree bool) {
	if len(live) != len(start.live) || len(r.spawned) != start.spawnCount ||
		!r.GetMonitorVersion().IsUnchangedSince(start.monitors, r.loops.resumeCount != start.resumeCount) {
		return false, false
	}
	r.loops.comparisons, r.loops.silentStores = r.loops.comparisons[:0], nil
	r.loops.silentRMWCells, r.loops.readsSilentRMW = r.loops.silentRMWCells[:0], false
	r.loops.counterChanges = r.loops.counterChanges[:0]
	if !r.mayKeepReservation(start) {
		return false, false
	}
	for i, v := range live {
		if old := start.live[i]; old != v && !r.mayBeUnchangedOrCounter(start, variable{slot: i}, r.sampleSymbol(old), r.sampleSymbol(v), r.counters.symbols[old.SymbolID], r.counters.symbols[v.SymbolID]) {
			return false, false
		}
	}
	for index := start.opCount; int(index) < len(r.ops); index++ {
		op := &r.ops[index]
		if op.Kind != OpStore || r.isFailedStore(index) {
			continue
		}
		hasSharedStores = hasSharedStores || op.Node != None
		if !r.mayBeEffectFree(index, start) {
			return false, false
		}
	}
	return hasSharedStores, true
}

// passesSpinCheck reports whether r.loops.comparisons are equal. If that depends on symbolic
// values and allowSpinCheck is set, it branches on a spin check.
func (r *recorder) passesSpinCheck(start *loopSnapshot, allowSpinCheck bool) bool {
	for _, c := range r.loops.comparisons {
		// A spin check delays later stores until its loads are resolved, which only a real
		// branch should do. So the first iteration is checked only on control-dependent values.
		if !allowSpinCheck || (start.visitCount == 1 || r.trees.loopMode == TrackStates) &&
			(!r.isConstantOrControlDependency(c.before) || !r.isConstantOrControlDependency(c.after)) {
			return false
		}
	}
	return r.branchOnSpinCheck(r.loops.comparisons, start)
}

// branchOnSpinCheck reports whether every pair in comparisons is equal, by a synthetic
// branch: see [SpinCheck].
func (r *recorder) branchOnSpinCheck(comparisons []comparison, start *loopSnapshot) bool {
	conjunction, spinCheck := newConstant(1), &SpinCheck{LoopEntry: start.loopEntry}
	for _, c := range comparisons {
		isEqual := r.applyFunc(computeEqual, r.substituteKnown(c.before.operand), r.substituteKnown(c.after.operand))
		conjunction = r.buildConjunction(conjunction, isEqual)
		for _, v := range []symbolicValue{c.before, c.after} {
			if !r.isConstantOrControlDependency(v) {
				spinCheck.Loads = append(spinCheck.Loads, v.dependency)
			}
		}
	}
	return r.concretize(conjunction, spinCheck) == 1
}

// buildConjunction returns a short-circuit conjunction of a and b. An iteration that is known
// to change one value then delays no store for the loads of another value.
func (r *recorder) buildConjunction(a, b Operand) Operand {
	if a == newConstant(1) {
		return b
	}
	return r.appendExpr(Expr{Kind: ExprAnd, A: a, B: b})
}

func (r *recorder) isConstantOrControlDependency(v symbolicValue) bool {
	return v.operand.Expr == None || v.dependency != None && r.isControlDependency[v.dependency]
}

// mayBeEqual reports whether before and after can be equal. Unless they are identical, it
// adds them to r.loops.comparisons.
func (r *recorder) mayBeEqual(before, after symbolicValue) bool {
	if before.operand == after.operand {
		return true
	}
	r.loops.comparisons = append(r.loops.comparisons, comparison{before, after})
	return before.operand.Expr != None || after.operand.Expr != None
}

// mayBeUnchanged is mayBeEqual for a value at start and now. It also requires the old
// dependencies to be subsumed by the new ones: see [dependencyOrder].
func (r *recorder) mayBeUnchanged(start *loopSnapshot, before, after symbolicValue) bool {
	return r.mayBeEqual(before, after) && r.newDependencyOrder(start).isSubsumedBy(before.dependency, after.dependency)
}

func (r *recorder) getLoadedValue(load int32) symbolicValue {
	return symbolicValue{operand: r.substituteKnown(r.ops[load].Value), dependency: load}
}

// isFailedStore reports whether store is a compare-and-swap that is known to have failed.
func (r *recorder) isFailedStore(store int32) bool {
	op := &r.ops[store]
	return op.Failed || op.Conditional && r.getCASResult(store) == newConstant(0)
}

// getCASResult returns the operand that is 1 if the conditional store succeeded. Its
// expression directly follows that of the store's load.
func (r *recorder) getCASResult(store int32) Operand {
	return r.knownValues[r.ops[store-1].Value.Expr+1]
}

// mayBeEffectFree reports whether store can leave memory as it was at start, as observed by
// other threads and by later iterations.
func (r *recorder) mayBeEffectFree(store int32, start *loopSnapshot) bool {
	op, firstOp := r.ops[store], start.opCount
	cell := program.Cell{Addr: op.Addr, Size: op.Size}
	switch {
	case r.IsMonitorCell(op.Addr), r.accessesNewObject(&op, firstOp):
		// The monitor version is unchanged, and a new object is unreachable
		// unless another value changed to refer to it.
		return true
	case op.IsInRange:
		return false
	case op.Node != None && op.PairedLoad == None:
		return r.mayBeSilentStore(store, start)
	case op.WritesBack:
		r.loops.silentRMWCells = append(r.loops.silentRMWCells, op.Addr)
		return true
	case op.Conditional && r.getCASResult(store) != newConstant(1):
		return r.mayBeEqual(symbolicValue{operand: newConstant(0), dependency: None},
			symbolicValue{operand: r.getCASResult(store), dependency: store - 1})
	case op.Node != None:
		r.loops.silentRMWCells = append(r.loops.silentRMWCells, op.Addr)
		return r.mayBeEqual(r.getLoadedValue(op.PairedLoad),
			symbolicValue{operand: r.truncateToSize(r.substituteKnown(op.Value), op.Size), dependency: op.DataDependency})
	case r.cells[op.Addr].lastStore != store:
		return true // a later store of the iteration overwrites this one
	}
	storeBeforeStart := op.PreviousStore
	for storeBeforeStart >= firstOp {
		storeBeforeStart = r.ops[storeBeforeStart].PreviousStore
	}
	before := symbolicValue{operand: r.getStoredValue(cell, storeBeforeStart), dependency: None}
	if storeBeforeStart != None {
		if !r.newDependencyOrder(start).isForwardingSubsumed(storeBeforeStart, store) {
			return false
		}
		before.dependency = r.ops[storeBeforeStart].DataDependency
	}
	after := symbolicValue{operand: r.getStoredValue(cell, store), dependency: op.DataDependency}
	return r.mayBeUnchangedOrCounter(start, variable{cell: cell}, before, after, r.counters.stores[storeBeforeStart], r.counters.stores[store])
}

// mayBeSilentStore reports whether the shared store can write the value that the thread
// last stored to the same location before start.
func (r *recorder) mayBeSilentStore(store int32, start *loopSnapshot) bool {
	op := &r.ops[store]
	if op.PreviousStore == None || op.PreviousStore >= start.opCount || r.trees.cellUsages[op.Addr].keepsSilentStores {
		return false
	}
	earlier := &r.ops[op.PreviousStore]
	if earlier.Node == None || !r.newDependencyOrder(start).isForwardingSubsumed(op.PreviousStore, store) {
		return false
	}
	r.loops.silentStores = append(r.loops.silentStores, SilentStore{earlier.Node, op.Node})
	return r.mayBeUnchanged(start,
		symbolicValue{operand: r.substituteKnown(earlier.Value), dependency: earlier.DataDependency},
		symbolicValue{operand: r.substituteKnown(op.Value), dependency: op.DataDependency})
}
