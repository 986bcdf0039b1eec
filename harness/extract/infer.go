package extract

import (
	"errors"
	"fmt"
	"slices"

	"jmmcheck/harness/extract/internal/isa"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
)

const (
	acquireBarrier = models.LoadLoad | models.LoadStore
	releaseBarrier = models.LoadStore | models.StoreStore
)

// inferredSite is one site in one scope.
type inferredSite struct {
	scope        string
	name         policy.Site
	observations []observation
	// code allows every execution that one of observations allows.
	code policy.Code
}

// inferSites returns the sites in the order of their first traces. The error names every
// probe that no policy can describe.
func inferSites(traces []probeTrace, model models.Model) ([]*inferredSite, error) {
	var sites []*inferredSite
	var errs []error
	for _, trace := range traces {
		o, err := observeTrace(trace)
		if err == nil {
			err = o.validate(model)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", formatProbe(trace.Probe), err))
			continue
		}
		index := slices.IndexFunc(sites, func(s *inferredSite) bool { return s.scope == o.probe.Scope && s.name == o.probe.Site })
		if index < 0 {
			index, sites = len(sites), append(sites, &inferredSite{scope: o.probe.Scope, name: o.probe.Site})
		}
		sites[index].observations = append(sites[index].observations, o)
	}
	const maxErrorCount = 10
	if len(errs) > maxErrorCount {
		errs = append(errs[:maxErrorCount], fmt.Errorf("and %d more probes", len(errs)-maxErrorCount))
	}
	for _, site := range sites {
		site.code = inferCode(site.observations, model)
	}
	return sites, errors.Join(errs...)
}

// getAccessKind returns the kind of the last instruction of o's access.
func (o *observation) getAccessKind() isa.Kind {
	if len(o.access) == 0 {
		return isa.Other
	}
	return o.access[len(o.access)-1].Kind
}

// getAtomicForm returns AtomicDefault if o's access is not an atomic.
func (o *observation) getAtomicForm() models.AtomicForm {
	switch o.getAccessKind() {
	case isa.Atomic:
		return models.AtomicSingle
	case isa.LoadExclusive, isa.StoreExclusive:
		return models.AtomicExclusive
	default:
		return models.AtomicDefault
	}
}

// isFenceInModel reports whether model makes o's access a full fence, whatever the policy.
func (o *observation) isFenceInModel(model models.Model) bool {
	isAtomic := o.probe.Site.Operation() == policy.Atomic || o.getAtomicForm() != models.AtomicDefault
	return isAtomic && o.probe.AtomicOperation != 0 && model.Axioms().IsIndivisible(o.probe.AtomicOperation, o.probe.Fails)
}

// validate returns an error if model gives o's site more ordering than o has, under any policy.
func (o *observation) validate(model models.Model) error {
	p := o.getExplicitPlacement(model)
	adjacentFences := p.Before
	if o.getAccessKind().IsWrite() { // a fence after a load does not order an earlier store before that load
		adjacentFences |= p.After
	}
	switch {
	case o.probe.Site.Operation() == policy.Atomic && o.getAccessKind() == isa.Store:
		return fmt.Errorf("the access is not atomic: %s", o.listing)
	case o.probe.Site.Operation() == policy.Loads && o.getAccessKind().IsWrite():
		return fmt.Errorf("the access writes, expected a load: %s", o.listing)
	case o.isFenceInModel(model) && o.access[0].Fence == "" && adjacentFences&models.StoreLoad == 0:
		return fmt.Errorf("%s takes this atomic for a full fence, and it has none: %s", model.Name(), o.listing)
	}
	return nil
}

// getExplicitPlacement returns the ordering that a policy must state to describe o.
func (o *observation) getExplicitPlacement(model models.Model) (p models.Placement) {
	after := o.after
	for _, access := range o.access {
		p.Acquire, p.AcquirePC, p.Release = p.Acquire || access.Acquire, p.AcquirePC || access.AcquirePC, p.Release || access.Release
		if access.Fence != "" && !o.isFenceInModel(model) {
			after = slices.Concat([]string{access.Fence}, after)
		}
	}
	p.Before, p.After = combineFences(o.before, model), combineFences(after, model)
	if len(o.access) == 1 && o.access[0].DiscardsResult { // it does not acquire, and dmb ishld does not order it
		if p.Acquire = false; !p.After.Includes(models.FullBarrier) {
			p.After &^= acquireBarrier
		}
	}
	if o.probe.Site.Operation() == policy.Stores && o.probe.Site != policy.MonitorExit { // the policy has no load for these
		p.Acquire, p.After = false, p.After&models.FullBarrier
	}
	return p
}

// getGuaranteedPlacement adds the ordering that o has implicitly.
func (o *observation) getGuaranteedPlacement(model models.Model) models.Placement {
	p := o.getExplicitPlacement(model)
	if o.isFenceInModel(model) {
		p.Before, p.After = models.FullBarrier, models.FullBarrier
	}
	implied := getImpliedForms(p, o.probe.Site.Operation())
	p.Acquire = p.Acquire || implied.Acquire
	p.AcquirePC = !p.Acquire && (p.AcquirePC || implied.AcquirePC)
	p.Release = p.Release || implied.Release || !o.getAccessKind().IsWrite() // there is no store to order
	return p
}

// getImpliedForms returns the access forms whose ordering p's fences provide. An acquire is
// also ordered after an earlier release, and the store of an acquire-release atomic before
// all later accesses.
func getImpliedForms(p models.Placement, operation policy.Operation) models.Placement {
	isAcquirePC := p.After.Includes(acquireBarrier)
	return models.Placement{
		AcquirePC: isAcquirePC,
		Acquire:   isAcquirePC && p.Before.Includes(models.StoreLoad) && (operation == policy.Loads || p.After.Includes(models.FullBarrier)),
		Release:   p.Before.Includes(releaseBarrier) && p.After.Includes(models.StoreLoad),
	}
}

// inferCode returns the ordering that every observation guarantees and some observation states.
func inferCode(observations []observation, model models.Model) policy.Code {
	probe := observations[0].probe
	guaranteed := observations[0].getGuaranteedPlacement(model)
	var stated models.Placement
	atomicForm := models.AtomicDefault
	for _, o := range observations {
		guaranteed = guaranteed.Intersect(o.getGuaranteedPlacement(model))
		p := o.getExplicitPlacement(model)
		if !o.isFenceInModel(model) { // otherwise its fences are redundant
			stated.Before, stated.After = stated.Before|p.Before, stated.After|p.After
		}
		stated.Acquire, stated.AcquirePC, stated.Release = stated.Acquire || p.Acquire, stated.AcquirePC || p.AcquirePC, stated.Release || p.Release
		if form := o.getAtomicForm(); atomicForm == models.AtomicDefault {
			atomicForm = form
		} else if form != models.AtomicDefault && form != atomicForm {
			atomicForm = models.AtomicEither
		}
	}
	p := guaranteed.Intersect(stated)
	implied := getImpliedForms(p, probe.Site.Operation())
	if (!p.Acquire || implied.Acquire) && (!p.Release || implied.Release) {
		p.Acquire, p.Release = false, false
	}
	p.AcquirePC = p.AcquirePC && !implied.AcquirePC && probe.Site.Operation() == policy.Loads
	p.IsAtomicStore = probe.Site == policy.MonitorExit && atomicForm != models.AtomicDefault
	if p.IsAtomicStore || probe.Site.Operation() == policy.Atomic && len(model.InstructionSet().AtomicForms) > 1 {
		p.Atomic = atomicForm
	}
	return policy.Code{Placement: p}.WithFences(policy.Before, selectFences(p.Before, model)...).WithFences(policy.After, selectFences(p.After, model)...)
}

func combineFences(names []string, model models.Model) (combined models.Barrier) {
	for _, name := range names {
		fence, ok := model.InstructionSet().FindFenceByName(name)
		if !ok {
			panic(model.Name() + " lacks the decoded instruction " + name)
		}
		combined = combined.Append(fence.Barrier)
	}
	return combined
}

// selectFences returns the instructions that provide ordering, without those that others
// subsume. An isb or isync counts only after a control dependency.
func selectFences(ordering models.Barrier, model models.Model) []models.FenceInstruction {
	set := model.InstructionSet()
	included := slices.DeleteFunc(slices.Clone(set.Fences), func(fence models.FenceInstruction) bool {
		return fence.Barrier&models.FullBarrier == 0 || !ordering.Includes(fence.Barrier)
	})
	var selected []models.FenceInstruction
	if ordering&models.ControlDependency != 0 {
		selected = append(selected, models.ControlInstruction)
	}
	if instructionSync, ok := set.FindFence(models.InstructionSync); ok && ordering&models.ControlSync != 0 {
		selected = append(selected, instructionSync)
	}
	for _, fence := range included {
		if !slices.ContainsFunc(included, func(other models.FenceInstruction) bool {
			return other != fence && other.Barrier.Includes(fence.Barrier)
		}) {
			selected = append(selected, fence)
		}
	}
	return selected
}
