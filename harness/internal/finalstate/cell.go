package finalstate

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// finalState is the end of an execution: an *explore.Execution or a *statespace.FinalState.
type finalState interface {
	ThreadCount() int
	GetLastSegment(thread int) *symexec.Segment
	GetValue(thread int, o symexec.Operand) uint64
	GetFinalValue(loc int32) uint64
}

// finalCell locates the final value of a cell.
type finalCell struct {
	addr    models.Addr
	mask    uint64
	loc     int32  // symexec.None if the cell is not shared
	initial uint64 // the value of an unshared cell that no thread stores to
	// isInRange is set if loc is the proxy of the cell's range.
	isInRange   bool
	rangeReader symexec.RangeReader
}

func locateFinalCell(cell program.Cell, locate func(program.Cell) (int32, uint64)) finalCell {
	loc, initial := locate(cell)
	return finalCell{addr: cell.Addr, mask: cell.GetMask(), loc: loc, initial: initial}
}

// locateCellLocked is locateFinalCell for any cell, inside the lock of trees.
func locateCellLocked(cell program.Cell, trees *symexec.TreeCache) finalCell {
	if loc, reader, initial := trees.LocateRangeLocked(cell); loc != symexec.None {
		return finalCell{addr: cell.Addr, loc: loc, initial: initial, isInRange: true, rangeReader: reader}
	}
	return locateFinalCell(cell, trees.LocateCellLocked)
}

func (c *finalCell) readValue(x finalState) uint64 {
	if c.isInRange {
		return c.rangeReader.ReadValue(x.GetFinalValue(c.loc), c.initial)
	}
	if c.loc != symexec.None {
		return x.GetFinalValue(c.loc)
	}
	for thread := range x.ThreadCount() {
		if value, ok := x.GetLastSegment(thread).FindFinalStore(c.addr); ok {
			return x.GetValue(thread, value) & c.mask
		}
	}
	return c.initial
}
