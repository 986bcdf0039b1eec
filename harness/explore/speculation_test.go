package explore_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/java"
	"jmmcheck/models/program"
)

// newIncrementSearch returns the search on the Java model of threads that each increment x incrementCount times.
func newIncrementSearch(mode models.Mode, threadCount, incrementCount int) *explore.Search {
	access := program.Access{Cell: x.Cell, Mode: mode}
	increment := func(p program.MemoryInterface) {
		for range incrementCount {
			p.Store(access, p.Compute(func(a, b uint64) uint64 { return a + b }, p.Load(access), one))
		}
	}
	return &explore.Search{
		Trees: symexec.New(slices.Repeat(funcProgram{increment}, threadCount)), Axioms: java.Model{}.Axioms(),
		OnPassStart: func() {}, GetVisitor: func(int) explore.Visitor { return &searchCounter{} },
	}
}

// Coherence excludes every cycle through one opaque variable, so such a search needs no promise.
func TestSearch_RepeatsForPromisesOnlyIfCycleIsPossible(t *testing.T) {
	countPasses := func(mode models.Mode) (passCount int) {
		search := newIncrementSearch(mode, 3, 1)
		search.OnPassStart = func() { passCount++ }
		require.NoError(t, search.Run(t.Context()))
		return passCount
	}
	assert.Equal(t, 1, countPasses(models.Opaque))
	assert.Greater(t, countPasses(models.Plain), 1)
}

// No promise of an increment is kept. Unless each is refuted first, their values multiply.
func TestSearch_RefutesPromiseBeforeResolvingOtherLoads(t *testing.T) {
	search := newIncrementSearch(models.Plain, 2, 3)
	search.Budget = explore.NewBudget(3 << 20)
	require.NoError(t, search.Run(t.Context()))
}
