package statespace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// describedThread is a thread whose only state, at the branches of branchAt, is their label and value.
type describedThread struct {
	harnesstest.Thread
	label uint64
	live  []program.Value
}

func newDescribedThread(t harnesstest.Thread) *describedThread {
	d := &describedThread{Thread: t}
	if tracker, ok := t.MemoryInterface.(program.StateTracker); ok {
		tracker.TrackState(func(w program.StateWriter) bool {
			w.WriteWord(d.label)
			for _, v := range d.live {
				w.WriteValue(v)
			}
			return d.label != 0
		})
	}
	return d
}

func (d *describedThread) branchAt(label uint64, v program.Value, live ...program.Value) uint64 {
	d.label, d.live = label, append([]program.Value{v}, live...)
	defer func() { d.label = 0 }()
	return d.Branch(v)
}

func newReference(addr models.Addr) program.Value { return program.NewConst(uint64(addr)) }

func checkWithStates(t *testing.T, p *harnesstest.Program) verdict.Result {
	t.Helper()
	session := harness.NewSession(p.BuildTest(), harness.Options{Strategy: explore.StatesOnly, DisablesFallbacks: true})
	defer session.Close()
	return session.Check(t.Context(), newComparer(t, "hotspot").targets[0])
}

func TestStateSearch_ResolvesLoadsOfOwnCells(t *testing.T) {
	for _, hasForeignStore := range []bool{false, true} {
		p := harnesstest.NewProgram(func(t harnesstest.Thread) error {
			object := t.AllocateObject(1)
			t.PutPlain(object, program.NewConst(uint64(1+t.Choose(2))))
			t.PutVolatile(harnesstest.X, newReference(object))
			newDescribedThread(t).branchAt(1, t.GetVolatile(harnesstest.Y)) // only the object tells the two choices apart
			t.PutPlain(harnesstest.R0, t.GetPlain(object))
			return nil
		}, func(t harnesstest.Thread) error {
			if object := t.GetPlain(harnesstest.X); t.Branch(object) != 0 {
				value := t.GetField(object, 0, models.Plain)
				if t.PutPlain(harnesstest.R1, value); hasForeignStore && t.Branch(value) == 2 {
					t.PutPlain(models.Addr(t.Branch(object)), program.NewConst(3))
				}
			}
			t.PutVolatile(harnesstest.Y, program.NewConst(1))
			return nil
		})
		c := newComparer(t, "hotspot", "none")
		assert.Empty(t, c.findDifference(p.BuildTest()))
		assert.Empty(t, c.inconclusiveCounts)
	}
}

func TestStateSearch_FindsConstantCellsInOnePass(t *testing.T) {
	const fieldCount = 14
	runCount := 0
	p := harnesstest.NewProgram(func(t harnesstest.Thread) error {
		runCount++
		object := t.AllocateObject(2 * fieldCount)
		for index := range fieldCount {
			t.PutPlain(object+models.Addr(16*index), program.NewConst(uint64(index)))
		}
		t.PutVolatile(harnesstest.X, newReference(object))
		return nil
	}, func(t harnesstest.Thread) error {
		var sum uint64
		if object := t.GetVolatile(harnesstest.X); t.Branch(object) != 0 {
			for index := range fieldCount {
				sum += t.Branch(t.GetField(object, 2*index, models.Plain))
			}
		}
		t.PutPlain(harnesstest.R0, program.NewConst(sum))
		return nil
	})
	result := checkWithStates(t, p)
	assert.Equal(t, []string{"0 0", "91 0"}, listStates(result))
	assert.Equal(t, verdict.Holds, result.Verdict)
	assert.Less(t, runCount, fieldCount, "expected the owner not to be recorded again for each cell")
}

// Each iteration allocates an object, and stores to a cell that another thread stores to, so none is effect-free.
func newAllocatingLoop(retainsFirst bool) *harnesstest.Program {
	return harnesstest.NewProgram(func(t harnesstest.Thread) error {
		d := newDescribedThread(t)
		var first program.Value
		for object := t.ID.ArenaBase(); ; object += 16 {
			t.EnterLoopHeader(1, []program.Value{first})
			if object != t.ID.ArenaBase() && d.branchAt(1, t.GetVolatile(harnesstest.X), first) != 0 {
				break
			}
			t.Store(program.Access{Cell: harnesstest.NewCell(object), Mode: models.Init}, program.NewConst(1))
			t.RunAtSite(policy.Allocation, 0, models.Plain, func(program.Access) {})
			if retainsFirst && first.Bits == 0 {
				t.PutPlain(object, t.GetPlain(harnesstest.Z))
				first = newReference(object)
			}
			t.PutVolatile(harnesstest.Y, program.NewConst(1))
			t.PutVolatile(harnesstest.Y, program.NewConst(2))
		}
		if retainsFirst {
			t.PutPlain(harnesstest.R0, t.GetPlain(models.Addr(first.Bits)))
		}
		return nil
	}, func(t harnesstest.Thread) error {
		t.PutVolatile(harnesstest.Z, program.NewConst(5))
		t.PutVolatile(harnesstest.Y, program.NewConst(3))
		t.PutVolatile(harnesstest.X, program.NewConst(1))
		return nil
	})
}

func TestStateSearch_OmitsOnlyUnreachableObjects(t *testing.T) {
	for retainsFirst, expected := range map[bool][]string{false: {"0 0"}, true: {"0 0", "5 0"}} {
		result := checkWithStates(t, newAllocatingLoop(retainsFirst))
		assert.Equal(t, verdict.Holds, result.Verdict, result.Reason)
		assert.Equal(t, expected, listStates(result))
	}
}
