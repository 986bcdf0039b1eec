package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/harness/internal/race"
	"jmmcheck/harness/internal/witness"
	"jmmcheck/harness/verdict"
)

// witnessTimeoutAfterInterrupt bounds FindWitness once the user has interrupted.
const witnessTimeoutAfterInterrupt = time.Second

// CheckWithWitnesses is Check, with at least one witness for a violation. On the Java model,
// it also finds the data races.
func (s *Session) CheckWithWitnesses(ctx context.Context, target *barriers.Target) verdict.Result {
	ctx, cancel := s.beginCall(ctx)
	defer cancel()
	return s.computeResultWithWitnesses(ctx, target)
}

func (s *Session) computeResultWithWitnesses(ctx context.Context, target *barriers.Target) verdict.Result {
	capture := &witnessCapture{target: target}
	if target.Model.Axioms().IsLanguage {
		capture.races = race.NewSet(s.options.IncludesJDKRaces)
	}
	result, outcomes := s.computeResult(ctx, target, capture)
	result.Races = capture.races.ListRaces()
	if result.Verdict != verdict.Violated {
		return result
	}
	found := s.searchWitnesses(ctx, target, min(outcomes.CountForbidden(), verdict.MaxWitnesses), func(key outcome.Key) bool {
		entry := outcomes.Find(key)
		return entry != nil && entry.Forbidden
	})
	if captured := capture.findForbidden(outcomes); len(found) == 0 && captured != nil {
		found = append(found, captured)
	}
	switch err := replayWitnesses(target, found); {
	case err != nil:
		result.Verdict, result.Reason = verdict.Incomplete, err.Error()
	case len(found) == 0:
		result.Verdict, result.Reason = verdict.Incomplete, s.formatReason(context.DeadlineExceeded)+", before the execution of a forbidden outcome was found"
	default:
		result.Witnesses = found
	}
	return result
}

func replayWitnesses(target *barriers.Target, witnesses []*verdict.Witness) error {
	for _, w := range witnesses {
		if err := witness.Replay(target.Model, w); err != nil {
			return err
		}
	}
	return nil
}

// FindWitness returns an execution on target whose outcome is formatted as state, or nil.
// Its Reason says what forbids that one execution, if anything does; only Check decides
// whether the outcome is forbidden.
func (s *Session) FindWitness(ctx context.Context, target *barriers.Target, state string) (*verdict.Witness, error) {
	if s.instances == nil {
		s.Check(ctx, target)
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), witnessTimeoutAfterInterrupt)
		defer cancel()
	}
	ctx, cancel := s.beginCall(ctx)
	defer cancel()
	format := s.getFormatter()
	found := s.searchWitnesses(ctx, target, 1, func(key outcome.Key) bool { return key.Format(format).State == state })
	if err := replayWitnesses(target, found); err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// searchWitnesses returns a witness for each of count distinct outcomes that filter
// accepts. It searches on one goroutine, so that the result is deterministic.
func (s *Session) searchWitnesses(ctx context.Context, target *barriers.Target, count int, filter func(outcome.Key) bool) []*verdict.Witness {
	var found []*verdict.Witness
	witnessed := map[string]bool{}
	for _, instance := range s.listAdmittedInstances() {
		if instance.setupErr != nil || len(found) == count || !target.Includes(instance.kind) {
			continue
		}
		strategy := explore.GraphOnly
		if instance.usesStates {
			strategy = explore.StatesFirst
		}
		// The verdict comes from the first search, so truncating this one is no error.
		_, _ = instance.searchTarget(ctx, target, explore.Search{}, strategy, func(x *explore.Execution, evaluation outcome.Evaluation, worker *visitor) bool {
			if key := evaluation.Key; len(found) < count && filter(key) && !witnessed[string(key)] {
				witnessed[string(key)] = true
				found = append(found, worker.buildWitness(x, evaluation, target, true))
			}
			return len(found) < count
		})
	}
	slices.SortFunc(found, func(a, b *verdict.Witness) int { return cmp.Compare(a.State, b.State) })
	return found
}

func (v *visitor) buildWitness(x *explore.Execution, evaluation outcome.Evaluation, target *barriers.Target, hasStacks bool) *verdict.Witness {
	assignment, _ := v.tierSolver.FindAssignment(context.WithoutCancel(v.ctx), x)
	var details witness.Details
	if evaluation.Key.IsFault() {
		details.Termination = evaluation.Err
	}
	if hasStacks {
		details.Trees = v.instance.trees
	}
	w := v.instance.expandExecution(x, evaluation.Key, target, assignment, details)
	var reasons []string
	if reason := witness.FormatViolation(w, x, evaluation, v.instance.observer); reason != "" {
		reasons = append(reasons, reason)
	}
	if v.instance.hasJavaOracle(target) && !evaluation.Key.IsFault() {
		if axiom := v.javaChecker.DescribeViolation(x.Graph()); axiom != "" {
			reasons = append(reasons, "Java forbids this execution, in which "+axiom)
		}
	}
	for _, optimization := range w.Optimizations {
		if len(reasons) > 0 && !slices.Contains(reasons, optimization.Detail) {
			reasons = append(reasons, optimization.Detail)
		}
	}
	if len(reasons) > 0 {
		reasons = append(reasons, w.Delays...)
	}
	if state := v.instance.warmState; state != nil && len(reasons) > 0 {
		reasons = append(reasons, state.plan.String())
	}
	if values := v.instance.variant.Setup.Assignment.FormatValues(); values != "" && len(reasons) > 0 {
		reasons = append(reasons, "the environment supplied "+values)
	}
	separator := "; "
	if len(reasons) > 0 && strings.Contains(reasons[0], "\n") { // it ends with a stack trace
		separator = "\n"
	}
	w.Reason = strings.Join(reasons, separator)
	return w
}

func (v *variantInstance) expandExecution(x *explore.Execution, key outcome.Key, target *barriers.Target, assignment barriers.Assignment, details witness.Details) *verdict.Witness {
	// Other goroutines may be running the VM, which has the names.
	var w *verdict.Witness
	v.trees.MustWithLock(func() { w = witness.ExpandGraph(x, target, assignment, v.program, details) })
	w.State = key.Format(v.observer.GetFormatter()).State
	if v.kind != barriers.Native {
		w.Tier = assignment.Mode().String()
	}
	return w
}

// VisitCandidates calls visit, until it returns false, for each execution on weaker whose
// outcome filter accepts. visit receives that execution with target's barriers, once per
// tier assignment, and with no Steps, since target need not allow it. The session must
// have been checked against weaker, which has no barriers.
func (s *Session) VisitCandidates(ctx context.Context, weaker, target *barriers.Target, filter func(state string) bool, visit func(byAssignment []*verdict.Witness) bool) error {
	ctx, cancel := s.beginCall(ctx)
	defer cancel()
	format, proceed := s.getFormatter(), true
	var searchErr error
	for _, instance := range s.listAdmittedInstances() {
		if instance.setupErr != nil || !proceed {
			continue
		}
		search := explore.Search{Axioms: weaker.Model.Axioms(), Barriers: weaker.GetSearchBarriers(instance.kind)}
		_, err := instance.runSearch(ctx, search, searchPhase{}, explore.GraphOnly, nil, func(x *explore.Execution, evaluation outcome.Evaluation, _ *visitor) bool {
			if filter(evaluation.Key.Format(format).State) {
				var witnesses []*verdict.Witness
				for _, assignment := range target.ListAssignments(x, instance.kind) {
					witnesses = append(witnesses, instance.expandExecution(x, evaluation.Key, target, assignment, witness.Details{Trees: instance.trees}))
				}
				proceed = visit(witnesses)
			}
			return proceed
		})
		searchErr = outcome.SelectHigherPriorityError(searchErr, err)
	}
	return searchErr
}
