package statespace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// The load of Z follows a store that precedes the branch, and that nothing else needs until later.
func TestStateSearch_PerformsLoadEarlyAfterStoreBeforeBranch(t *testing.T) {
	one := program.NewConst(1)
	for name, loadZ := range map[string]func(harnesstest.Thread) program.Value{
		"StoreLoad": func(t harnesstest.Thread) program.Value {
			t.Membar(models.StoreLoad, 0)
			return t.GetPlain(harnesstest.Z)
		},
		"stlr, then ldar": func(t harnesstest.Thread) program.Value {
			return t.Load(program.Access{Cell: harnesstest.NewCell(harnesstest.Z), Form: models.FormAcquire})
		},
	} {
		p := harnesstest.NewProgram(func(t harnesstest.Thread) error {
			t.Store(program.Access{Cell: harnesstest.NewCell(harnesstest.X), Form: models.FormRelease}, one)
			if t.IsEqual(t.GetPlain(harnesstest.Y), 1) {
				t.PutPlain(harnesstest.R0, t.Compute(harnesstest.AddValues, loadZ(t), one))
				t.PutVolatile(harnesstest.Y, program.NewConst(2))
			}
			return nil
		}, func(t harnesstest.Thread) error {
			t.PutPlain(harnesstest.Z, one)
			t.PutVolatile(harnesstest.Y, one)
			if t.IsEqual(t.GetVolatile(harnesstest.Y), 2) {
				t.GetPlain(harnesstest.X)
			}
			return nil
		})
		c := newComparer(t, policy.DefaultName)
		assert.Empty(t, c.findDifference(p.BuildTest()), name)
		assert.Empty(t, c.inconclusiveCounts, name)
	}
}
