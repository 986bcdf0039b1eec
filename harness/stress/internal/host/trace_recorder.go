package host

import (
	"time"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/blocking"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const (
	// maxRecordedSteps bounds the steps that a worker records on one tier in one round.
	maxRecordedSteps = 1 << 13
	// maxBranchEdges bounds the results of one branch for which a segment is recorded.
	maxBranchEdges = 32
	// maxRecordedSpins bounds the effect-free iterations of a cached run.
	maxRecordedSpins = 8
	// Symbol IDs from firstConstantSymbol upwards denote values that are the same in every
	// sample, and need no step.
	firstConstantSymbol program.SymbolID = 1 << 31
)

// traceCache is a worker's trace tree for one tier.
type traceCache struct {
	root      *traceSegment
	stepCount int // counted against maxRecordedSteps
}

// traceRecorder is the memory interface on which the interpreter continues a sample where the
// cached trace ends. It first fast-forwards over the replayed prefix without accessing memory.
// It then delegates to the worker's memory interface, and records each call.
type traceRecorder struct {
	*memoryInterface
	cache *traceCache
	// remainingPrefixBranches counts the replayed branches that the interpreter has not reached yet.
	remainingPrefixBranches int
	// currentSegment is the segment being recorded. It is nil in the prefix, and after
	// cancelRecording.
	currentSegment *traceSegment
	lastSymbolID   program.SymbolID
	firstSegment   *traceSegment
	constants      []uint64
	liveValues     []program.Value // scratch buffer
}

// interpretSample runs the rest of a sample that was replayed through branchCount branches to
// the end of last, or the whole sample if last is nil. It adds the run to cache if possible.
func (w *worker) interpretSample(cache *traceCache, last *traceSegment, branchCount int) error {
	w.resetRunState()
	t := &w.recorder
	*t = traceRecorder{
		memoryInterface: (*memoryInterface)(w), cache: cache, remainingPrefixBranches: branchCount,
		constants: t.constants[:0], liveValues: t.liveValues,
	}
	if cache.stepCount < maxRecordedSteps && !w.isSpawned && (last == nil || len(last.edges) < maxBranchEdges) {
		t.firstSegment = &traceSegment{}
	}
	if last == nil {
		t.currentSegment = t.firstSegment
		if t.currentSegment == nil {
			return w.instance.Run(w.thread, t.memoryInterface)
		}
	}
	w.isSymbolic, w.Synchronizer = true, w.spinDetector.StartRun(t)
	err := w.instance.Run(w.thread, t)
	switch {
	case err == nil && t.remainingPrefixBranches > 0:
		return symexec.NewInternalError("a thread diverged from its recorded trace")
	case err != nil || t.currentSegment == nil || w.unmappedCells != nil || w.hasMutatedInstance():
	case last == nil:
		cache.root = t.firstSegment
	default:
		last.edges = append(last.edges, traceEdge{w.results[last.branchSymbol], t.firstSegment})
	}
	return err
}

func isSampleDependent(symbolID program.SymbolID) bool {
	return symbolID != 0 && symbolID < firstConstantSymbol
}

func (t *traceRecorder) addConstant(v program.Value) program.Value {
	t.constants = append(t.constants, v.Bits)
	return program.Value{SymbolID: firstConstantSymbol + program.SymbolID(len(t.constants)-1)}
}

func (t *traceRecorder) newOperand(v program.Value) operand {
	switch {
	case v.SymbolID == 0:
		return operand{bits: v.Bits}
	case isSampleDependent(v.SymbolID):
		return operand{symbolID: v.SymbolID}
	}
	return operand{bits: t.constants[v.SymbolID-firstConstantSymbol]}
}

func (t *traceRecorder) concretizeValue(v program.Value) program.Value {
	return program.NewConst(t.newOperand(v).getBits(t.results))
}

// getNextReplayedResult returns the symbol of the next result in the replayed prefix.
func (t *traceRecorder) getNextReplayedResult() program.Value {
	t.lastSymbolID++
	return program.Value{SymbolID: t.lastSymbolID}
}

func (t *traceRecorder) getNextReplayedLoad() program.Value {
	v := t.getNextReplayedResult()
	t.inputLog = append(t.inputLog, t.results[v.SymbolID])
	return v
}

// addResult stores v as the result of the last recorded step, and returns its symbol.
func (t *traceRecorder) addResult(v program.Value) program.Value {
	t.lastSymbolID++
	if int(t.lastSymbolID) == len(t.results) {
		t.results = append(t.results, 0)
	}
	t.results[t.lastSymbolID] = v.Bits
	return program.Value{SymbolID: t.lastSymbolID}
}

// reserveStep counts one step against maxRecordedSteps, and reports whether it may be recorded.
func (t *traceRecorder) reserveStep() bool {
	if t.currentSegment != nil {
		t.cache.stepCount++
		if t.cache.stepCount > maxRecordedSteps {
			t.currentSegment = nil
		}
	}
	return t.currentSegment != nil
}

func (t *traceRecorder) addStep(s traceStep) {
	if t.reserveStep() {
		s.result = t.lastSymbolID + 1
		t.currentSegment.steps = append(t.currentSegment.steps, s)
	}
}

// cancelRecording stops recording a run that cannot be replayed.
func (t *traceRecorder) cancelRecording() {
	t.reserveStep()
	t.currentSegment = nil
}

func (t *traceRecorder) addAccessStep(s traceStep, a *program.Access) {
	slot, mapped := t.slots[a.Addr]
	if !mapped {
		t.cancelRecording()
		return
	}
	s.slot, s.addr, s.mask, s.site = slot, a.Addr, a.GetMask(), a.Site
	if isSampleDependent(a.AddressDependency) {
		s.addressDependency = a.AddressDependency
	}
	if placement, fixed := t.barrierResolver.GetFixedPlacement(a.Site); fixed && !placement.Acquire && !placement.AcquirePC && !placement.Release && !placement.IsAtomicStore && s.kind <= stepStore {
		s.site = 0
	}
	t.addStep(s)
}

func (t *traceRecorder) Load(a program.Access) program.Value {
	if slot, mapped := t.slots[a.Addr]; mapped && slot.Stride == 0 && !isSampleDependent(a.AddressDependency) && a.Site == 0 {
		return t.addConstant(t.memoryInterface.Load(a)) // no thread writes the cell, and the load has no ordering effect
	}
	if t.remainingPrefixBranches > 0 {
		return t.getNextReplayedLoad()
	}
	t.addAccessStep(traceStep{kind: stepLoad}, &a)
	return t.addResult(t.memoryInterface.Load(a))
}

func (t *traceRecorder) Store(a program.Access, v program.Value) {
	if t.remainingPrefixBranches == 0 {
		t.addAccessStep(traceStep{kind: stepStore, a: t.newOperand(v)}, &a)
		t.memoryInterface.Store(a, t.concretizeValue(v))
	}
}

func (t *traceRecorder) Update(a program.Access, f program.Func, v program.Value) program.Value {
	if t.remainingPrefixBranches > 0 {
		return t.getNextReplayedLoad()
	}
	t.addAccessStep(traceStep{kind: stepUpdate, f: f, a: t.newOperand(v)}, &a)
	return t.addResult(t.memoryInterface.Update(a, f, t.concretizeValue(v)))
}

func (t *traceRecorder) CompareAndSwap(a program.Access, expected, v program.Value, weak bool) (old, stored program.Value) {
	if t.remainingPrefixBranches > 0 {
		return t.getNextReplayedLoad(), t.getNextReplayedResult()
	}
	t.addAccessStep(traceStep{kind: stepCAS, a: t.newOperand(expected), b: t.newOperand(v)}, &a)
	old, stored = t.memoryInterface.CompareAndSwap(a, t.concretizeValue(expected), t.concretizeValue(v), weak)
	return t.addResult(old), t.addResult(stored)
}

func (t *traceRecorder) Zero(addr models.Addr, size uint64, sourceID program.SourceID) {
	if t.remainingPrefixBranches > 0 {
		return
	}
	for _, cell := range t.findAllocatedAddrs(addr, size) {
		t.addAccessStep(traceStep{kind: stepStore}, &program.Access{Cell: program.Cell{Addr: cell}})
	}
	t.memoryInterface.Zero(addr, size, sourceID)
}

func (t *traceRecorder) Barrier(site program.Site, side program.Side, sourceID program.SourceID) {
	if t.remainingPrefixBranches > 0 {
		return
	}
	if _, fixed := t.barrierResolver.GetFixedPlacement(site); fixed {
		t.recordAndIssueFence(t.barrierResolver.ResolveBarrier(site, side))
		return
	}
	t.addStep(traceStep{kind: stepBarrier, site: site, side: side})
	t.memoryInterface.Barrier(site, side, sourceID)
}

func (t *traceRecorder) Membar(order models.Barrier, _ program.SourceID) {
	if t.remainingPrefixBranches == 0 {
		t.recordAndIssueFence(t.barrierResolver.LowerMembar(order))
	}
}

func (t *traceRecorder) recordAndIssueFence(lowered models.Barrier) {
	if lowered != 0 {
		t.addStep(traceStep{kind: stepFence, order: lowered})
		issueFence(lowered)
	}
}

func (t *traceRecorder) Compute(f program.Func, a, b program.Value) program.Value {
	switch {
	case a.SymbolID|b.SymbolID == 0:
		return t.memoryInterface.Compute(f, a, b)
	case !isSampleDependent(a.SymbolID) && !isSampleDependent(b.SymbolID):
		return t.addConstant(t.memoryInterface.Compute(f, t.concretizeValue(a), t.concretizeValue(b)))
	case t.remainingPrefixBranches > 0:
		return t.getNextReplayedResult()
	}
	t.addStep(traceStep{kind: stepCompute, f: f, a: t.newOperand(a), b: t.newOperand(b)})
	return t.addResult(t.memoryInterface.Compute(f, t.concretizeValue(a), t.concretizeValue(b)))
}

func (t *traceRecorder) Branch(v program.Value) uint64 {
	bits := t.concretizeValue(v).Bits
	switch {
	case !isSampleDependent(v.SymbolID):
	case t.remainingPrefixBranches > 0:
		t.remainingPrefixBranches--
		if t.remainingPrefixBranches == 0 {
			t.currentSegment = t.firstSegment
		}
	case t.reserveStep():
		next := &traceSegment{}
		t.currentSegment.branchSymbol, t.currentSegment.edges = v.SymbolID, []traceEdge{{bits, next}}
		t.currentSegment = next
	}
	return bits
}

// EnterLoopHeader records no step: only runs that terminated are cached, and a run with the
// same branch results terminates too.
func (t *traceRecorder) EnterLoopHeader(loop uint64, live []program.Value) {
	if t.remainingPrefixBranches > 0 {
		t.inputLog = append(t.inputLog, 0)
		return
	}
	t.liveValues = t.liveValues[:0]
	for _, v := range live {
		t.liveValues = append(t.liveValues, t.concretizeValue(v))
	}
	t.memoryInterface.EnterLoopHeader(loop, t.liveValues)
	if t.spinCount > maxRecordedSpins {
		t.cancelRecording()
	}
}

// Suspend records no step, like EnterLoopHeader.
func (t *traceRecorder) Suspend(s blocking.Suspension) time.Duration {
	if t.remainingPrefixBranches > 0 {
		t.inputLog = append(t.inputLog, 0)
		return 0
	}
	elapsed := t.memoryInterface.Suspend(s) // nonzero only after busySpinLimit polls
	if t.spinCount > maxRecordedSpins {
		t.cancelRecording()
	}
	return elapsed
}

func (t *traceRecorder) Choose(n int) int {
	t.cancelRecording()
	return t.memoryInterface.Choose(n)
}

func (t *traceRecorder) Spawn(arg uint64) program.ThreadID {
	t.cancelRecording()
	return t.memoryInterface.Spawn(arg)
}
