package spinloop_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/models/program"
)

// The loop ends when X is set, or when its one-byte counter wraps around to 0.
func TestCounters_WrapAtSizeOfCell(t *testing.T) {
	byteCounter := program.Access{Cell: program.Cell{Addr: counterCell, Size: 1}}
	result := harnesstest.NewProgram(func(t thread) error {
		counters, live := t.MemoryInterface.(program.CounterMemory), []program.Value{}
		for range 6 {
			counters.OfferCounters(program.CounterOffer{Live: &live})
			t.EnterLoopHeader(1, live)
			t.Store(byteCounter, t.Compute(harnesstest.AddValues, t.Load(byteCounter), one))
			hasWrapped := t.Compute(func(count, _ uint64) uint64 { return 1 - min(count, 1) }, t.Load(byteCounter), zero)
			if counters.MarkCondition(hasWrapped); t.Branch(hasWrapped) == 1 {
				t.PutPlain(harnesstest.R0, one)
				return nil
			}
			if t.IsEqual(t.GetVolatile(harnesstest.X), 1) {
				return nil
			}
		}
		return &program.BoundExceededError{Reason: "loop was not eliminated"}
	}, func(t thread) error {
		t.PutVolatile(harnesstest.X, one)
		return nil
	}).Check(t, "arm64", "hotspot")
	assert.Empty(t, result.Reason)
	assert.Equal(t, []string{"0 0", "1 0"}, harnesstest.ListOutcomes(result))
}
