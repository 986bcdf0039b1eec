package explore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/harness/verdict"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// The reader can reach each cell of the list only after the search has shared the one before it.
func TestSearch_DoesNotRestartForEachSharedCell(t *testing.T) {
	const cellCount, firstCell, stride = 200, harnesstest.R1 + 8, 24
	runCount := 0
	result := harnesstest.NewProgram(func(t harnesstest.Thread) error {
		runCount++
		for index := range models.Addr(cellCount) {
			t.PutPlain(firstCell+stride*index, program.NewConst(uint64(firstCell+stride*(index+1))))
		}
		t.PutVolatile(harnesstest.X, program.NewConst(uint64(firstCell)))
		return nil
	}, func(t harnesstest.Thread) error {
		var length uint64
		for next := t.Branch(t.GetVolatile(harnesstest.X)); next != 0; length++ {
			next = t.Branch(t.GetPlain(models.Addr(next)))
		}
		t.PutPlain(harnesstest.R0, program.NewConst(length))
		return nil
	}).Check(t, "ppc64", "hotspot")
	assert.Equal(t, verdict.Holds, result.Verdict)
	assert.Equal(t, []string{"0 0", "201 0"}, harnesstest.ListOutcomes(result))
	assert.Less(t, runCount, cellCount/2)
}
