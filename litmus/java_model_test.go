package litmus_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/litmus/gen"
	"jmmcheck/litmus/gen/arbitrary"
	"jmmcheck/models"
	"jmmcheck/models/java"
	"jmmcheck/models/jmm"
)

func TestJava_AllowsEveryHardwareOutcomeOfCorrectPolicy(t *testing.T) {
	t.Parallel()
	options := newCheckOptions(t, "hotspot", "all")
	options.Models = append(options.Models, java.Model{})
	checkProperty(t, 200, func(p gen.Program) string {
		results := checkProgram(t, p, options)
		for _, result := range results[:len(results)-1] {
			// On ppc64, no policy is correct for every program: see docs/power.md.
			if result.Model.Name() == "ppc64" && len(listOutcomeStates(result, isForbidden)) > 0 {
				continue
			}
			if failure := describeExtraOutcomes(result, results[len(results)-1]); failure != "" {
				return failure
			}
		}
		return ""
	}, arbitrary.NewGenerator(allFeatureOptions))
}

// Removing a false dependency from the source is what a compiler does, so it must add no outcome.
func TestJava_FalseDependencyOnPlainLoadExcludesNoOutcome(t *testing.T) {
	t.Parallel()
	options := harness.Options{Models: []models.Model{java.Model{}}}
	checkProperty(t, 300, func(p gen.Program) string {
		optimized := gen.Program{}
		p.Threads = slices.Clone(p.Threads)
		for index, thread := range p.Threads {
			thread = slices.Clone(thread)
			for i := range thread {
				thread[i].Mode = models.Plain
			}
			p.Threads[index], thread = thread, slices.Clone(thread)
			for i := range thread {
				if thread[i].IsFalseDependency {
					thread[i].DataDependency, thread[i].IsFalseDependency = 0, false
				}
			}
			optimized.Threads = append(optimized.Threads, thread)
		}
		original, result := checkProgram(t, p, options)[0], checkProgram(t, optimized, options)[0]
		return describeExtraOutcomes(result, original) + describeExtraOutcomes(original, result)
	}, arbitrary.NewGenerator(arbitrary.Options{MaxAccesses: 7, Dependencies: true, Branches: true}))
}

// Without the whole-graph checker, only the incremental one rejects a graph.
func TestJava_IncrementalCheckerAgreesWithDefinition(t *testing.T) {
	t.Parallel()
	incremental, definition := *jmm.Axioms(), *jmm.Axioms()
	incremental.NewExtraChecker, definition.NewIncrementalChecker = nil, nil
	checkProperty(t, 400, func(p *rawProgram) string {
		trees := symexec.New(p)
		require.NotEmpty(t, exploreSignatures(t, trees, &incremental, ppo.Barriers{})) // finds the shared cells
		return describeDifference("jmm", exploreSignatures(t, trees, &incremental, ppo.Barriers{}), exploreSignatures(t, trees, &definition, ppo.Barriers{}))
	}, newRawProgramGenerator(3, allModes...))
}

// The plain load is resolved first, for the branch. The acquire then makes its source happen before
// the thread's own store, although that step closes no cycle.
func TestJava_LaterAcquireHidesSourceOfPlainLoad(t *testing.T) {
	t.Parallel()
	p := &rawProgram{threads: [][]rawOp{
		{
			{kind: rawAdd, mode: models.Acquire, constant: 2, operand: -1, addressDependency: -1},
			{kind: rawLoad, mode: models.Plain, operand: -1, addressDependency: -1},
			{kind: rawSkip, constant: 1, operand: 1, addressDependency: -1},
		},
		{{kind: rawStore, mode: models.Release, constant: 2, operand: -1, addressDependency: -1}},
	}}
	incremental := *jmm.Axioms()
	incremental.NewExtraChecker = nil
	require.ElementsMatch(t, []string{"R8:0 W8:1 R8:1 | W8:2 | ", "R8:0 W8:1 R8:2 | W8:2 | ", "R8:1 W8:2 R8:2 | W8:1 | "},
		exploreSignatures(t, symexec.New(p), &incremental, ppo.Barriers{}))
}
