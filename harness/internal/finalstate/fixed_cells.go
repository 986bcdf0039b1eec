package finalstate

import (
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/litmus"
)

// fixedCellReader is the fast path for a litmus.CellObserver. Consecutive executions differ
// little, so it evaluates only the cells whose last store or whose rf edges have changed.
type fixedCellReader struct {
	observer *litmus.CellObserver
	trees    *symexec.TreeCache

	// These three are parallel to observer.Cells.
	cells   []finalCell
	tracked []explore.TrackedValue
	values  []uint64

	sharedCells []int // indexes of cells
	key         outcome.Key
	// privateStores is indexed by the ID of a thread's last segment.
	privateStores [][]privateStore

	// tracked has the stores of the skeleton with this version, and these last segments.
	skeletonVersion uint64
	lastSegments    []*symexec.Segment
}

// privateStore is the last store to an unshared observed cell.
type privateStore struct {
	cell  int
	value symexec.Operand
}

// readKey returns the outcome of x, or nil if the filter rejects it.
func (r *fixedCellReader) readKey(x *explore.Execution) outcome.Key {
	if r.skeletonVersion != x.SkeletonVersion() {
		r.trackLastStores(x)
	}
	x.UpdateValues(r.tracked, r.values)
	key := outcome.Key(r.observer.AppendOutcome(outcome.NewObservedKey(r.key), r.values))
	if cap(key) > cap(r.key) {
		r.key = key
	}
	return key
}

func (r *fixedCellReader) locateCells() {
	count := len(r.observer.Cells)
	r.cells, r.tracked, r.values = make([]finalCell, count), make([]explore.TrackedValue, count), make([]uint64, count)
	r.key = make(outcome.Key, 0, 2*count+1)
	for i, cell := range r.observer.Cells {
		if r.cells[i] = locateFinalCell(cell, r.trees.LocateCell); r.cells[i].loc != symexec.None {
			r.sharedCells = append(r.sharedCells, i)
		}
		r.trackInitialValue(i)
	}
}

func (r *fixedCellReader) trackInitialValue(cell int) {
	r.tracked[cell] = explore.TrackValue(0, symexec.Operand{Bits: r.cells[cell].initial, Expr: symexec.None}, ^uint64(0))
}

func (r *fixedCellReader) trackLastStores(x *explore.Execution) {
	if r.skeletonVersion = x.SkeletonVersion(); r.cells == nil {
		r.locateCells()
	}
	for _, cell := range r.sharedCells {
		thread, value := x.GetLastStore(r.cells[cell].loc)
		r.tracked[cell] = explore.TrackValue(thread, value, r.cells[cell].mask)
	}
	// A spawned thread can change its index, so every old store is removed before a new one is added.
	hasNewPath := false
	for thread, last := range r.lastSegments {
		if last != nil && (thread >= x.ThreadCount() || last != x.GetLastSegment(thread)) {
			for _, store := range r.getPrivateStores(last) {
				r.trackInitialValue(store.cell)
			}
			r.lastSegments[thread], hasNewPath = nil, true
		}
	}
	if missingCount := x.ThreadCount() - len(r.lastSegments); missingCount > 0 {
		r.lastSegments, hasNewPath = append(r.lastSegments, make([]*symexec.Segment, missingCount)...), true
	}
	for thread := 0; hasNewPath && thread < x.ThreadCount(); thread++ {
		if r.lastSegments[thread] == nil {
			r.lastSegments[thread] = x.GetLastSegment(thread)
			for _, store := range r.getPrivateStores(r.lastSegments[thread]) {
				r.tracked[store.cell] = explore.TrackValue(thread, store.value, r.cells[store.cell].mask)
			}
		}
	}
	r.lastSegments = r.lastSegments[:x.ThreadCount()]
}

// getPrivateStores returns the unshared observed cells that a finished thread has written.
func (r *fixedCellReader) getPrivateStores(last *symexec.Segment) []privateStore {
	if last.ID >= len(r.privateStores) {
		r.privateStores = append(r.privateStores, make([][]privateStore, last.ID+4-len(r.privateStores))...)
	}
	if r.privateStores[last.ID] == nil {
		stores := make([]privateStore, 0, min(len(r.cells), len(last.End.Stores)))
		for i := range r.cells {
			if value, ok := last.FindFinalStore(r.cells[i].addr); ok {
				stores = append(stores, privateStore{i, value})
			}
		}
		r.privateStores[last.ID] = stores
	}
	return r.privateStores[last.ID]
}
