// Package explore visits each consistent execution of a program exactly once.
//
// The search is depth-first over one mutable execution graph. It adds a thread's
// events one [symexec.Segment] at a time, and inserts each store into co immediately.
// A load gets its rf edge lazily: when a branch needs its value, or after all threads
// have ended. It then reads an existing store, or is deferred until a later segment
// adds one. The global order is maintained as a transitive closure, so an edge that
// would close a cycle is never added.
//
// A load is deferred only if a segment recorded so far may write its location. A newly
// recorded segment can invalidate that no-write assumption, so the search repeats
// until one pass invalidates none. docs/design.md has the completeness argument.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"jmmcheck/harness/explore/causality"
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Visitor receives executions, from one goroutine at a time.
type Visitor interface {
	// Visit returns whether to continue. If it makes the tree cache stale and returns
	// false, the search restarts.
	Visit(x *Execution) bool
}

// Search is the exploration of one program under one memory model.
type Search struct {
	Trees    *symexec.TreeCache
	Axioms   *models.Axioms
	Barriers ppo.Barriers
	// Pool may be nil, in which case the search runs on the calling goroutine and
	// visits executions in a deterministic order.
	Pool *WorkerPool
	// OnPassStart is called before each pass. Every visited execution is consistent,
	// but only the last pass visits all of them.
	OnPassStart func()
	// GetVisitor returns the visitor for a worker of the current pass. workerIndex
	// starts at 0. It is never called concurrently.
	GetVisitor func(workerIndex int) Visitor
	// NewInspector, if not nil, is called with GetVisitor.
	NewInspector func() Inspector
	// Budget, if not nil, ends the search with ErrBudgetExhausted.
	Budget *Budget

	probe   *probe   // nil unless the search may be abandoned
	sampler *sampler // nil outside Sample
}

// Run performs the search. A non-nil error means that some executions may not have
// been visited: it is the cause of ctx, or a *program.BoundExceededError. Run returns
// nil if a visitor stops the search.
func (s *Search) Run(ctx context.Context) error {
	wordsPerRow, generation, recordsPromises := 1, 0, false
	var table *ppo.Table
	var promises causality.Table
	defer s.Trees.KeepRunsSuspended()()
	s.Trees.SetLoopMode(symexec.EliminateSpinLoops)
	s.Trees.SetTearing(s.Axioms.IsLanguage)
	for {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if s.Trees.Rebuild(); s.Trees.Generation != generation {
			generation, table = s.Trees.Generation, ppo.New(s.Axioms, s.Barriers)
		}
		s.OnPassStart()
		if s.Axioms.IsLanguage {
			promises.StartPass()
		}
		p := &pass{
			Search: s, ctx: ctx, ppoTable: table, wordsPerRow: wordsPerRow, promises: &promises, hasSpeculations: promises.HasSpeculations(),
			initialInvalidationCount: s.Trees.InvalidatedAssumptionCount(), recordsPromises: recordsPromises,
		}
		p.runWorkers()
		recordsPromises = recordsPromises || p.needsPromises.Load()
		switch reason := p.stopReason.Load(); {
		case reason == stopCapacityExceeded:
			wordsPerRow *= 2
		case reason == stopProbe:
			return errManyStepsPerOutcome
		case reason == stopBudgetExhausted:
			return ErrBudgetExhausted
		case reason == stopRestart || s.Trees.IsStale():
		case reason == stopByVisitor:
			return nil
		case reason == stopCancelled:
			return context.Cause(ctx)
		case reason == stopBoundExceeded:
			return p.getBoundError()
		case !p.hasInvalidatedAssumption() && !promises.NeedsAnotherPass():
			if err := s.Trees.CheckTiers(ctx); !s.Trees.IsStale() {
				return cmp.Or(err, p.getBoundError())
			}
		}
	}
}

// The values of pass.stopReason.
const (
	notStopped int32 = iota
	stopRestart
	stopCapacityExceeded
	stopByVisitor
	stopCancelled
	stopBoundExceeded
	stopBudgetExhausted
	stopProbe
	stopSample
)

// maxPollsAfterBound is the number of polls for which a pass continues after it exceeds
// a bound. The pass is incomplete by then, and a search with an unroll bound is more likely to find a violation.
const maxPollsAfterBound = 16

type pass struct {
	*Search
	ctx                      context.Context //nolint:containedctx // a pass is one call
	ppoTable                 *ppo.Table
	wordsPerRow              int
	initialInvalidationCount uint64 // Trees.InvalidatedAssumptionCount() at the start of the pass

	promises                         *causality.Table
	hasSpeculations, recordsPromises bool
	needsPromises                    atomic.Bool

	stopReason       atomic.Int32
	boundError       atomic.Pointer[program.BoundExceededError]
	hasTruncatedLoop atomic.Bool
	extraWorkers     sync.WaitGroup

	mu              sync.Mutex
	idleWorkers     []*worker
	workerCount     int
	pollCount       int
	pollsAfterBound int
	// lastInvalidationCount is Trees.InvalidatedAssumptionCount() at poll number
	// lastInvalidationPoll, when it last changed.
	lastInvalidationCount uint64
	lastInvalidationPoll  int
}

var reusableWorkers = sync.Pool{New: func() any { return new(worker) }}

func (p *pass) runWorkers() {
	if p.sampler != nil {
		p.runSamples()
	} else {
		p.runTask(nil)
	}
	if p.Pool != nil {
		p.Pool.Release()
		p.extraWorkers.Wait()
		p.Pool.undoRelease()
	}
	for _, w := range p.idleWorkers {
		reusableWorkers.Put(w)
	}
}

func (p *pass) runTask(task []choicePoint) {
	w := p.acquireWorker()
	w.task = task
	w.exploreFromRoots(p.Trees.Roots)
	w.restartForPromises()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idleWorkers = append(p.idleWorkers, w)
}

func (p *pass) acquireWorker() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idleWorkers) - 1; last >= 0 {
		w := p.idleWorkers[last]
		p.idleWorkers = p.idleWorkers[:last]
		return w
	}
	w := reusableWorkers.Get().(*worker)
	w.resetGraph(p.Trees, p.Axioms, p.ppoTable, p.wordsPerRow)
	w.pass, w.visitor, w.extraChecker, w.exploredOptionCount = p, p.GetVisitor(p.workerCount), nil, 0
	if p.Axioms.NewExtraChecker != nil {
		w.extraChecker = p.Axioms.NewExtraChecker()
	}
	if w.inspector = nil; p.NewInspector != nil {
		w.inspector = p.NewInspector()
	}
	p.workerCount++
	return w
}

func (p *pass) requestStop(reason int32) { p.stopReason.CompareAndSwap(notStopped, reason) }

func (p *pass) hasInvalidatedAssumption() bool {
	return p.Trees.InvalidatedAssumptionCount() != p.initialInvalidationCount
}

func (p *pass) runPeriodicChecks(w *worker) {
	if p.ctx.Err() != nil {
		p.requestStop(stopCancelled)
	}
	w.restartForPromises()
	if p.checkEarlyRestart(); p.probe != nil && !p.checkProbe(w) {
		return
	}
	if depth, ok := w.findSplitDepth(); ok && p.Pool != nil && p.Pool.tryAcquire() {
		task := w.splitTask(depth)
		p.extraWorkers.Go(func() {
			defer p.Pool.Release()
			p.runTask(task)
		})
	}
}

// checkEarlyRestart stops a pass that cannot be complete. After an invalidated
// assumption, it restarts once the second half of the polls so far has invalidated no
// other. After an exceeded bound, it stops after maxPollsAfterBound polls.
func (p *pass) checkEarlyRestart() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pollCount++
	if p.Budget.chargePoll() != nil {
		p.requestStop(stopBudgetExhausted)
	}
	if p.sampler != nil {
		p.requestStop(stopSample)
		return
	}
	if invalidationCount := p.Trees.InvalidatedAssumptionCount(); invalidationCount != p.lastInvalidationCount {
		p.lastInvalidationCount, p.lastInvalidationPoll = invalidationCount, p.pollCount
	} else if p.hasInvalidatedAssumption() && p.pollCount > 2*p.lastInvalidationPoll {
		p.requestStop(stopRestart)
	}
	if p.boundError.Load() != nil {
		if p.pollsAfterBound++; p.pollsAfterBound > maxPollsAfterBound {
			p.requestStop(stopBoundExceeded)
		}
	}
}

// handleCapacityExceeded is called when an execution has more nodes than the transitive
// closure has rows. It restarts with a larger matrix, up to symexec.MaxNodes.
func (p *pass) handleCapacityExceeded() {
	if 64*p.wordsPerRow < symexec.MaxNodes {
		p.requestStop(stopCapacityExceeded)
		return
	}
	p.recordFailure(&program.BoundExceededError{Reason: fmt.Sprintf("an execution has more than %d shared accesses", symexec.MaxNodes)})
}

// recordFailure is called when a thread ends with err. It keeps the first exceeded bound.
func (p *pass) recordFailure(err error) {
	if errors.Is(err, symexec.ErrUnrollBound) {
		p.hasTruncatedLoop.Store(true)
	} else if boundError, ok := errors.AsType[*program.BoundExceededError](err); ok {
		p.boundError.CompareAndSwap(nil, boundError)
	}
}

func (p *pass) getBoundError() error {
	if boundError := p.boundError.Load(); boundError != nil {
		return boundError
	}
	if p.hasTruncatedLoop.Load() {
		return symexec.ErrUnrollBound
	}
	return nil
}
