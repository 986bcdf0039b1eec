package summary

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/models/program"
)

func TestRemoveCancelled_SignalsOnlyIfThreadWasFirst(t *testing.T) {
	queue := AppendWaiter(AppendWaiter(0, 0), 0)
	const firstTicket, secondTicket = 1, 2
	assert.EqualValues(t, 1, IsSignalledSince(RemoveCancelled(queue, firstTicket), queue))
	assert.EqualValues(t, 0, IsSignalledSince(RemoveCancelled(queue, secondTicket), queue))
}

// zeroMemory holds 0 in every cell.
type zeroMemory struct{ program.MemoryInterface }

func (zeroMemory) CompareAndSwap(_ program.Access, expected, _ program.Value, _ bool) (old, stored program.Value) {
	return old, program.NewConst(1 - min(expected.Bits, 1))
}

func (zeroMemory) Branch(v program.Value) uint64 { return v.Bits }

func TestStoreDetector_CountsOnlySuccessfulCompareAndSwap(t *testing.T) {
	d := &StoreDetector{MemoryInterface: zeroMemory{}}
	d.CompareAndSwap(program.Access{}, program.NewConst(1), program.Value{}, false)
	assert.False(t, d.HasStored())
	d.CompareAndSwap(program.Access{}, program.NewConst(0), program.Value{}, false)
	assert.True(t, d.HasStored())
}
