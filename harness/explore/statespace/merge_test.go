package statespace_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// In each program, two paths reach thread states that differ in one part of the key. Either path may be found first.
func TestStateSearch_KeepsDistinctThreadStatesApart(t *testing.T) {
	const x, y, z = harnesstest.X, harnesstest.Y, harnesstest.Z
	newStore := func(cell models.Addr, value uint64) statement {
		return statement{Kind: "store", Cell: cell, Value: value}
	}
	fullFence, storeFence, clearSecond := statement{Kind: "fence"}, statement{Kind: "fence", Value: 1}, statement{Kind: "clear", Register: 1}
	branchOnZ := []statement{{Kind: "load and branch", Cell: z}, clearSecond}
	readYThenX := []statement{newStore(z, 1), {Kind: "load", Cell: y}, fullFence, {Kind: "load", Cell: x, Register: 1}}
	c := newComparer(t, "hotspot")
	for skippedValue := range uint64(2) {
		makeOptional := func(s statement) []statement {
			return []statement{{Kind: "choose", Register: 1}, {Kind: "skip next", Register: 1, Value: skippedValue}, s, clearSecond, clearSecond}
		}
		for name, threads := range map[string][][]statement{
			"the frontier": {
				slices.Concat([]statement{newStore(x, 1)}, makeOptional(storeFence), branchOnZ, []statement{newStore(y, 1)}),
				readYThenX,
			},
			"the predecessors of a pending store": {
				slices.Concat([]statement{newStore(x, 1)}, makeOptional(storeFence), []statement{newStore(y, 1)}),
				readYThenX,
			},
			"a value in the history": {
				{
					{Kind: "choose", Register: 1}, {Kind: "store register", Cell: y, Register: 1}, clearSecond, newStore(y, 2), fullFence, newStore(x, 1),
				},
				{{Kind: "load and branch", Cell: x}, {Kind: "load", Cell: y}},
			},
			"a pin": {
				slices.Concat([]statement{{Kind: "load", Cell: x}}, makeOptional(statement{Kind: "load and branch", Cell: x}), branchOnZ, []statement{newStore(y, 1)}),
				{newStore(z, 1), {Kind: "load", Cell: y}, {Kind: "store register", Cell: x}},
			},
		} {
			assert.Empty(t, c.findDifference(buildTest(threads)), name)
		}
	}
	assert.Empty(t, c.inconclusiveCounts)
}

func TestStateSearch_PreservesOutcomesOfSpawnedThreads(t *testing.T) {
	one := program.NewConst(1)
	t.Run("a branch conflicts with a thread that has yet to start", func(t *testing.T) {
		p := harnesstest.NewProgram(func(t harnesstest.Thread) error {
			t.PutPlain(harnesstest.R0, program.NewConst(t.Branch(t.GetPlain(harnesstest.X))))
			return nil
		}, func(t harnesstest.Thread) error {
			t.Branch(t.GetPlain(harnesstest.Z))
			t.Spawn(0)
			t.PutVolatile(harnesstest.Z, one)
			return nil
		})
		p.SpawnedBody = func(t harnesstest.Thread, _ uint64) error {
			t.SpinUntil(1, func() bool { return t.IsEqual(t.GetVolatile(harnesstest.Z), 1) })
			t.PutPlain(harnesstest.X, one)
			return nil
		}
		c := newComparer(t, "hotspot")
		assert.Empty(t, c.findDifference(p.BuildTest()))
		assert.Empty(t, c.inconclusiveCounts)
	})
	t.Run("a thread with no acquire loads before its start", func(t *testing.T) {
		p := harnesstest.NewProgram(func(t harnesstest.Thread) error {
			t.PutPlain(harnesstest.X, one)
			t.Membar(models.FullBarrier, 0)
			t.Branch(t.GetPlain(harnesstest.Y))
			t.Spawn(0)
			return nil
		}, func(t harnesstest.Thread) error {
			t.PutPlain(harnesstest.R0, t.GetPlain(harnesstest.Y))
			return nil
		})
		p.SpawnedBody = func(t harnesstest.Thread, _ uint64) error {
			t.PutPlain(harnesstest.Y, t.Compute(harnesstest.AddValues, t.GetPlain(harnesstest.X), one))
			return nil
		}
		assert.Empty(t, newComparer(t, "hotspot").findDifference(p.BuildTest()))
	})
}
