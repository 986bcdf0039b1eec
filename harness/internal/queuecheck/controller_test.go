package queuecheck_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/internal/queuecheck"
	"jmmcheck/interp/summary"
	"jmmcheck/litmus"
)

// findFinalLevel returns the level of the last search, in which report is called. Only the check of shared mode fails.
func findFinalLevel(t *testing.T, report func(*queuecheck.Controller)) (finalLevel summary.Level) {
	t.Helper()
	c := &queuecheck.Controller{CheckTest: func(_ context.Context, test *litmus.Test, _ *barriers.Target) *queuecheck.Result {
		return &queuecheck.Result{Holds: !strings.HasSuffix(test.Name, "SharedMode")}
	}}
	c.RunSearch(t.Context(), new(barriers.Target), func(_ context.Context, level summary.Level) {
		finalLevel = level
		report(c)
	})
	return finalLevel
}

func TestController_ChecksEachFeature(t *testing.T) {
	assert.Equal(t, summary.NoQueue, findFinalLevel(t, func(c *queuecheck.Controller) { c.RecordUse(summary.ExclusiveMode|summary.Conditions, nil) }))
	assert.Equal(t, summary.RealCode, findFinalLevel(t, func(c *queuecheck.Controller) { c.RecordUse(summary.ExclusiveMode|summary.SharedMode, nil) }))
}

func TestController_KeepsLowestLimit(t *testing.T) {
	assert.Equal(t, summary.RealCode, findFinalLevel(t, func(c *queuecheck.Controller) {
		c.RecordUse(summary.ExclusiveMode, nil)
		c.LimitLevel(summary.RealCode)
		c.LimitLevel(summary.AtomicQueue)
	}))
}
