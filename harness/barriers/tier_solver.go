package barriers

import (
	"context"

	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/models"
)

// TierSolver finds an assignment that allows an execution which was found under the
// ordering common to all assignments. It serves one goroutine in one search pass.
type TierSolver struct {
	target *Target
	kind   VariantKind
	// selections and commonTables are parallel, and are built on demand.
	selections   []*Selection
	commonTables []*ppo.Table
	rechecker    explore.ConsistencyRechecker
}

// NewTierSolver returns the solver for a variant.
func (t *Target) NewTierSolver(kind VariantKind) *TierSolver {
	return &TierSolver{target: t, kind: kind}
}

// IsRequired reports whether x may be allowed by no assignment.
func (s *TierSolver) IsRequired(x *explore.Execution) bool {
	return s != nil && x.IsApproximate() && !x.IsSequentiallyConsistent()
}

// FindAssignment tries each single tier and then their mixes. It reports false if no
// assignment allows x, or if ctx is cancelled.
func (s *TierSolver) FindAssignment(ctx context.Context, x *explore.Execution) (Assignment, bool) {
	if s.selections == nil {
		s.selections = s.target.listSelections(s.kind)
	}
	var found Assignment
	for i, selection := range s.selections {
		if i == len(s.commonTables) {
			s.commonTables = append(s.commonTables, ppo.New(s.target.Model.Axioms(), selection.getCommonBarriers()))
		}
		// The last selection is the widest, under whose common ordering x was found.
		if found.Selection = selection; i < len(s.selections)-1 && !s.rechecker.IsConsistent(x, s.commonTables[i]) {
			continue
		}
		instances := selection.findAmbiguousInstances(x)
		if len(instances) > 0 {
			found.chosen = map[SiteInstance]models.Placement{}
		}
		if s.extendAssignment(ctx, x, instances, found) {
			return found, true
		}
	}
	return found, false
}

// extendAssignment extends partial to the remaining instances by backtracking. Unassigned
// instances keep the common ordering, so a choice is pruned as soon as it closes a cycle.
func (s *TierSolver) extendAssignment(ctx context.Context, x *explore.Execution, remaining []ambiguousInstance, partial Assignment) bool {
	if len(remaining) == 0 {
		return true
	}
	next := remaining[0]
	for _, placement := range partial.weakest[next.site] {
		partial.chosen[next.instance] = placement
		if ctx.Err() == nil && s.rechecker.IsConsistent(x, ppo.New(s.target.Model.Axioms(), partial.GetBarriers())) && s.extendAssignment(ctx, x, remaining[1:], partial) {
			return true
		}
	}
	delete(partial.chosen, next.instance)
	return false
}
