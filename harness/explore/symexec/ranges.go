package symexec

import (
	"slices"
	"sync"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A range is a set of adjacent cells that threads use in turn, such as an array that is filled
// before its reader starts. Its plain accesses are not events. One location, its proxy, holds
// the number of a snapshot of all its cells, and the search checks that no two threads race on
// that location. See docs/reductions.md.

// The conditions under which cells become a range.
const (
	// A run of shared cells becomes a range at minRunInAllocation cells if it is in an allocation
	// of at least minAllocationSize bytes, and otherwise at minRunInHeap.
	minAllocationSize  = 1024
	minRunInAllocation = 3
	minRunInHeap       = 16
	// rangeGrowthFactor is the size of a range of unknown extent, relative to the cells that have led to it.
	rangeGrowthFactor = 16
	// minRepeatedAccesses to one shared cell, with no barrier between them, make it a range.
	minRepeatedAccesses = 32
	maxRanges           = 128
)

// extent is the addresses from start up to but excluding end.
type extent struct{ start, end models.Addr }

func (e extent) compareAddress(addr models.Addr) int {
	switch {
	case addr < e.start:
		return 1
	case addr >= e.end:
		return -1
	}
	return 0
}

type cellRange struct {
	extent
	proxy program.Cell
	// isDissolved is set once threads may race on the range. Its cells are then shared one by one.
	isDissolved bool
	// ignoresRoots is set once a thread has an episode that lacks the root of an earlier one. Coherence
	// of the proxy would extend that root's address dependency to it.
	ignoresRoots bool
}

// snapshot is the contents of a range after a thread's stores to it. It is immutable.
type snapshot struct {
	previous *snapshot
	zeroed   []extent // before the stores
	stores   map[models.Addr]uint64
}

// rangeTable is the part of a TreeCache that describes its ranges.
type rangeTable struct {
	// mu guards snapshots against a RangeReader.
	mu         sync.Mutex
	isDisabled bool
	ranges     []*cellRange // sorted and disjoint
	proxyCount int
	// excludedCells has the cells of ranges that some access needs as locations of their own.
	excludedCells    map[models.Addr]bool
	largeAllocations []extent
	// snapshots is indexed by a proxy's value. Element 0 stands for initial memory.
	snapshots   []*snapshot
	snapshotIDs map[program.Digest]uint64
	// version changes whenever the executions that were visited so far may be invalid.
	version int
}

// busyFlag marks the value of a proxy while a thread stores to its range. The other bits are
// the address of the first such store.
const busyFlag = 1 << 63

// IsProxy reports whether addr is that of a range's proxy. No program uses these addresses.
func IsProxy(addr models.Addr) bool {
	return addr < program.ArenaSize && addr >= program.ArenaSize-1<<20
}

// DisableRanges makes every shared cell a location. Call it before the first Rebuild.
func (c *TreeCache) DisableRanges() { c.ranges.isDisabled = true }

// HasRanges reports whether some cells are, or were, part of a range.
func (c *TreeCache) HasRanges() bool { return len(c.ranges.ranges) > 0 }

// RangeVersion changes when a range turns out to be raced on. The executions that searches have
// visited until then need not exist.
func (c *TreeCache) RangeVersion() int { return c.ranges.version }

// RestoreRanges reverts the dissolution of large ranges. Call it before a search under other
// axioms or barriers, which may order their accesses.
func (c *TreeCache) RestoreRanges() {
	for _, r := range c.ranges.ranges {
		if r.isDissolved && r.end-r.start >= minAllocationSize {
			r.isDissolved, c.dropsSegments, c.isStale = false, true, true
		}
	}
}

// resetRanges is called when the cache drops its locations.
func (t *rangeTable) resetRanges() {
	t.ranges, t.proxyCount, t.excludedCells, t.largeAllocations = nil, 0, nil, nil
}

func (t *rangeTable) recordAllocation(e extent) {
	if e.end-e.start >= minAllocationSize && !slices.Contains(t.largeAllocations, e) {
		t.largeAllocations = append(t.largeAllocations, e)
	}
}

// findRange returns the range of the cell at addr, or nil if it has none or its own location.
func (t *rangeTable) findRange(addr models.Addr) *cellRange {
	if len(t.ranges) == 0 {
		return nil
	}
	index, found := t.searchRanges(addr)
	if !found || t.ranges[index].isDissolved || t.excludedCells[addr] {
		return nil
	}
	return t.ranges[index]
}

func (t *rangeTable) searchRanges(addr models.Addr) (index int, found bool) {
	return slices.BinarySearchFunc(t.ranges, addr, func(r *cellRange, addr models.Addr) int { return r.compareAddress(addr) })
}

// addRange makes the part of e around addr that is in no other range a range, and reports whether there is one.
func (c *TreeCache) addRange(e extent, addr models.Addr) bool {
	t := &c.ranges
	index, found := t.searchRanges(addr)
	if found || t.isDisabled || len(t.ranges) >= maxRanges {
		return false
	}
	if index > 0 {
		e.start = max(e.start, t.ranges[index-1].end)
	}
	if index < len(t.ranges) {
		e.end = min(e.end, t.ranges[index].start)
	}
	t.proxyCount++
	proxy := program.Cell{Addr: program.ArenaSize - 8*models.Addr(t.proxyCount), Size: 8}
	t.ranges = slices.Insert(t.ranges, index, &cellRange{extent: e, proxy: proxy})
	c.cellUsages[proxy.Addr] = cellUsage{loc: int32(len(c.locations))}
	c.locations = append(c.locations, Location{Addr: proxy.Addr})
	c.dropsSegments, c.isStale = true, true
	return true
}

// addRangeForRun is called when cell becomes shared. It adds a range if that continues a run of shared cells.
func (c *TreeCache) addRangeForRun(cell program.Cell) {
	for _, step := range [...]models.Addr{models.Addr(cell.Size), -models.Addr(cell.Size)} {
		runLength := models.Addr(1)
		for runLength < minRunInHeap && c.isShared(cell.Addr-runLength*step) {
			runLength++
		}
		if index := slices.IndexFunc(c.ranges.largeAllocations, func(e extent) bool { return e.compareAddress(cell.Addr) == 0 }); index >= 0 {
			if runLength >= minRunInAllocation {
				c.addRange(c.ranges.largeAllocations[index], cell.Addr)
			}
			continue
		}
		if index, found := c.ranges.searchRanges(cell.Addr - step); found && !c.ranges.ranges[index].isDissolved {
			runLength = max(runLength, (c.ranges.ranges[index].end-c.ranges.ranges[index].start)/models.Addr(cell.Size))
		}
		// The first cells of the run join the range. A run that descends ends at the start of memory.
		first, last := cell.Addr-(minRunInHeap-1)*step, cell.Addr+rangeGrowthFactor*runLength*step
		if cell.Addr < program.ArenaSize && runLength >= minRunInHeap {
			if last >= program.ArenaSize {
				last = 0
			}
			c.addRange(extent{min(first, last), max(first, last) + models.Addr(cell.Size)}, cell.Addr)
		}
	}
}

// splitRange is called when two threads race on the proxy of r, at the start of accesses to the
// cells at first and second. They may be using separate parts of it.
func (c *TreeCache) splitRange(r *cellRange, first, second models.Addr) {
	c.ranges.version++
	c.dropsSegments, c.isStale = true, true
	boundary, end := max(first, second), r.end
	if first != second && r.compareAddress(boundary) == 0 && boundary != r.start {
		if r.end = boundary; c.addRange(extent{boundary, end}, boundary) {
			return
		}
		r.end = end
	}
	r.isDissolved = true
}

// excludeCell gives the cell at addr, which is in a range, a location of its own if it is shared.
func (c *TreeCache) excludeCell(addr models.Addr) {
	if c.ranges.excludedCells == nil {
		c.ranges.excludedCells = map[models.Addr]bool{}
	}
	c.ranges.excludedCells[addr], c.dropsSegments, c.isStale = true, true, true
}

// internSnapshot returns the value of a proxy after stores, which follow the snapshot previous.
func (t *rangeTable) internSnapshot(previous uint64, zeroed []extent, stores map[models.Addr]uint64) uint64 {
	var key program.Digest
	for addr, bits := range stores {
		key.AddMultiset(DescribeCell(addr, bits))
	}
	for _, e := range zeroed {
		key.AppendWords(uint64(e.start), uint64(e.end))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if key.AppendWords(previous, 0); t.snapshotIDs == nil {
		t.snapshots, t.snapshotIDs = []*snapshot{nil}, map[program.Digest]uint64{}
	}
	if t.snapshotIDs[key] == 0 {
		t.snapshotIDs[key] = uint64(len(t.snapshots))
		t.snapshots = append(t.snapshots, &snapshot{t.snapshots[previous], zeroed, stores})
	}
	return t.snapshotIDs[key]
}

// findValue returns the value of the cell at addr, unless it is that of initial memory.
func (s *snapshot) findValue(addr models.Addr) (bits uint64, found bool) {
	for ; s != nil; s = s.previous {
		bits, found = s.stores[addr]
		if found || slices.ContainsFunc(s.zeroed, func(e extent) bool { return e.compareAddress(addr) == 0 }) {
			return bits, true
		}
	}
	return 0, false
}

func (t *rangeTable) getSnapshot(id uint64) *snapshot {
	if id == 0 {
		return nil
	}
	return t.snapshots[id]
}

// RangeReader returns the value of one cell of a range, given the final value of the range's proxy.
type RangeReader struct {
	table *rangeTable
	addr  models.Addr
}

// ReadValue returns the cell's value, or initialValue if no thread has stored to it.
func (r RangeReader) ReadValue(proxyValue, initialValue uint64) uint64 {
	r.table.mu.Lock()
	s := r.table.getSnapshot(proxyValue)
	r.table.mu.Unlock()
	if bits, found := s.findValue(r.addr); found {
		return bits
	}
	return initialValue
}

// LocateRangeLocked returns the location of the proxy of cell, or None if cell is in no range. It
// must be called inside WithLock.
func (c *TreeCache) LocateRangeLocked(cell program.Cell) (loc int32, reader RangeReader, initialValue uint64) {
	r := c.ranges.findRange(cell.Addr)
	if r == nil || int(c.cellUsages[r.proxy.Addr].loc) >= len(c.Locations) {
		return None, RangeReader{}, 0
	}
	return c.cellUsages[r.proxy.Addr].loc, RangeReader{&c.ranges, cell.Addr}, c.getInitialValue(cell)
}
