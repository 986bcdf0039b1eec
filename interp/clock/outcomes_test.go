package clock_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/stress"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/classpath"
	"jmmcheck/litmus"
	"jmmcheck/litmus/input"
	"jmmcheck/models"
	"jmmcheck/models/arm64"
)

// expectedOutcomes has the complete outcome set of each test in Clocks.java, on arm64.
var expectedOutcomes = map[string]string{
	"Unused":                     "false | true",
	"SeedsReadNoClock":           "false | true",
	"StoreBuffering":             "0, 0 | 0, 1 | 1, 0 | 1, 1",
	"LoadBuffering":              "0, 0 | 0, 1 | 1, 0 | 1, 1",
	"Monotonic":                  "0 | 1",
	"Thresholds":                 "true, false, false | true, true, false | true, true, true",
	"MonotonicAcrossThreads":     "0 | 1 | 2",
	"ObservesSleepOfOtherThread": "0, false | 0, true | 1, true",
	"OrderOfStoredReadings":      "-1 | 0 | 1",
	"ArbiterFollowsSleep":        "true",
	"BoxedTimestamp":             "0 | 1 | 2",
	"Expiry":                     "0 | 1 | 2",
	"Text":                       "false",
	"Instants":                   "false",
	"NearDeadline":               "false | true",
	"DistantDeadline":            "true, true",
	"DeadlockDespiteReadings":    "deadlock",
	"SleepsOutlastTimeout":       "false | true",
	"PollsOutlastTimeout":        "false | true",
	"PollsTakeTime":              "true",
	"TimeoutOutlastsSleeps":      "true",
	"TimedPoll":                  "false, true | true, false | true, true",
}

func getShortName(test *litmus.Test) string { return strings.TrimPrefix(test.Name, "Clocks.") }

func formatOutcomes(result *verdict.Result) string {
	var states []string
	for _, outcome := range result.Outcomes() {
		states = append(states, outcome.State)
	}
	return strings.Join(states, " | ")
}

func TestClock_GivesEveryTiming(t *testing.T) {
	if _, err := classpath.FindJDK(); err != nil {
		t.Skip("needs a JDK")
	}
	tests, errs := input.ReadTests(t.Context(), []string{"testdata"}, input.Options{})
	require.Empty(t, errs)
	require.Len(t, tests, len(expectedOutcomes))
	selectTests := func(names ...string) []*litmus.Test {
		return slices.DeleteFunc(slices.Clone(tests), func(test *litmus.Test) bool { return !slices.Contains(names, getShortName(test)) })
	}
	options := harness.Options{Models: []models.Model{arm64.Model{}}}

	t.Run("check", func(t *testing.T) {
		for _, result := range harness.Check(t.Context(), tests, options) {
			name := getShortName(result.Test)
			assert.Empty(t, result.Reason, name)
			assert.Equal(t, expectedOutcomes[name], formatOutcomes(&result), name)
			assert.Equal(t, name == "Text" || name == "Unused", slices.ContainsFunc(result.Assumptions, func(text string) bool { return strings.HasPrefix(text, "Text ") }), name)
			assert.False(t, name == "Text" && slices.Contains(result.Assumptions, "The clock readings tried are a sample."), "the arbiter's text decides nothing")
			if name == "Unused" || name == "SeedsReadNoClock" {
				assert.Equal(t, uint64(2), result.Executions, "%s: a reading that decides nothing adds no execution", name)
				assert.NotContains(t, result.Assumptions, "The clock readings tried are a sample.", name)
			}
		}
	})

	t.Run("states", func(t *testing.T) {
		options := options
		options.Strategy = explore.StatesFirst
		for _, result := range harness.Check(t.Context(), tests, options) {
			assert.Equal(t, expectedOutcomes[getShortName(result.Test)], formatOutcomes(&result), "%s: %s", result.Test.Name, result.Reason)
		}
	})

	t.Run("MaxStall", func(t *testing.T) {
		options := options
		options.Setup.MaxStall = 2 * time.Hour
		results := harness.Check(t.Context(), selectTests("DistantDeadline", "TimeoutOutlastsSleeps"), options)
		assert.Equal(t, "false, true | true, true", formatOutcomes(&results[0]))
		assert.Equal(t, "false | true", formatOutcomes(&results[1]))
	})

	t.Run("stress", func(t *testing.T) {
		sampled := selectTests("MonotonicAcrossThreads", "NearDeadline", "DistantDeadline")
		for _, result := range stress.Run(t.Context(), sampled, stress.Options{Options: options, SampleCount: 40}) {
			assert.Equal(t, verdict.Holds, result.Verdict, "%s: %s", result.Test.Name, result.Reason)
		}
	})
}
