package statespace_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/statespace"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	litmusgen "jmmcheck/litmus/gen"
	"jmmcheck/litmus/gen/arbitrary"
	"jmmcheck/models/registry"
)

var (
	programCount = flag.Int("programs", 60, "the number of random programs of each generator")
	firstSeed    = flag.Int64("seed", 1, "the seed of the random programs")
)

// comparer checks tests with the state search and with the unreduced search.
type comparer struct {
	t       *testing.T
	targets []*barriers.Target
	// inconclusiveCounts is keyed by the reason.
	inconclusiveCounts map[string]int
	comparisonCount    int
}

// newComparer returns a comparer for every model that the state search supports, under each policy.
func newComparer(t *testing.T, policyNames ...string) *comparer {
	t.Helper()
	c := &comparer{t: t, inconclusiveCounts: map[string]int{}}
	allModels, err := registry.ResolveModels("all,sc")
	require.NoError(t, err)
	for _, name := range policyNames {
		loaded, err := policy.Load(name, registry.ListModels()...)
		require.NoError(t, err)
		for _, target := range (&harness.Options{Models: allModels, Policy: loaded}).BuildTargets() {
			if statespace.SupportsModel(target.Model.Axioms()) {
				c.targets = append(c.targets, target)
			}
		}
	}
	return c
}

func listStates(result verdict.Result) (states []string) {
	for _, outcome := range result.Outcomes() {
		states = append(states, outcome.State)
	}
	return states
}

func isSubset(subset, set []string) bool {
	return !slices.ContainsFunc(subset, func(state string) bool { return !slices.Contains(set, state) })
}

// findDifference returns "" unless the outcomes of test, including deadlock, differ on some target.
func (c *comparer) findDifference(test *litmus.Test) string {
	// The bound is for the loops that only the state search makes finite.
	unreduced := harness.NewSession(test, harness.Options{Strategy: explore.GraphOnly, Bound: 5})
	defer unreduced.Close()
	reduced := harness.NewSession(test, harness.Options{Strategy: explore.StatesOnly, DisablesFallbacks: true})
	defer reduced.Close()
	for _, target := range c.targets {
		actual := reduced.Check(c.t.Context(), target)
		if strings.Contains(actual.Reason, "may spin forever") {
			c.inconclusiveCounts[actual.Reason]++
			return "" // the unreduced search decides such a program
		}
		expected := unreduced.Check(c.t.Context(), target)
		actualStates, expectedStates := listStates(actual), listStates(expected)
		isInconclusive := strings.Contains(actual.Reason, "inconclusive")
		switch {
		case !isInconclusive && (actual.Reason != "" || !isSubset(expectedStates, actualStates)),
			expected.Reason == "" && !isSubset(actualStates, expectedStates):
			return fmt.Sprintf("on %s under %s: found %v %s, expected %v", target.Model.Name(), target.Policy.Name, actualStates, actual.Reason, expectedStates)
		case isInconclusive:
			c.inconclusiveCounts[actual.Reason]++
		case expected.Reason == "":
			c.comparisonCount++
		}
	}
	return ""
}

func (c *comparer) checkProperty(property gopter.Prop) {
	parameters := gopter.DefaultTestParametersWithSeed(*firstSeed)
	parameters.MinSuccessfulTests = *programCount
	properties := gopter.NewProperties(parameters)
	properties.Property("the outcomes are those of the unreduced search", property)
	properties.TestingRun(c.t)
	c.t.Log(c.comparisonCount, "comparisons; inconclusive:", c.inconclusiveCounts)
	assert.Greater(c.t, c.comparisonCount, *programCount*len(c.targets)/2, "expected both searches to complete for most programs")
}

func TestStateSearch_PreservesOutcomesOfRandomThreads(t *testing.T) {
	newComparer(t, "hotspot", "hotspot-ports", "none").checkGenerator(generateThreads)
}

func TestStateSearch_PreservesOutcomesOfSparseThreads(t *testing.T) {
	newComparer(t, "hotspot").checkGenerator(generateSparseThreads)
}

func (c *comparer) checkGenerator(generate func(seed uint64) [][]statement) {
	c.checkProperty(prop.ForAllNoShrink(func(seed uint64) string {
		threads := generate(seed)
		if difference := c.findDifference(buildTest(threads)); difference != "" {
			return fmt.Sprintf("%s for threads %+v", difference, threads)
		}
		return ""
	}, gen.UInt64()))
}

func TestStateSearch_PreservesOutcomesOfRandomBytecode(t *testing.T) {
	c := newComparer(t, "hotspot-ports", "none")
	options := arbitrary.Options{MaxAccesses: 8, MaxVariables: 3, Modes: true, Fences: true, Atomics: true, WeakAtomics: true, Dependencies: true, Branches: true}
	c.checkProperty(prop.ForAll(func(p litmusgen.Program) string {
		test, err := p.BuildTest()
		require.NoError(t, err)
		return c.findDifference(test)
	}, arbitrary.NewGenerator(options)))
}

// In this program, a step that was explored as independent conflicts with an early load by the time of the replay.
func TestStateSearch_ReplaysStepThatIsNoLongerIndependent(t *testing.T) {
	session := harness.NewSession(buildTest(generateThreads(14361603253325803829)), harness.Options{Strategy: explore.StatesOnly, DisablesFallbacks: true})
	defer session.Close()
	for _, target := range newComparer(t, "hotspot").targets {
		assert.Empty(t, session.Check(t.Context(), target).Reason, target.Model.Name())
	}
}
