package environment_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/stress"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/classpath"
	"jmmcheck/litmus"
	"jmmcheck/litmus/input"
	"jmmcheck/models"
	"jmmcheck/models/x86tso"
)

const (
	randomSample    = "The random numbers tried are a sample."
	hashSample      = "The identity hashes tried are a sample."
	librarySample   = "The JDK's internal random numbers tried are a sample."
	clockSample     = "The clock readings tried in set-up are a sample."
	threadIDSample  = "The thread ids tried are a sample."
	processorSample = "The processor counts tried are a sample."
)

type summary struct {
	verdict     verdict.Verdict
	outcomes    string
	assumptions []string
}

func newSummary(v verdict.Verdict, outcomes string, assumptions ...string) summary {
	return summary{v, outcomes, assumptions}
}

var expectedSummaries = map[string]summary{
	"BranchOnThreadLocalRandom": newSummary(verdict.Holds, "1 | 2"),
	"DrawInSetUp":               newSummary(verdict.Holds, "false, false | false, true | true, false | true, true"),
	"DrawInLazyInitializer":     newSummary(verdict.Holds, "0, 0 | 1, 1"),
	"DrawInArbiter":             newSummary(verdict.Holds, "-1 | 0 | 1"),
	"SumOfDraws":                newSummary(verdict.Holds, "false | true"),
	"RejectedDraws":             newSummary(verdict.Holds, "0, 1 | 0, 2 | 1, 0 | 1, 2 | 2, 0 | 2, 1", randomSample),
	"TooManyBranches":           newSummary(verdict.Incomplete, "false | true", randomSample),
	"WarmThreadLocal":           newSummary(verdict.Holds, "0, true | 1, true"),
	"SkipList":                  newSummary(verdict.Holds, "2", librarySample),
	"StoredDraw":                newSummary(verdict.Holds, "false | true", randomSample),
	"RareDraws":                 newSummary(verdict.Holds, "0 | 1 | 2 | 3 | 4 | 5 | 6", randomSample),
	"RandomBytes":               newSummary(verdict.Holds, "false | true", randomSample),
	"Shuffle":                   newSummary(verdict.Holds, "1, 2 | 1, 3 | 2, 1 | 2, 3 | 3, 1 | 3, 2"),
	"RandomUuids":               newSummary(verdict.Holds, "false, 4, false | false, 4, true", randomSample),
	"SeededGenerators":          newSummary(verdict.Holds, "30, 30, 77"),
	"GeneratorSubclasses":       newSummary(verdict.Holds, "0, false | 0, true"),
	"ClockInSetUp":              newSummary(verdict.Holds, "false, false, false | false, false, true | false, true, false | false, true, true", clockSample),
	"UnusedValues":              newSummary(verdict.Holds, "1"),

	"HashStripes":              newSummary(verdict.Holds, "1 | 2", hashSample),
	"ConsistentHash":           newSummary(verdict.Holds, "true, false | true, true", hashSample),
	"LockOrderWithTieBreak":    newSummary(verdict.Holds, "-1, 1, 2 | 0, 0, 2 | 1, -1, 2", hashSample),
	"LockOrderWithoutTieBreak": newSummary(verdict.Violated, "0 | deadlock", hashSample),
	"HashInSpinLoop":           newSummary(verdict.Violated, "0 | 1", hashSample),
	"IterationOrder":           newSummary(verdict.Holds, "DAYS, 1 | DAYS, 2 | HOURS, 1 | HOURS, 2", librarySample, hashSample),
	"IdentityKeys":             newSummary(verdict.Holds, "1, 2", librarySample, hashSample),
	"ThreadIds":                newSummary(verdict.Holds, "false, false, false | false, false, true | false, true, false | false, true, true", threadIDSample),
	"ProcessorCount":           newSummary(verdict.Holds, "false, true | true, true", processorSample),
	"IndirectHashes":           newSummary(verdict.Holds, "0 | 1 | 2 | 3 | 4", hashSample),
	"ReflectiveProcessorCount": newSummary(verdict.Holds, "true", processorSample),

	"ReflectiveReferent":         newSummary(verdict.Incomplete, "false | true"),
	"UnreachableDuringSetUp":     newSummary(verdict.Incomplete, "false"),
	"UnreachableKeyDuringSetUp":  newSummary(verdict.Incomplete, "1"),
	"CollectedDuringSetUp":       newSummary(verdict.Incomplete, "true"),
	"ReachableDuringSetUp":       newSummary(verdict.Holds, "false, 2"),
	"UnreachableReferents":       newSummary(verdict.Incomplete, "false, false, false | true, true, false | true, true, true"),
	"UnreachableKey":             newSummary(verdict.Incomplete, "0 | 1"),
	"OverwrittenStrongReference": newSummary(verdict.Incomplete, "false"),
	"DeadLocalReferent":          newSummary(verdict.Incomplete, "false"),
	"ReachableReferents":         newSummary(verdict.Holds, "false, 1, false, 2"),
	"PublishedReferent":          newSummary(verdict.Holds, "false"),
	"Finalizer":                  newSummary(verdict.Incomplete, "false | true"),
	"CleaningAction":             newSummary(verdict.Incomplete, "false"),
}

func getShortName(test *litmus.Test) string { return strings.TrimPrefix(test.Name, "Environment.") }

func TestEnvironment_ValuesThatMatterAreExplored(t *testing.T) {
	if _, err := classpath.FindJDK(); err != nil {
		t.Skip("needs a JDK")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	tests, errs := input.ReadTests(t.Context(), []string{"testdata"}, input.Options{})
	require.Empty(t, errs)
	require.Len(t, tests, len(expectedSummaries))
	options := harness.Options{Models: []models.Model{x86tso.Model{}}}

	t.Run("check", func(t *testing.T) {
		for _, result := range harness.Check(t.Context(), tests, options) {
			var states []string
			for _, outcome := range result.Outcomes() {
				states = append(states, outcome.State)
			}
			name := getShortName(result.Test)
			actual := summary{result.Verdict, strings.Join(states, " | "), result.Assumptions}
			assert.Equal(t, expectedSummaries[name], actual, "%s: %s", name, result.Reason)
			switch name {
			case "UnusedValues":
				assert.Equal(t, uint64(1), result.Executions, "an unused value adds no search")
			case "LockOrderWithoutTieBreak":
				assert.Contains(t, result.Witnesses[0].Reason, "the environment supplied identity hash 1, identity hash 1")
			}
		}
	})

	t.Run("stress", func(t *testing.T) {
		sampled := slices.DeleteFunc(slices.Clone(tests), func(test *litmus.Test) bool {
			return !slices.Contains([]string{"DrawInSetUp", "DrawInLazyInitializer", "Shuffle", "LockOrderWithTieBreak"}, getShortName(test))
		})
		for _, result := range stress.Run(t.Context(), sampled, stress.Options{Options: options, SampleCount: 60}) {
			var states []string
			for _, frequency := range result.Histogram {
				if frequency.Count > 0 {
					states = append(states, frequency.State)
				}
			}
			name := getShortName(result.Test)
			actual := summary{result.Verdict, strings.Join(states, " | "), result.Assumptions}
			assert.Equal(t, expectedSummaries[name], actual, "%s: %s", name, result.Reason)
		}
	})
}
