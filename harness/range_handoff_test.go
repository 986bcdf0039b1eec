package harness_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
	"jmmcheck/models/registry"
)

var handoffCount = flag.Int("handoffs", 100, "the number of random programs that pass an array with partial barriers")

// elementAccess is a load or a store of one element, which a fence may follow.
type elementAccess struct {
	Index                int
	IsStore, IsDependent bool
	// IsOutside selects a shared cell outside the array instead.
	IsOutside bool
	Fence     models.Barrier
}

// handoffPhase is one thread's use of the array, between a load and a store of its address.
type handoffPhase struct {
	AcquireFence, ReleaseFence models.Barrier
	Accesses                   []elementAccess
	// PublishesSum makes the final store depend on the loaded elements.
	PublishesSum bool
}

// generateHandoff returns the phases of the owner, of the receiver, and of the owner again.
func generateHandoff(seed uint64) (phases [3]handoffPhase) {
	random := rand.New(rand.NewPCG(seed, 0))
	drawFence := func() models.Barrier {
		if random.IntN(2) == 0 {
			return models.FullBarrier
		}
		return []models.Barrier{0, 0, models.LoadLoad, models.LoadStore, models.StoreLoad, models.StoreStore, models.LoadLoad | models.LoadStore, models.InstructionSync}[random.IntN(8)]
	}
	for i := range phases {
		phase := handoffPhase{AcquireFence: drawFence(), ReleaseFence: drawFence(), PublishesSum: random.IntN(4) == 0}
		for range 1 + random.IntN(4) {
			access := elementAccess{Index: random.IntN(arrayLength), IsStore: random.IntN(2) == 0, IsDependent: random.IntN(3) != 0}
			if access.IsOutside = random.IntN(4) == 0; random.IntN(4) == 0 {
				access.Fence = drawFence()
			}
			phase.Accesses = append(phase.Accesses, access)
		}
		phases[i] = phase
	}
	return phases
}

// runAccesses returns a number that encodes the loaded values. It stores value.
func (p *handoffPhase) runAccesses(t thread, array program.Value, value uint64) (sum program.Value) {
	emitFence := func(fence models.Barrier) {
		if fence != 0 {
			t.Membar(fence, 0)
		}
	}
	base := models.Addr(t.Branch(array))
	emitFence(p.AcquireFence)
	for _, access := range p.Accesses {
		a := program.Access{Cell: harnesstest.NewCell(base + 8*models.Addr(access.Index))}
		if access.IsOutside {
			a.Addr = harnesstest.R1 + 8
		}
		if access.IsDependent {
			a.AddressDependency = array.SymbolID
		}
		if access.IsStore {
			t.Store(a, program.NewConst(value))
		} else {
			sum = t.Compute(func(sum, v uint64) uint64 { return 5*sum + v + 1 }, sum, t.Load(a))
		}
		emitFence(access.Fence)
	}
	emitFence(p.ReleaseFence)
	return sum
}

func (p *handoffPhase) publishArray(t thread, addr models.Addr, sum program.Value) {
	array := program.NewConst(uint64(program.ThreadID(0).ArenaBase()))
	if p.PublishesSum {
		array = t.Compute(func(array, _ uint64) uint64 { return array }, array, sum)
	}
	t.PutPlain(addr, array)
}

func buildHandoffTest(phases [3]handoffPhase) *litmus.Test {
	p := harnesstest.NewProgram(func(t thread) error {
		array := t.AllocateObject(128)
		t.PutVolatile(harnesstest.Z, program.NewConst(uint64(array)))
		sum := phases[0].runAccesses(t, program.NewConst(uint64(array)), 1)
		phases[0].publishArray(t, harnesstest.X, sum)
		if returned := t.GetPlain(harnesstest.Y); t.Branch(returned) != 0 {
			sum = t.Compute(func(first, second uint64) uint64 { return first + 1000*(second+1) }, sum, phases[2].runAccesses(t, returned, 3))
		}
		t.PutPlain(harnesstest.R0, sum)
		return nil
	}, func(t thread) error {
		allocated := t.GetVolatile(harnesstest.Z)
		if t.Branch(allocated) == 0 {
			return nil
		}
		for index := range arrayLength { // these loads make the array a range
			t.GetField(allocated, arrayLength+index, models.Plain)
		}
		t.Membar(models.FullBarrier, 0)
		if array := t.GetPlain(harnesstest.X); t.Branch(array) != 0 {
			sum := phases[1].runAccesses(t, array, 2)
			phases[1].publishArray(t, harnesstest.Y, sum)
			t.PutPlain(harnesstest.R1, t.Compute(harnesstest.AddValues, sum, program.NewConst(1)))
		}
		return nil
	})
	return p.BuildTest()
}

func TestRanges_PartialBarriersPreserveOutcomes(t *testing.T) {
	allModels, err := registry.ResolveModels("all")
	require.NoError(t, err)
	for seed := range uint64(*handoffCount) {
		phases := generateHandoff(seed)
		options := harness.Options{Models: allModels, Strategy: []explore.Strategy{explore.GraphOnly, explore.StatesFirst}[seed%2]}
		actual := harness.Check(t.Context(), []*litmus.Test{buildHandoffTest(phases)}, options)
		options.Strategy, options.DisablesRanges = explore.GraphOnly, true
		for i, expected := range harness.Check(t.Context(), []*litmus.Test{buildHandoffTest(phases)}, options) {
			description := fmt.Sprintf("seed %d on %s: %+v", seed, expected.Model.Name(), phases)
			assert.Equal(t, expected.Reason, actual[i].Reason, description)
			assert.Equal(t, harnesstest.ListOutcomes(expected), harnesstest.ListOutcomes(actual[i]), description)
		}
	}
}
