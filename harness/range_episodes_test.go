package harness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
	"jmmcheck/models/registry"
)

// In each program, thread 0 allocates an array that becomes a range.
func TestRanges_EpisodesPreserveOutcomes(t *testing.T) {
	const x, y, z = harnesstest.X, harnesstest.Y, harnesstest.Z
	array, one := program.ThreadID(0).ArenaBase(), program.NewConst(1)
	lastElement := array + 8*arrayLength
	fillArray := func(t thread, v program.Value) {
		for index := range models.Addr(arrayLength) {
			t.PutPlain(array+8*index, v)
		}
	}
	allocateArray := func(t thread, v program.Value) {
		t.AllocateObject(128)
		fillArray(t, v)
	}
	sumArray := func(t thread, reference program.Value) (sum program.Value) {
		for index := range arrayLength {
			sum = t.Compute(harnesstest.AddValues, sum, t.GetField(reference, index, models.Plain))
		}
		return sum
	}
	publishArray := func(t thread) { t.PutVolatile(x, program.NewConst(uint64(array))) }
	// receiveArray also stores to z, which is an input for the other thread.
	receiveArray := func(t thread) {
		t.PutPlain(z, one)
		if reference := t.GetVolatile(x); t.Branch(reference) != 0 {
			t.PutPlain(harnesstest.R0, sumArray(t, reference))
		}
	}
	for name, c := range map[string]struct {
		model           string
		owner, receiver func(thread)
	}{
		"a load without the address dependency of earlier ones": {"arm64", func(t thread) {
			allocateArray(t, one)
			t.PutPlain(lastElement, one)
			publishArray(t)
		}, func(t thread) {
			if reference := t.GetPlain(x); t.Branch(reference) != 0 {
				sum, last := sumArray(t, reference), t.GetPlain(lastElement)
				t.PutPlain(harnesstest.R0, sum)
				t.PutPlain(harnesstest.R1, last)
			}
		}},
		"a load, then a store to another element, then StoreStore": {"arm64", func(t thread) {
			allocateArray(t, one)
			t.Membar(models.FullBarrier, 0)
			sum := sumArray(t, program.NewConst(uint64(array)))
			t.PutPlain(lastElement, one)
			t.Membar(models.StoreStore, 0)
			t.PutPlain(x, one)
			t.PutPlain(harnesstest.R0, sum)
		}, func(t thread) {
			if t.IsEqual(t.GetVolatile(x), 1) {
				fillArray(t, program.NewConst(2))
			}
		}},
		"a store to the range between StoreLoad and another store": {"sparc-pso", func(t thread) {
			allocateArray(t, one)
			publishArray(t)
			t.PutPlain(y, one)
			t.Membar(models.StoreLoad, 0)
			t.PutPlain(lastElement, one)
			t.PutPlain(z, one)
		}, func(t thread) {
			if reference := t.GetVolatile(x); t.Branch(reference) != 0 {
				sumArray(t, reference)
				flag, data := t.GetPlain(z), t.GetPlain(y)
				t.PutPlain(harnesstest.R0, flag)
				t.PutPlain(harnesstest.R1, data)
			}
		}},
		"a stored value that is not yet known": {"arm64", func(t thread) {
			allocateArray(t, t.GetPlain(z))
			publishArray(t)
		}, receiveArray},
		"an atomic on an element": {"arm64", func(t thread) {
			allocateArray(t, one)
			t.RunAtSite(policy.AtomicVolatile, array, models.Volatile, func(a program.Access) { t.Update(a, harnesstest.AddValues, one) })
			publishArray(t)
		}, receiveArray},
		"equal stores after different snapshots": {"arm64", func(t thread) {
			allocateArray(t, program.NewConst(1+t.Branch(t.GetPlain(z))))
			t.Membar(models.StoreStore, 0)
			t.PutPlain(lastElement, one)
			publishArray(t)
		}, receiveArray},
		"plain accesses that order two episodes": {"x86", func(t thread) {
			allocateArray(t, one)
			t.Membar(models.StoreStore, 0)
			t.GetPlain(array)
			t.PutPlain(x, one)
			if t.IsEqual(t.GetPlain(y), 1) {
				t.PutPlain(harnesstest.R0, sumArray(t, program.NewConst(uint64(array))))
			}
		}, func(t thread) {
			if t.IsEqual(t.GetPlain(x), 1) {
				fillArray(t, program.NewConst(2))
				t.PutVolatile(y, one)
			}
		}},
	} {
		selected, err := registry.ResolveModels(c.model)
		require.NoError(t, err)
		listOutcomes := func(disablesRanges bool) []string {
			p := harnesstest.NewProgram(func(t thread) error { c.owner(t); return nil }, func(t thread) error { c.receiver(t); return nil })
			result := harness.Check(t.Context(), []*litmus.Test{p.BuildTest()}, harness.Options{Models: selected, Strategy: explore.GraphOnly, DisablesRanges: disablesRanges})[0]
			assert.Empty(t, result.Reason, name)
			return harnesstest.ListOutcomes(result)
		}
		assert.Equal(t, listOutcomes(true), listOutcomes(false), name)
	}
}
