package harness_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/internal/decisiontree"
	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
	"jmmcheck/models/registry"
)

// observedValues holds the values that the threads of newCombinedProgram read.
type observedValues struct{ y, x, first, second uint64 }

// Without barriers, hardware allows the first two behaviours, which Java forbids. Only Java allows the third.
func (s observedValues) isStoreBuffered() bool    { return s.y == 0 && s.x == 0 }
func (s observedValues) areStoresReordered() bool { return s.x == 1 && min(s.first, s.second) < 2 }
func (s observedValues) areReadsReordered() bool  { return s.first > s.second }

// newCombinedProgram combines store buffering, message passing and read-read coherence.
// formatOutcome returns its outcome, and onReadsReordered the error of a thread whose two
// plain loads were reordered.
func newCombinedProgram(formatOutcome func(observedValues) string, onReadsReordered func() error) *harnesstest.Program {
	const first, second = r1 + 8, r1 + 16
	s := harnesstest.NewProgram(func(t thread) error {
		t.PutPlain(z, one)
		t.PutPlain(z, program.NewConst(2))
		t.PutVolatile(x, one)
		t.PutPlain(r0, t.GetVolatile(y))
		return nil
	}, func(t thread) error {
		t.PutVolatile(y, one)
		t.PutPlain(r1, t.GetVolatile(x))
		a, b := t.GetPlain(z), t.GetPlain(z)
		t.PutPlain(first, a)
		t.PutPlain(second, b)
		if t.Branch(a) > t.Branch(b) {
			return onReadsReordered()
		}
		return nil
	})
	s.CustomObserver = &litmus.CodeObserver{
		ComputeOutcome: func(final func(program.Cell) uint64) (string, error) {
			readFinalValue := func(addr models.Addr) uint64 { return final(harnesstest.NewCell(addr)) }
			return formatOutcome(observedValues{readFinalValue(r0), readFinalValue(r1), readFinalValue(first), readFinalValue(second)}), nil
		},
		GradeOutcome: func(string) (bool, string) { return false, "" },
	}
	return s
}

func returnNil() error { return nil }

func TestClassify_OutcomeIsAllowedIfAnyJMMExecutionHasIt(t *testing.T) {
	s := newCombinedProgram(func(s observedValues) string {
		switch {
		case s.areReadsReordered(), s.isStoreBuffered() && s.first > 0:
			return "buffered or reads reordered"
		case s.isStoreBuffered():
			return "buffered"
		}
		return "other"
	}, returnNil)
	assert.Equal(t, []string{"buffered!", "buffered or reads reordered", "other"}, harnesstest.ListOutcomes(s.Check(t, "x86-tso", "none")))
}

func TestClassify_PartialJMMSearchForbidsNothingOnNextModel(t *testing.T) {
	hardware, err := registry.ResolveModels("x86-tso,sparc-pso")
	require.NoError(t, err)
	none, err := policy.Load("none")
	require.NoError(t, err)
	for _, names := range [][2]string{{"buffered", "stores reordered"}, {"stores reordered", "buffered"}} {
		s := newCombinedProgram(func(s observedValues) string {
			switch {
			case s.areReadsReordered():
				return names[s.first-1]
			case s.isStoreBuffered():
				return "buffered"
			case s.areStoresReordered():
				return "stores reordered"
			}
			return "other"
		}, returnNil)
		results := harness.Check(t.Context(), []*litmus.Test{s.BuildTest()}, harness.Options{Models: hardware, Policy: none})
		assert.Equal(t, []string{"buffered", "other"}, harnesstest.ListOutcomes(results[0]))
		assert.Equal(t, []string{"buffered", "other", "stores reordered"}, harnesstest.ListOutcomes(results[1]))
	}
}

func formatStoreBufferingOutcome(s observedValues) string {
	if s.isStoreBuffered() {
		return "buffered"
	}
	return "other"
}

func TestClassify_TruncatedJMMSearchIsIncomplete(t *testing.T) {
	result := newCombinedProgram(formatStoreBufferingOutcome, func() error { return &program.BoundExceededError{Reason: "bound exceeded"} }).Check(t, "x86-tso", "none")
	assert.Equal(t, verdict.Incomplete, result.Verdict)
	assert.Equal(t, "cannot tell whether Java allows every outcome: bound exceeded", result.Reason)
	assert.Equal(t, []string{"buffered", "other"}, harnesstest.ListOutcomes(result))
}

// The observer reads too many cells to be cached, so its call counts show which searches ran.
func TestClassify_SearchesJMMOnlyForUnconfirmedOutcomes(t *testing.T) {
	countObserverCalls := func(model, barriers string, formatOutcome func(observedValues) string) (counts [2]int) {
		hardware, err := registry.ResolveModels(model)
		require.NoError(t, err)
		loaded, err := policy.Load(barriers, registry.ListModels()...)
		require.NoError(t, err)
		options, count := harness.Options{Models: hardware, Policy: loaded}, 0
		combined := newCombinedProgram(formatOutcome, returnNil)
		observer := combined.CustomObserver.(*litmus.CodeObserver)
		computeOutcome := observer.ComputeOutcome
		observer.ComputeOutcome = func(final func(program.Cell) uint64) (string, error) {
			for i := range models.Addr(decisiontree.MaxDepth) {
				final(harnesstest.NewCell(r1 + 1024 + 8*i))
			}
			count++
			return computeOutcome(final)
		}
		session := harness.NewSession(combined.BuildTest(), options)
		defer session.Close()
		for i := range counts {
			session.Check(t.Context(), options.BuildTargets()[0])
			counts[i], count = count, 0
		}
		return counts
	}
	sound, forbidden := countObserverCalls("arm64", "hotspot", formatStoreBufferingOutcome), countObserverCalls("x86-tso", "none", formatStoreBufferingOutcome)
	allowed := countObserverCalls("x86-tso", "none", func(s observedValues) string {
		if s.areReadsReordered() {
			return "buffered"
		}
		return formatStoreBufferingOutcome(s)
	})
	assert.Equal(t, sound[1], sound[0], "expected no JMM search without an unconfirmed outcome")
	assert.Less(t, forbidden[1], forbidden[0], "expected a complete JMM search to be cached")
	assert.Equal(t, forbidden[1], allowed[1], "expected a confirmed outcome to be cached")
	assert.Less(t, allowed[0], forbidden[0], "expected the JMM search to stop once every outcome is confirmed")
}

func TestCheck_WeakCASFailsSpuriouslyOnArm64AndJMM(t *testing.T) {
	s := harnesstest.NewProgram(func(t thread) error {
		_, stored := t.CompareAndSwap(atomicX, zero, one, true)
		t.PutPlain(r0, stored)
		return nil
	})
	assert.Equal(t, []string{"0 0", "1 0"}, harnesstest.ListOutcomes(s.Check(t, "arm64", "hotspot")))
	assert.Equal(t, []string{"1 0"}, harnesstest.ListOutcomes(s.Check(t, "x86-tso", "hotspot")))

	// x86 without barriers reaches "0 0" only by store buffering, and Java only by a spurious failure.
	s = harnesstest.NewStoreBuffering()
	second := s.Bodies[1]
	s.Bodies[1] = func(t thread) error {
		if _, stored := t.CompareAndSwap(program.Access{Cell: harnesstest.NewCell(z), Mode: models.Opaque}, zero, one, true); t.IsEqual(stored, 0) {
			return nil
		}
		return second(t)
	}
	assert.Contains(t, harnesstest.ListOutcomes(s.Check(t, "x86-tso", "none")), "0 0")
}

// newThreeOutcomeProgram has one execution for each value of x below 3, and uses observe as its observer.
func newThreeOutcomeProgram(observe func(final func(program.Cell) uint64) (string, error)) *harnesstest.Program {
	s := harnesstest.NewProgram(func(t thread) error {
		t.PutPlain(y, one)
		t.PutPlain(x, program.NewConst(uint64(t.Choose(3))))
		return nil
	})
	s.CustomObserver = &litmus.CodeObserver{ComputeOutcome: observe, GradeOutcome: func(string) (bool, string) { return false, "" }}
	return s
}

func TestObserver_SetupLosesNoOutcome(t *testing.T) {
	for name, setUp := range map[string]func(final func(program.Cell) uint64) error{
		"reads another cell": func(final func(program.Cell) uint64) error { final(harnesstest.NewCell(y)); return nil },
		"restarts":           func(func(program.Cell) uint64) error { return program.ErrRestart },
	} {
		done := false
		result := newThreeOutcomeProgram(func(final func(program.Cell) uint64) (string, error) {
			if !done {
				done = true
				if err := setUp(final); err != nil {
					return "", err
				}
			}
			return fmt.Sprint(final(harnesstest.NewCell(x))), nil
		}).Check(t, "sc", "hotspot")
		assert.Equal(t, verdict.Holds, result.Verdict, name)
		assert.Equal(t, []string{"0", "1", "2"}, harnesstest.ListOutcomes(result), name)
	}
}

func TestSession_CachesObserverAcrossTargets(t *testing.T) {
	hardware, err := registry.ResolveModels("arm64,x86-tso")
	require.NoError(t, err)
	callCounts := map[observedValues]int{}
	combined := newCombinedProgram(func(s observedValues) string { callCounts[s]++; return "other" }, returnNil)
	options := harness.Options{Models: hardware}
	session := harness.NewSession(combined.BuildTest(), options)
	defer session.Close()
	session.Check(t.Context(), options.BuildTargets()[0])
	require.NotEmpty(t, callCounts)
	clear(callCounts)
	assert.Equal(t, verdict.Holds, session.Check(t.Context(), options.BuildTargets()[1]).Verdict)
	assert.Empty(t, callCounts)
}
