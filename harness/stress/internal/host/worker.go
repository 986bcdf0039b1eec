package host

import (
	"errors"
	"sync/atomic"

	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// worker runs one thread of every sample.
type worker struct {
	_ [paddingWords]uint64
	*runner
	languageEventStubs
	index    int
	thread   program.Thread
	instance litmus.Instance
	// versionedInstance is nil for an immutable instance.
	versionedInstance versionedInstance
	epoch             uint64
	roundMutations    []*mutationRecord // the runs that mutated instance in this round

	slots          map[models.Addr]sampler.Slot
	privateRegion  region
	allocatedAddrs []models.Addr // the cells in the thread's allocation arena, sorted
	unmappedCells  map[program.Cell]*unmappedCell
	traceCaches    [policy.SearchModeCount]traceCache

	isSpawned     bool
	startSignals  []startSignal // by sample index; used only if isSpawned
	children      []*worker
	maxSpawnCount int

	// State of the current run.
	sampleIndex     int
	barrierResolver sampler.BarrierResolver
	spinDetector    sampler.SpinDetector
	program.Synchronizer
	random     sampler.Random
	inputLog   []uint64
	spawnCount int
	spinCount  int
	recorder   traceRecorder
	results    []uint64 // results of trace steps, by symbol ID
	// isSymbolic is true if the interpreter runs against recorder.
	isSymbolic bool

	terminationErrors map[int]error // by sample index, if the thread terminated abnormally
	observer          sampler.Observer
	histogram         sampler.Histogram
	fatalErr          error
	// finishedSamples is a lower bound on the samples of the batch that the worker has finished.
	finishedSamples atomic.Int64
	_               [paddingWords]uint64
}

// startSignal indicates whether the worker of a spawned thread runs in one sample.
type startSignal struct {
	arg   uint64
	state atomic.Uint32
}

// The values of startSignal.state.
const (
	startPending uint32 = iota
	startConfirmed
	startCancelled
)

// runBatches runs batches until the round ends.
func (w *worker) runBatches() {
	for w.batchSize > 0 {
		w.prepareBatch()
		chunkSize := samplesPerBarrier
		if w.oversubscribed {
			chunkSize = w.batchSize
		}
		for from := 0; from < w.batchSize; from += chunkSize {
			w.workerBarrier.Wait()
			w.runSamples(from, min(from+chunkSize, w.batchSize))
		}
		w.workerBarrier.Wait()
		if !w.batchDiscarded.Load() {
			w.recordOutcomes(w.batchSize*w.index/len(w.workers), w.batchSize*(w.index+1)/len(w.workers))
		}
		w.workerBarrier.Wait()
		if w.index == 0 {
			w.planNextBatch()
		}
		w.workerBarrier.Wait()
	}
}

func (w *worker) prepareBatch() {
	sampler.SetSearchMode(w.instance, w.job.GetExecutionMode(w.mode))
	w.barrierResolver = w.job.NewBarrierResolver(w.mode, &w.random)
	w.resetRows(&w.privateRegion, 0, w.batchSize)
	if w.isSpawned {
		clear(w.startSignals[:w.batchSize])
	}
	clear(w.terminationErrors)
	w.finishedSamples.Store(0)
}

func (w *worker) runSamples(from, to int) {
	for w.sampleIndex = from; w.sampleIndex < to; w.sampleIndex++ {
		if err := w.runFastPath(to); w.sampleIndex < to {
			w.finishSample(err)
		}
	}
	w.finishedSamples.Store(int64(to))
}

// runFastPath runs samples up to the index end. It returns early, with sampleIndex at the
// current sample, if that sample needs finishSample.
func (w *worker) runFastPath(end int) (err error) {
	defer sampler.RecoverAbort(&err)
	for cache := &w.traceCaches[w.mode]; w.sampleIndex < end; w.sampleIndex++ {
		w.spawnCount = 0
		if w.batchDiscarded.Load() || w.budget.IsInterrupted() {
			return sampler.ErrDiscarded
		}
		if w.isSpawned && !w.awaitStart() {
			return nil
		}
		var last *traceSegment
		var branchCount int
		if cache.root != nil {
			replayEnd := min(end, w.sampleIndex+samplesPerBarrier)
			if w.isSpawned || len(w.children) > 0 {
				replayEnd = w.sampleIndex + 1 // each sample has a start signal
			}
			last, branchCount = (*memoryInterface)(w).replayTrace(cache.root, replayEnd)
		}
		if cache.root == nil || last != nil {
			if err := w.interpretSample(cache, last, branchCount); err != nil || w.hasMutatedInstance() {
				return err
			}
		}
		if w.spawnCount < len(w.children) {
			return nil
		}
	}
	return nil
}

func (w *worker) resetRunState() {
	w.inputLog, w.spinCount, w.isSymbolic = w.inputLog[:0], 0, false
	w.Synchronizer = w.spinDetector.StartRun((*memoryInterface)(w))
}

func (w *worker) finishSample(err error) {
	for _, child := range w.children[min(w.spawnCount, len(w.children)):] {
		child.startSignals[w.sampleIndex].state.Store(startCancelled)
	}
	switch {
	case w.hasMutatedInstance():
		w.recordMutation(&mutationRecord{thread: &program.Thread{ID: w.thread.ID, Arg: w.thread.Arg}, isSymbolic: w.isSymbolic}, w.inputLog)
		w.batchDiscarded.Store(true)
	case errors.Is(err, sampler.ErrDiscarded):
		w.batchDiscarded.Store(true)
	case sampler.FilterDaemonError(w.thread, err) != nil:
		if w.terminationErrors == nil {
			w.terminationErrors = map[int]error{}
		}
		w.terminationErrors[w.sampleIndex] = err
	}
}

// awaitStart waits for the parent thread, and reports whether it spawned this thread in
// the current sample.
func (w *worker) awaitStart() bool {
	s := &w.startSignals[w.sampleIndex]
	w.thread.Arg = program.Daemon // if this wait never ends, the parent reports the cause
	for w.resetRunState(); s.state.Load() == startPending; {
		w.spinDetector.RecordRead()
		(*memoryInterface)(w).EnterLoopHeader(0, nil)
	}
	if s.state.Load() == startCancelled {
		return false
	}
	w.thread.Arg = s.arg
	return true
}

// recordOutcomes counts the outcomes of the samples in [from, to), and resets their rows of
// the shared region.
func (w *worker) recordOutcomes(from, to int) {
	var errorsByWorker []map[int]error
	for _, other := range w.workers {
		if len(other.terminationErrors) > 0 {
			errorsByWorker = append(errorsByWorker, other.terminationErrors)
		}
	}
	for sampleIndex := from; sampleIndex < to && w.fatalErr == nil; sampleIndex++ {
		var terminationErr error
		for _, errorsBySample := range errorsByWorker {
			terminationErr = sampler.CombineTerminationErrors(terminationErr, errorsBySample[sampleIndex])
		}
		if terminationErr != nil {
			w.fatalErr = w.histogram.AddSample(w.observer.ObserveError(terminationErr))
			continue
		}
		if cached, ok := w.observer.FindCachedOutcome(w.words, sampleIndex); ok {
			w.fatalErr = w.histogram.AddSample(cached, nil)
			continue
		}
		outcome, err := w.observer.ObserveFinalState(w.words, sampleIndex)
		for ; w.hasMutatedInstance(); outcome, err = w.observer.ObserveFinalState(w.words, sampleIndex) {
			w.recordMutation(&mutationRecord{}, w.observer.LastReadValues)
			w.needsRelayout.Store(true)
		}
		w.fatalErr = w.histogram.AddSample(outcome, err)
	}
	if w.fatalErr != nil {
		w.needsRelayout.Store(true)
	}
	w.resetRows(&w.sharedRegion, from, to)
}
