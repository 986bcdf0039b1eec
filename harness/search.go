package harness

import (
	"cmp"
	"context"
	"errors"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/statespace"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/finalstate"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/litmus"
	"jmmcheck/models/jmm"
	"jmmcheck/models/program"
)

// executionCallback receives each execution that has an outcome, and reports whether to continue.
type executionCallback func(x *explore.Execution, evaluation outcome.Evaluation, v *visitor) bool

// visitor is the state of one goroutine in a search.
type visitor struct {
	ctx      context.Context //nolint:containedctx // a visitor lives within one call
	instance *variantInstance
	callback executionCallback

	// These two are replaced in each pass.
	evaluator  *finalstate.Evaluator
	tierSolver *barriers.TierSolver

	outcomes    *outcome.Table
	javaChecker jmm.Checker
	// err says why some execution had no outcome.
	err error
}

func (v *visitor) recordError(err error) { v.err = outcome.SelectHigherPriorityError(v.err, err) }

func (v *visitor) IdentifyOutcome(state *statespace.FinalState) (string, error) {
	return v.evaluator.IdentifyOutcome(state)
}

func (v *visitor) CountOutcomes() int { return v.outcomes.Len() }

func (v *visitor) AcceptsExecution(x *explore.Execution) bool {
	if !v.tierSolver.IsRequired(x) {
		return true
	}
	_, ok := v.tierSolver.FindAssignment(v.ctx, x)
	return ok
}

func (v *visitor) Visit(x *explore.Execution) bool {
	if !v.AcceptsExecution(x) {
		v.recordError(context.Cause(v.ctx))
		return v.ctx.Err() == nil
	}
	if err := v.outcomes.CheckCapacity(); err != nil {
		v.recordError(err)
		return false
	}
	key, err := v.evaluator.Evaluate(x)
	switch {
	case key != nil:
		return v.callback(x, outcome.Evaluation{Key: key, Err: err}, v)
	case errors.Is(err, program.ErrRestart) && v.instance.trees.IsStale():
		return false
	}
	v.recordError(err)
	return !errors.Is(err, litmus.ErrNeedsSharedMetadata)
}

// searchTarget visits the executions that target allows. It sets the axioms and barriers of search.
func (v *variantInstance) searchTarget(ctx context.Context, target *barriers.Target, search explore.Search, strategy explore.Strategy, callback executionCallback) (*outcome.Set, error) {
	if !target.Model.Axioms().MonotonicInBarriers {
		return &outcome.Set{}, &program.UnsupportedError{Reason: "the model " + target.Model.Name() + " is not declared monotonic in barriers"}
	}
	search.Axioms, search.Barriers = target.Model.Axioms(), target.GetSearchBarriers(v.kind)
	return v.runSearch(ctx, search, v.settings.searchPhase, strategy, target, callback)
}

// searchSettings is shared by the instances of a session.
type searchSettings struct {
	// strategy becomes explore.StatesFirst once the state search has decided a variant.
	strategy       explore.Strategy
	disablesRanges bool
	searchPhase
	// hasTruncatedSearch is set once a search has ended with an error other than the unroll bound.
	hasTruncatedSearch bool
}

// searchPhase restricts the searches for a test's outcomes. The zero value is an exhaustive search.
type searchPhase struct {
	unrollBound int
	isSampling  bool
	budget      *explore.Budget
}

// runSearch completes search with the instance's trees and visitors, and runs it. target may be
// nil, for a model without barriers. It returns the outcomes that callback added to the visitors'
// tables; the error says why they may be incomplete.
func (v *variantInstance) runSearch(ctx context.Context, search explore.Search, phase searchPhase, strategy explore.Strategy, target *barriers.Target, callback executionCallback) (*outcome.Set, error) {
	var visitors []*visitor
	search.Trees, search.Budget = v.trees, phase.budget
	v.trees.SetUnrollBound(phase.unrollBound)
	if v.settings.disablesRanges {
		v.trees.DisableRanges()
	}
	rangeVersion := v.trees.RangeVersion()
	discardInvalidOutcomes := func() {
		if version := v.trees.RangeVersion(); version != rangeVersion {
			rangeVersion, visitors = version, nil
		}
	}
	search.OnPassStart = func() {
		discardInvalidOutcomes()
		for _, worker := range visitors {
			worker.outcomes.ResetCounts()
			if _, isBound := errors.AsType[*program.BoundExceededError](worker.err); isBound {
				worker.err = nil // a complete pass exceeds that bound again, unless it merges states
			}
		}
	}
	search.GetVisitor = func(index int) explore.Visitor {
		if index == len(visitors) {
			visitors = append(visitors, &visitor{ctx: ctx, instance: v, callback: callback, outcomes: &outcome.Table{}})
		}
		worker := visitors[index]
		if index == len(v.observerCaches) {
			v.observerCaches = append(v.observerCaches, new(finalstate.ObserverCache))
		}
		worker.evaluator = finalstate.NewEvaluator(v.trees, v.observer, v.observerCaches[index])
		if target != nil {
			worker.tierSolver = target.NewTierSolver(v.kind)
		}
		return worker
	}
	var err error
	if phase.isSampling {
		err = cmp.Or(search.Sample(ctx), error(errSampled))
	} else if v.usesStates, err = search.RunForOutcomes(ctx, strategy); v.usesStates && strategy == explore.GraphFirst {
		v.settings.strategy = explore.StatesFirst
	}
	v.settings.hasTruncatedSearch = v.settings.hasTruncatedSearch || err != nil && !isWithinBound(err)
	discardInvalidOutcomes()
	outcomes := &outcome.Set{}
	for _, worker := range visitors {
		outcomes.AddTable(worker.outcomes)
		err = outcome.SelectHigherPriorityError(err, worker.err)
	}
	return outcomes, err
}

var errSampled = &program.BoundExceededError{Reason: "the executions were sampled"}

// isWithinBound reports whether a search that returned err was complete within its unroll bound.
func isWithinBound(err error) bool { return err == nil || errors.Is(err, symexec.ErrUnrollBound) }

// The limits of the searches that follow a truncated one. After a timeout, only the time limits them.
const (
	maxUnrollBound     = 64
	deepeningStepCount = 1 << 22
	samplingStepCount  = 1 << 18
)

// collectWithFallbacks is collectWithSummaries. If that is truncated and finds no violation, it
// looks for one by iterative deepening and then by sampling. completedBound is as in verdict.Result.
func (s *Session) collectWithFallbacks(ctx context.Context, target *barriers.Target, capture *witnessCapture) (outcomes *outcome.Set, completedBound int, err error) {
	s.settings.searchPhase, s.settings.hasTruncatedSearch = searchPhase{unrollBound: s.options.Bound}, false
	exhaustiveCtx, cancel := explore.LimitToShareOfTime(ctx, 0.8)
	defer cancel()
	outcomes, err = s.collectWithSummaries(exhaustiveCtx, target, capture)
	if err != nil && isWithinBound(err) && outcomes.CountForbidden() == 0 {
		return outcomes, s.options.Bound, err
	}
	newBudget := func(stepCount int) *explore.Budget {
		if errors.Is(err, context.DeadlineExceeded) {
			return nil
		}
		return explore.NewBudget(stepCount)
	}
	runPhase := func(phaseCtx context.Context, phase searchPhase) (isComplete bool) {
		s.settings.searchPhase = phase
		found, phaseErr := s.collectWithSummaries(phaseCtx, target, capture)
		for _, entry := range found.All() {
			entry.Executions = 0 // they may have been counted already
		}
		outcomes.AddSet(found)
		return isWithinBound(phaseErr) && found.CountForbidden() == 0
	}
	isUndecided := func() bool { return ctx.Err() == nil && outcomes.CountForbidden() == 0 }
	if isWithinBound(err) || !s.settings.hasTruncatedSearch || !isUndecided() || s.options.DisablesFallbacks {
		return outcomes, 0, err
	}
	deepeningCtx, cancelDeepening := explore.LimitToShareOfTime(ctx, 0.5)
	defer cancelDeepening()
	budget, boundLimit := newBudget(deepeningStepCount), cmp.Or(s.options.Bound, maxUnrollBound+1)
	for bound := 1; bound < boundLimit && isUndecided() && deepeningCtx.Err() == nil && !budget.IsExhausted(); bound += max(1, bound/4) {
		s.settings.hasTruncatedSearch = false
		if runPhase(deepeningCtx, searchPhase{unrollBound: bound, budget: budget}) {
			completedBound = bound
		} else if s.settings.hasTruncatedSearch {
			break
		}
	}
	if isUndecided() {
		runPhase(ctx, searchPhase{unrollBound: cmp.Or(s.options.Bound, maxUnrollBound), isSampling: true, budget: newBudget(samplingStepCount)})
	}
	s.settings.budget = nil // the search for a witness repeats the last phase
	if outcomes.CountForbidden() > 0 {
		completedBound = 0
	} else {
		s.settings.searchPhase = searchPhase{unrollBound: s.options.Bound}
	}
	return outcomes, completedBound, err
}
