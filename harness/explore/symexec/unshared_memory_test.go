package symexec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models/program"
)

// describeCellsAfterIteration returns the CellDigest at the first branch of a loop's second iteration.
// The first has stored 1 to z, and has branched before it has reached the header.
func describeCellsAfterIteration(t *testing.T, offersCounters bool) program.Digest {
	t.Helper()
	trees := symexec.New(&funcProgram{threads: []threadBody{func(p program.MemoryInterface) {
		p.(program.StateTracker).TrackState(func(program.StateWriter) bool { return true })
		for live := []program.Value{}; ; {
			if offersCounters {
				p.(program.CounterMemory).OfferCounters(program.CounterOffer{Live: &live, AreArbitrary: true})
			}
			p.EnterLoopHeader(1, live)
			p.Branch(p.Load(newAccess(x)))
			p.Store(newAccess(z), one)
			p.Branch(p.Load(newAccess(y)))
		}
	}}})
	trees.SetLoopMode(symexec.TrackStates)
	trees.Rebuild()
	state := trees.GetChild(trees.GetChild(trees.Roots[0], 0), 0).State
	require.NotNil(t, state)
	return state.CellDigest
}

func TestThreadState_DistinguishesCounterFromItsSample(t *testing.T) {
	constant := describeCellsAfterIteration(t, false)
	assert.Equal(t, symexec.DescribeCell(z, 1), constant)
	assert.NotEqual(t, constant, describeCellsAfterIteration(t, true))
}
