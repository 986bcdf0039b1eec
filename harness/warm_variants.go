package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/harness/internal/warmup"
	"jmmcheck/litmus"
	"jmmcheck/models/program"
	"jmmcheck/models/sc"
)

// warmStates has the instances in which some of the caches that a cold instance fills are
// already warm.
type warmStates struct {
	sites     []litmus.FillSite // the sites for which the other fields were computed
	instances []*variantInstance
	// err says why instances may not cover every warm state.
	err error
}

// warmState describes an instance of warmStates.
type warmState struct {
	plan warmup.Plan
	// listUnsampledFills returns the sites that have stored to a cell which no warm-up sample did.
	listUnsampledFills func() []litmus.FillSite
	// sequentialOutcomes has the outcomes under sequential consistency, once that search has finished.
	sequentialOutcomes *outcome.Set
	// isAdmitted is set if the instance was part of the latest check.
	isAdmitted bool
}

// addWarmOutcomes adds to union, which has the outcomes of the cold instance on target, the
// outcomes that only its warm states have. The error says why they may be incomplete.
func (s *Session) addWarmOutcomes(ctx context.Context, cold *variantInstance, target *barriers.Target, capture *witnessCapture, union *outcome.Set) error {
	sites := cold.listFillSites()
	for {
		if err := s.updateWarmStates(cold, sites); err != nil {
			return err
		}
		err := s.searchWarmStates(ctx, cold, target, capture, union)
		// A path that only a warm state has may fill another cache.
		if sites = cold.listFillSites(); len(sites) == len(cold.warmStates.sites) || ctx.Err() != nil {
			return err
		}
	}
}

// listFillSites returns the sites that the searches of v and of its warm states have found.
func (v *variantInstance) listFillSites() []litmus.FillSite {
	sites := slices.Clone(v.warmStates.sites)
	if warmable, ok := v.program.(litmus.WarmableInstance); ok && v.setupErr == nil {
		sites = append(sites, warmable.ListFillSites()...)
	}
	for _, instance := range v.warmStates.instances {
		if instance.warmState.isAdmitted {
			sites = append(sites, instance.listFillSites()...)
		}
	}
	slices.SortFunc(sites, func(a, b litmus.FillSite) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(sites)
}

func (s *Session) searchWarmStates(ctx context.Context, cold *variantInstance, target *barriers.Target, capture *witnessCapture, union *outcome.Set) error {
	unionErr := cold.warmStates.err
	allowedOutcomes := map[*variantInstance]*outcome.Set{}
	for _, instance := range cold.warmStates.instances {
		// Only a forbidden outcome needs the search for admission, or a witness. That saves half of a long check.
		if cold.usesStates {
			if outcomes, err := instance.classifyOutcomes(ctx, target, s.pool, nil); err == nil && outcomes.CountForbidden() == 0 {
				instance.warmState.isAdmitted, allowedOutcomes[instance] = true, outcomes
				continue
			}
		}
		var err error
		instance.warmState.isAdmitted, err = instance.admitWarmState(ctx, union, s.pool)
		unionErr = outcome.SelectHigherPriorityError(unionErr, err)
	}
	for _, instance := range cold.warmStates.instances {
		if !instance.warmState.isAdmitted {
			continue
		}
		var err error
		outcomes := allowedOutcomes[instance]
		if outcomes == nil {
			outcomes, err = instance.classifyOutcomes(ctx, target, s.pool, capture)
		}
		for key, entry := range outcomes.All() {
			if union.Find(key) != nil {
				entry.Executions, entry.Forbidden = 0, false
			}
		}
		union.AddSet(outcomes)
		unionErr = outcome.SelectHigherPriorityError(unionErr, err)
	}
	return outcome.SelectHigherPriorityError(unionErr, cold.warmStates.checkCachesFilled())
}

// checkCachesFilled returns an error if the search of the fully warm state has filled a cell of
// a cache that no warm-up sample stored to. The barriers of that fill may hide an outcome.
func (w *warmStates) checkCachesFilled() error {
	if len(w.instances) == 0 || !w.instances[0].warmState.isAdmitted {
		return nil
	}
	warmest := w.instances[0].warmState
	unsampled := warmest.listUnsampledFills()
	for _, site := range warmest.plan.Sites {
		if site.IsLibraryCall && slices.Contains(unsampled, site) {
			return &program.BoundExceededError{Reason: site.Name + " fills a cache entry that no warm-up sample fills"}
		}
	}
	return nil
}

// admitWarmState reports whether the test applies to the instance's state. It does not if
// that state alone, with no reordering, gives a forbidden outcome that coldOutcomes lacks.
// The test then asserts something about first use, such as that an actor runs an initialiser.
func (v *variantInstance) admitWarmState(ctx context.Context, coldOutcomes *outcome.Set, pool *explore.WorkerPool) (isAdmitted bool, err error) {
	if v.setupErr != nil {
		return false, v.setupErr
	}
	outcomes := v.warmState.sequentialOutcomes
	if outcomes == nil {
		v.trees.ResetSilentStoreFlags()
		outcomes, err = v.runSearch(ctx, explore.Search{Axioms: sc.Model{}.Axioms(), Pool: pool}, v.settings.searchPhase, v.getStrategy(), nil, func(_ *explore.Execution, evaluation outcome.Evaluation, worker *visitor) bool {
			worker.outcomes.Add(evaluation.Key)
			return true
		})
		if err == nil {
			v.warmState.sequentialOutcomes = outcomes
		}
	}
	for key := range outcomes.All() {
		if key.IsForbiddenBy(v.observer) && coldOutcomes.Find(key) == nil {
			return false, nil
		}
	}
	return isWithinBound(err), err
}

// updateWarmStates sets up the warm states of cold for sites, unless it has them.
func (s *Session) updateWarmStates(cold *variantInstance, sites []litmus.FillSite) error {
	if slices.Equal(sites, cold.warmStates.sites) {
		return nil
	}
	var survey warmup.Survey
	variant := cold.variant
	variant.Setup.WarmUp = func(instance litmus.WarmableInstance) (err error) {
		survey, err = warmup.SurveyCaches(instance, sites)
		return err
	}
	probe := startInstance(s.Test, variant, &s.settings)
	probe.close()
	if probe.setupErr != nil {
		return probe.setupErr
	}
	cold.closeWarmStates()
	states := warmStates{sites: sites}
	for _, plan := range survey.ListPlans(cold.program.ThreadCount()) {
		state := &warmState{plan: plan}
		variant.Setup.WarmUp = func(instance litmus.WarmableInstance) error {
			err := plan.WarmInstance(instance)
			state.listUnsampledFills = instance.TrackNewFills()
			return err
		}
		instance := startInstance(s.Test, variant, &s.settings)
		instance.variant.Setup.WarmUp = plan.WarmInstance // other users of the variant must not modify state
		instance.warmState, states.instances = state, append(states.instances, instance)
	}
	switch {
	case len(survey.Unreached) > 0:
		states.err = &program.BoundExceededError{Reason: "no warm-up sample reaches " + survey.Unreached[0].Name + ", which may fill a cache"}
	case len(survey.Caches) > warmup.MaxCaches:
		states.err = &program.BoundExceededError{Reason: fmt.Sprintf("the actors are the first to use more than %d caches or classes", warmup.MaxCaches)}
	}
	cold.warmStates = states
	return nil
}

// isWarmStateError reports whether err says that the warm states do not cover the fill sites.
func (s *Session) isWarmStateError(err error) bool {
	return err != nil && slices.ContainsFunc(s.instances, func(v *variantInstance) bool { return errors.Is(err, v.warmStates.err) })
}

func (v *variantInstance) closeWarmStates() {
	for _, instance := range v.warmStates.instances {
		instance.close()
	}
	v.warmStates = warmStates{}
}

// listAdmittedInstances returns the cold instances, and then their admitted warm states.
func (s *Session) listAdmittedInstances() []*variantInstance {
	instances := slices.Clip(s.instances)
	for _, cold := range s.instances {
		for _, instance := range cold.warmStates.instances {
			if instance.warmState.isAdmitted {
				instances = append(instances, instance)
			}
		}
	}
	return instances
}
