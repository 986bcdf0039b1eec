package warmup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/internal/warmup"
	"jmmcheck/harness/stress"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/classpath"
	"jmmcheck/litmus"
	"jmmcheck/litmus/input"
	"jmmcheck/models"
	"jmmcheck/models/sparcpso"
	"jmmcheck/models/sparcrmo"
	"jmmcheck/models/x86tso"
)

func readTests(t *testing.T) map[string]*litmus.Test {
	if _, err := classpath.FindJDK(); err != nil {
		t.Skip(err)
	}
	tests, errs := input.ReadTests(t.Context(), []string{"testdata"}, input.Options{})
	require.Empty(t, errs)
	testsByName := map[string]*litmus.Test{}
	for _, test := range tests {
		testsByName[strings.TrimPrefix(test.Name, "Warm.")] = test
	}
	return testsByName
}

func TestCheck_CoversColdAndWarmStates(t *testing.T) {
	tests, x86, pso := readTests(t), x86tso.Model{}, sparcpso.Model{}
	for _, c := range []struct {
		name         string
		model        models.Model
		expected     verdict.Verdict
		variantCount int
	}{
		{"SimpleName", x86, verdict.Violated, 2},
		{"EnumTable", x86, verdict.Violated, 2},
		{"RandomProbe", x86, verdict.Violated, 2},
		{"StaticMap", x86, verdict.Violated, 2},
		{"LazyStatic", x86, verdict.Violated, 2},
		{"LazySetter", x86, verdict.Violated, 2},
		{"LazyElement", x86, verdict.Violated, 2},
		{"Memoized", x86, verdict.Violated, 2},
		{"StaticFields", x86, verdict.Violated, 2},
		{"Initializers", x86, verdict.Violated, 6},
		{"PartlyWarm", x86, verdict.Violated, 6},
		{"StaticThreadLocal", pso, verdict.Violated, 2},
		{"BehindWeakOutcome", pso, verdict.Violated, 2},
		{"StaticCounter", x86, verdict.Holds, 1},
		{"FailingUpdate", x86, verdict.Holds, 1},
		{"InstanceState", x86, verdict.Holds, 2},
		{"InstanceThreadLocal", pso, verdict.Holds, 2},
		{"FirstUse", x86, verdict.Holds, 2},
		{"ThreadLocalValue", x86, verdict.Holds, 1},
	} {
		options := harness.Options{Models: []models.Model{c.model}}
		session := harness.NewSession(tests[c.name], options)
		result := session.CheckWithWitnesses(t.Context(), options.BuildTargets()[0])
		assert.Equal(t, c.expected, result.Verdict, c.name)
		assert.Empty(t, result.Reason, c.name)
		assert.Len(t, session.ListVariants(), c.variantCount, c.name)
		for _, witness := range result.Witnesses {
			assert.Contains(t, witness.Reason, "an earlier sample has run", c.name)
		}
		session.Close()
	}
}

func TestCheck_UnsampledFillIsIncomplete(t *testing.T) {
	tests, options := readTests(t), harness.Options{Models: []models.Model{x86tso.Model{}}}
	for _, result := range harness.Check(t.Context(), []*litmus.Test{tests["RareEntry"], tests["RareFirstStore"]}, options) {
		assert.Equal(t, verdict.Incomplete, result.Verdict, result.Test.Name)
		assert.Contains(t, result.Reason, "no warm-up sample", result.Test.Name)
	}
}

func TestCheck_WarmUpStoreToItsOwnObjectIsNoFill(t *testing.T) {
	options := harness.Options{Models: []models.Model{x86tso.Model{}}}
	result := harness.Check(t.Context(), []*litmus.Test{readTests(t)["ThreadLocalGetThenSet"]}, options)[0]
	assert.Equal(t, verdict.Holds, result.Verdict, result.Reason)
}

func TestStress_SamplesWarmStates(t *testing.T) {
	options := stress.Options{Options: harness.Options{Models: []models.Model{x86tso.Model{}}}, SampleCount: 2000}
	result := stress.Run(t.Context(), []*litmus.Test{readTests(t)["SimpleName"]}, options)[0]
	assert.True(t, slices.ContainsFunc(result.Histogram, func(o stress.OutcomeFrequency) bool { return o.State == "0, 0" && o.Count > 0 }))
}

func TestListPlans_CoversEverySubsetUpToMaxCaches(t *testing.T) {
	var survey warmup.Survey
	for _, expectedCount := range []int{0, 1, 3, 7, 15, 31, 63, 8} {
		assert.Len(t, survey.ListPlans(2), expectedCount)
		survey.Caches = append(survey.Caches, warmup.Cache{{Name: fmt.Sprint(len(survey.Caches))}})
	}
}

func TestCheck_IgnoresFillSitesOfEarlierModels(t *testing.T) {
	tests := []*litmus.Test{readTests(t)["BehindIncoherentLoads"]}
	results := harness.Check(t.Context(), tests, harness.Options{Models: []models.Model{sparcrmo.Model{}, x86tso.Model{}}})
	assert.Contains(t, results[0].Reason, "no warm-up sample reaches")
	assert.Equal(t, verdict.Holds, results[1].Verdict, results[1].Reason)
}
