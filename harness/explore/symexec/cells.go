package symexec

import (
	"cmp"
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Location is a cell that threads share.
type Location struct {
	Addr    models.Addr
	Initial uint64
	// IsUninitialized is set if the location has no value until the allocating thread stores one.
	IsUninitialized bool
}

// cellUsage summarises the accesses to one cell in all recorded segments.
type cellUsage struct {
	loc                           int32 // None while the cell is unshared
	thread                        program.ThreadID
	hasMultipleThreads, isWritten bool
	// keepsSilentStores is set if a silent store to the cell may be observable.
	keepsSilentStores bool
	// hasWriteBacks is set if each compare-and-swap of the cell chooses whether it writes back.
	hasWriteBacks bool
	// assumesSingleWriter is set once a search has relied on the cell having one writer.
	// For a shared cell, thread and hasMultipleThreads describe only the writers.
	assumesSingleWriter bool
	// These concern stores by threads other than the one that allocates the cell: see assumeOnlyWriter.
	hasForeignWriter, assumesNoForeignWriter bool
}

// recordUsage records an access to cell by thread, and returns the cell's location or None.
func (c *TreeCache) recordUsage(cell program.Cell, thread program.ThreadID, isWrite bool) int32 {
	usage, found := c.cellUsages[cell.Addr]
	if !found {
		owner, owned := program.FindArenaOwner(cell.Addr)
		// A thread initialises every reachable cell of its own arena, so it counts as a writer.
		usage = cellUsage{loc: None, thread: thread, isWritten: owned}
		if owned {
			usage.thread = owner
		}
	}
	if isWrite {
		c.recordForeignWriter(cell.Addr, &usage, thread)
	}
	if usage.loc != None {
		if isWrite && !usage.hasMultipleThreads {
			c.recordWriter(cell.Addr, usage, thread)
		}
		return usage.loc
	}
	updated := cellUsage{
		loc:                None,
		thread:             usage.thread,
		hasMultipleThreads: usage.hasMultipleThreads || usage.thread != thread,
		isWritten:          usage.isWritten || isWrite,
	}
	if updated.hasMultipleThreads && updated.isWritten {
		return c.shareAccessedCell(cell)
	}
	if !found || updated != usage {
		c.cellUsages[cell.Addr] = updated
	}
	return None
}

// shareAccessedCell is markShared for a cell that may be an element of an array.
func (c *TreeCache) shareAccessedCell(cell program.Cell) int32 {
	c.addRangeForRun(cell)
	c.markAdjacentShared(cell, 1)
	c.markAdjacentShared(cell, -1)
	return c.markShared(cell)
}

func (c *TreeCache) recordWriter(addr models.Addr, usage cellUsage, thread program.ThreadID) {
	usage.hasMultipleThreads, usage.thread, usage.isWritten = usage.isWritten && usage.thread != thread, thread, true
	if usage.hasMultipleThreads && usage.assumesSingleWriter {
		usage.keepsSilentStores = true
		c.invalidateAddress(addr)
	}
	c.cellUsages[addr] = usage
}

// markShared makes cell a location, and invalidates the segments that access it.
func (c *TreeCache) markShared(cell program.Cell) int32 {
	loc := int32(len(c.locations))
	location := Location{Addr: cell.Addr}
	if _, location.IsUninitialized = program.FindArenaOwner(cell.Addr); location.IsUninitialized {
		c.allocatedCells = slices.Insert(c.allocatedCells, c.findAllocatedIndex(cell.Addr), cell)
	} else {
		location.Initial = c.program.GetInitialValue(cell)
	}
	c.locations = append(c.locations, location)
	c.cellUsages[cell.Addr] = cellUsage{loc: loc, hasForeignWriter: c.cellUsages[cell.Addr].hasForeignWriter}
	c.invalidateAddress(cell.Addr)
	return loc
}

// markAdjacentShared keeps an array scan from invalidating the cache once per element.
// If at least minRunLength consecutive shared cells lead up to cell in direction (1 or -1),
// it marks the same number of cells beyond it shared. Sharing too many cells costs only time.
func (c *TreeCache) markAdjacentShared(cell program.Cell, direction int) {
	const minRunLength = 8
	getCellAt := func(distance int) program.Cell {
		return program.Cell{Addr: cell.Addr + models.Addr(distance*direction*int(cell.Size)), Size: cell.Size}
	}
	owner, owned := program.FindArenaOwner(cell.Addr)
	runLength := 0
	for owned && c.isShared(getCellAt(-runLength-1).Addr) {
		runLength++
	}
	for distance := 1; runLength >= minRunLength && distance <= runLength; distance++ {
		if next, _ := program.FindArenaOwner(getCellAt(distance).Addr); next == owner && !c.isShared(getCellAt(distance).Addr) {
			c.markShared(getCellAt(distance))
		}
	}
}

func (c *TreeCache) isShared(addr models.Addr) bool {
	usage, found := c.cellUsages[addr]
	return found && usage.loc != None
}

// DisableSilentStoreElimination makes a silent store to loc count as a side effect of
// its iteration. The cache becomes stale.
func (c *TreeCache) DisableSilentStoreElimination(loc int32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setKeepsSilentStores(c.locations[loc].Addr, true)
}

// ResetSilentStoreFlags reverts DisableSilentStoreElimination for every location. Call it
// before a search under other axioms or barriers, which may not have the same conflicts.
func (c *TreeCache) ResetSilentStoreFlags() {
	for _, location := range c.locations {
		if c.cellUsages[location.Addr].keepsSilentStores {
			c.setKeepsSilentStores(location.Addr, false)
		}
	}
}

func (c *TreeCache) setKeepsSilentStores(addr models.Addr, keepsSilentStores bool) {
	usage := c.cellUsages[addr]
	usage.keepsSilentStores = keepsSilentStores
	c.cellUsages[addr] = usage
	c.invalidateAddress(addr)
}

// AssumeSingleWriter reports whether at most one thread is known to write loc. If so,
// recording a second writer later disables silent-store elimination at loc.
func (c *TreeCache) AssumeSingleWriter(loc int32) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	addr := c.locations[loc].Addr
	usage := c.cellUsages[addr]
	usage.assumesSingleWriter = !usage.hasMultipleThreads
	c.cellUsages[addr] = usage
	return usage.assumesSingleWriter
}

// findAllocatedIndex returns the index of the first cell in c.allocatedCells at or after addr.
func (c *TreeCache) findAllocatedIndex(addr models.Addr) int {
	i, _ := slices.BinarySearchFunc(c.allocatedCells, addr, func(cell program.Cell, a models.Addr) int { return cmp.Compare(cell.Addr, a) })
	return i
}

// LocateCell returns the location of cell. For an unshared cell it returns None and the
// initial value, which is also the final value unless a thread's End.Stores has the cell.
func (c *TreeCache) LocateCell(cell program.Cell) (loc int32, initialValue uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.LocateCellLocked(cell)
}

// LocateCellLocked is LocateCell for use inside WithLock.
func (c *TreeCache) LocateCellLocked(cell program.Cell) (loc int32, initialValue uint64) {
	if usage, found := c.cellUsages[cell.Addr]; found && usage.loc != None && int(usage.loc) < len(c.Locations) {
		return usage.loc, 0
	}
	return None, c.getInitialValue(cell)
}

// getInitialValue returns the value of an unshared cell before its thread stores to it.
func (c *TreeCache) getInitialValue(cell program.Cell) uint64 {
	if _, owned := program.FindArenaOwner(cell.Addr); owned {
		return 0
	}
	return c.program.GetInitialValue(cell)
}
