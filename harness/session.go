package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/harness/internal/queuecheck"
	"jmmcheck/harness/memorylimit"
	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Session checks one test against many targets, and reuses its VMs and execution
// trees between them. It serves one goroutine at a time.
type Session struct {
	Test *litmus.Test

	settings  searchSettings
	options   Options
	pool      *explore.WorkerPool
	instances []*variantInstance // nil until the first check
	summaries queuecheck.Controller
	// needsSharedMetadata is set once a class initialiser has accessed the test's state.
	needsSharedMetadata bool
	// currentContext belongs to the call in progress; the VMs poll it.
	currentContext context.Context //nolint:containedctx // the VMs outlive each call
	// aborted is set once that has aborted Java code, which leaves the VMs unusable.
	aborted atomic.Bool
}

// NewSession prepares test for opts. The session's targets must have opts.Modes, or a subset.
func NewSession(test *litmus.Test, opts Options) *Session {
	s := &Session{Test: test, options: opts, settings: searchSettings{strategy: opts.Strategy, disablesRanges: opts.DisablesRanges}}
	s.options.Modes, s.options.Setup.CheckCancellation = opts.getModes(), s.pollCancellation
	return s
}

func (s *Session) pollCancellation() error {
	err := s.currentContext.Err()
	if err != nil {
		s.aborted.Store(true)
	}
	return err
}

// Close frees the session's VMs.
func (s *Session) Close() {
	for _, instance := range s.instances {
		instance.close()
	}
	s.instances = nil
}

// SupportsModel reports whether the test runs on model.
func (s *Session) SupportsModel(model models.Model) bool {
	return s.Test.Models == nil || slices.Contains(s.Test.Models, model.Name())
}

// AddReachedSites adds the sites that the searches so far have reached to coverage.
func (s *Session) AddReachedSites(coverage *barriers.SiteCoverage) {
	coverage.Merge(&s.summaries.Coverage)
	for _, instance := range s.listAdmittedInstances() {
		if instance.setupErr == nil {
			coverage.AddSites(instance.kind, s.options.Modes, instance.trees.ReachedSites())
		}
	}
}

// CheckTargets returns the result on each target whose model the test supports, with
// the witnesses of a violation. repairer may be nil. One timeout covers all work on a target.
func (s *Session) CheckTargets(ctx context.Context, targets []*barriers.Target, repairer Repairer) []verdict.Result {
	results := make([]verdict.Result, 0, min(len(targets), cmp.Or(len(s.Test.Models), len(targets))))
	for _, target := range targets {
		if !s.SupportsModel(target.Model) {
			continue
		}
		targetCtx, cancel := s.beginCall(ctx)
		results = append(results, s.computeResultWithWitnesses(targetCtx, target))
		if repairer != nil {
			repairer.RepairViolation(targetCtx, &results[len(results)-1])
		}
		cancel()
	}
	return results
}

// Check returns the test's result on target, with no witnesses.
func (s *Session) Check(ctx context.Context, target *barriers.Target) verdict.Result {
	ctx, cancel := s.beginCall(ctx)
	defer cancel()
	result, _ := s.computeResult(ctx, target, nil)
	return result
}

// beginCall starts a call that may run Java code, and applies the timeout and the memory limit to ctx.
func (s *Session) beginCall(ctx context.Context) (context.Context, context.CancelFunc) {
	cancelTimeout := func() {}
	if s.options.Timeout != 0 {
		ctx, cancelTimeout = context.WithTimeout(ctx, s.options.Timeout)
	}
	ctx, cancelLimit := memorylimit.WithLimit(ctx, memorylimit.GetLimit())
	s.currentContext = ctx
	return ctx, func() {
		cancelLimit()
		cancelTimeout()
	}
}

func (s *Session) computeResult(ctx context.Context, target *barriers.Target, capture *witnessCapture) (verdict.Result, *outcome.Set) {
	if s.aborted.Swap(false) {
		s.Close()
	}
	isReused := s.instances != nil
	outcomes, completedBound, err := s.collectWithFallbacks(ctx, target, capture)
	if isReused && s.isWarmStateError(err) { // the fill sites include those that only an earlier target reaches
		s.Close()
		capture.discardWitnesses()
		outcomes, completedBound, err = s.collectWithFallbacks(ctx, target, capture)
	}
	format := s.getFormatter()
	// A report streams the outcomes, but an analysis or a repair formats them all at once.
	if err == nil && (capture == nil || outcomes.CountForbidden() > 0) {
		err = outcomes.CheckFormattedSize(format, memorylimit.GetLimit())
	}
	result := verdict.Result{Test: s.Test, Model: target.Model, Verdict: verdict.Holds, Reason: s.formatReason(err), OutcomeCount: outcomes.Len()}
	result.Assumptions, result.Stack = s.listAssumptions(target), litmus.GetStack(err)
	violated := false
	for _, entry := range outcomes.All() {
		violated = violated || entry.Forbidden
		// A truncated pass may not have revisited an outcome of an earlier pass.
		entry.Executions = max(entry.Executions, 1)
		result.Executions += entry.Executions
	}
	_, unsupported := errors.AsType[*program.UnsupportedError](err)
	switch {
	case violated:
		result.Verdict = verdict.Violated
	case unsupported:
		result.Verdict = verdict.Unsupported
	case err != nil && isWithinBound(err):
		result.Verdict, result.CompletedBound = verdict.Bounded, completedBound
	case err != nil:
		if result.Verdict, result.CompletedBound = verdict.Incomplete, completedBound; completedBound != 0 {
			result.Reason += fmt.Sprintf("; no violation within --bound %d", completedBound)
		}
	}
	if err != nil {
		if outcomes = outcomes.Truncate(); outcomes.Len() < result.OutcomeCount {
			result.Reason += fmt.Sprintf("; %d of the %d outcomes found are listed", outcomes.Len(), result.OutcomeCount)
			result.OutcomeCount = outcomes.Len()
		}
	}
	result.SortedOutcomes = outcomes.Format(format)
	if aborted := s.Test.AbortedState; aborted != "" && result.Verdict == verdict.Holds && outcomes.Len() == 1 && result.Outcomes()[0].State == aborted {
		result.Verdict, result.Reason = verdict.Unsupported, "every execution is "+aborted
	}
	return result, outcomes
}

func (s *Session) listAssumptions(target *barriers.Target) []string {
	var assumptions []string
	for _, instance := range s.listAdmittedInstances() {
		if javaInstance, ok := instance.program.(litmus.JavaInstance); ok && instance.setupErr == nil && target.Includes(instance.kind) {
			assumptions = slices.Concat(assumptions, javaInstance.ListAssumptions(), instance.assumptions)
		}
	}
	slices.Sort(assumptions)
	return slices.Compact(assumptions)
}

func (s *Session) formatReason(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, symexec.ErrUnrollBound):
		return fmt.Sprintf("executions beyond --bound %d were not searched", s.options.Bound)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("timed out after %s", s.options.Timeout)
	case errors.Is(err, context.Canceled):
		if exceeded, ok := errors.AsType[*program.BoundExceededError](context.Cause(s.currentContext)); ok {
			return exceeded.Error()
		}
		return "interrupted"
	}
	return err.Error()
}

// collectOutcomes returns the union over the variants. The error says why it may be incomplete.
func (s *Session) collectOutcomes(ctx context.Context, target *barriers.Target, capture *witnessCapture) (*outcome.Set, error) {
	union := &outcome.Set{}
	if s.Test.UnsupportedReason != "" {
		return union, &program.UnsupportedError{Reason: s.Test.UnsupportedReason}
	}
	if ctx.Err() != nil {
		return union, ctx.Err()
	}
	if s.instances == nil {
		for _, variant := range s.listColdVariants() {
			s.instances = append(s.instances, startInstance(s.Test, variant, &s.settings))
		}
	}
	var unionErr error
	for _, instance := range s.instances {
		if instance.base != nil || !target.Includes(instance.kind) {
			continue
		}
		outcomes, err := s.classifyInEnvironments(ctx, instance, target, capture)
		union.AddSet(outcomes)
		if errors.Is(err, litmus.ErrNeedsSharedMetadata) && !instance.variant.Setup.SharedMetadata {
			s.ForceSharedMetadata()
			capture.discardWitnesses()
			return s.collectOutcomes(ctx, target, capture)
		}
		unionErr = outcome.SelectHigherPriorityError(unionErr, err)
	}
	return union, unionErr
}

func (s *Session) classifyColdAndWarm(ctx context.Context, cold *variantInstance, target *barriers.Target, capture *witnessCapture) (*outcome.Set, error) {
	outcomes, err := cold.classifyOutcomes(ctx, target, s.pool, capture)
	if cold.kind == barriers.Java && ctx.Err() == nil && !errors.Is(err, litmus.ErrNeedsSharedMetadata) {
		err = outcome.SelectHigherPriorityError(err, s.addWarmOutcomes(ctx, cold, target, capture, outcomes))
	}
	return outcomes, err
}

// getFormatter returns nil if no variant could be set up; there are then no outcomes.
func (s *Session) getFormatter() litmus.Formatter {
	for _, instance := range s.instances {
		if instance.setupErr == nil {
			return instance.observer.GetFormatter()
		}
	}
	return nil
}
