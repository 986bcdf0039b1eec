package natives_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness"
	"jmmcheck/models"
	"jmmcheck/models/x86tso"
)

func TestCompareAndSet_FailureOnByteIsNoFence(t *testing.T) {
	actual := map[string][]string{}
	for _, result := range harness.Check(t.Context(), readTests(t, "NarrowAtomics.java"), harness.Options{Models: []models.Model{x86tso.Model{}}}) {
		assert.Empty(t, result.Reason)
		name := strings.TrimPrefix(result.Test.Name, "NarrowAtomics.")
		for _, outcome := range result.Outcomes() {
			actual[name] = append(actual[name], outcome.State)
		}
	}
	assert.Equal(t, map[string][]string{
		"FailingByte":  {"0, 0", "0, 1", "1, 0", "1, 1"},
		"FailingInt":   {"0, 1", "1, 0", "1, 1"},
		"ByteSpinLock": {"2"},
	}, actual)
}
