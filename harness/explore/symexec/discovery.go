package symexec

import (
	"jmmcheck/harness/internal/interleaving"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Recording stops at the first cell that proves to be shared, since the values that follow are
// unknown. A concrete run knows them, so it finds all the shared cells of its execution at once.

const (
	// minDiscoveryCredit keeps a litmus test from paying for a concrete run.
	minDiscoveryCredit = 1 << 12
	// stepCost limits the runs that find nothing to about a fifth of the time that was lost. That share falls
	// as they add up.
	stepCost = 3
)

// discoveryState is the part of a TreeCache that schedules concrete runs.
type discoveryState struct {
	// credit is the work that has been discarded, less that of the runs that have found no cell. Its unit is an op.
	credit                  int
	runCount, emptyRunCount int
}

// discoverSharedCells marks the cells that some random interleavings share. It returns at once
// unless that is likely to save time.
func (c *TreeCache) discoverSharedCells() {
	d := &c.discovery
	if d.credit, c.workCount = d.credit+c.workCount, 0; d.credit < minDiscoveryCredit {
		return
	}
	memory := map[models.Addr]discoveredCell{}
	for d.credit > 0 && !c.needsRestart {
		clear(memory)
		d.runCount++
		locationCount := len(c.locations)
		run := interleaving.NewRun(c.program, interleaving.Schedule{Seed: uint64(d.runCount), IsRandom: true}, func(id program.ThreadID) interleaving.Memory {
			return &discoveryMemory{c, id, memory}
		})
		if err := run.RunThreads(); err != nil {
			c.handleRestart(err) // recording meets any other error too
			return
		}
		if len(c.locations) == locationCount {
			d.emptyRunCount++
			d.credit -= (stepCost + d.emptyRunCount/8) * (run.StepCount + segmentCost)
		}
	}
}

// discoveredCell is a cell in a concrete run.
type discoveredCell struct {
	bits uint64
	// thread has made the last access, and isReported is set if the cache knows that it writes the cell.
	thread               program.ThreadID
	isReported, isShared bool
}

// discoveryMemory is the interleaving.Memory of one thread. It reports each access to the cache.
type discoveryMemory struct {
	trees  *TreeCache
	thread program.ThreadID
	cells  map[models.Addr]discoveredCell
}

func (m *discoveryMemory) BeginAccess(a program.Access, kind interleaving.AccessKind) (mayPreempt bool) {
	c, isWrite := m.trees, kind != interleaving.Load
	cell, found := m.cells[a.Addr]
	if !found {
		cell.bits = c.getInitialValue(a.Cell)
	}
	if !found || cell.thread != m.thread || isWrite && !cell.isReported {
		cell.thread, cell.isReported = m.thread, isWrite
		cell.isShared = c.ranges.findRange(a.Addr) == nil && c.recordUsage(a.Cell, m.thread, isWrite) != None
		m.cells[a.Addr] = cell
	}
	if kind == interleaving.WeakCompareAndSwap && c.ranges.findRange(a.Addr) == nil && !c.isShared(a.Addr) {
		c.markShared(a.Cell)
	}
	return cell.isShared && a.Mode != models.Init
}

func (m *discoveryMemory) ReadCell(a program.Access, _ interleaving.AccessKind) uint64 {
	return m.cells[a.Addr].bits
}

func (m *discoveryMemory) WriteCell(a program.Access, bits uint64) (isChanged bool) {
	cell := m.cells[a.Addr]
	isChanged, cell.bits = cell.bits != bits, bits
	m.cells[a.Addr] = cell
	return isChanged
}

func (m *discoveryMemory) RecordAllocation(addr models.Addr, size uint64) {
	m.trees.ranges.recordAllocation(extent{addr, addr + models.Addr(size)})
}

func (*discoveryMemory) RecordBarrier(program.SourceID) {}
func (*discoveryMemory) RecordSpawn()                   {}
func (*discoveryMemory) MarkUnfinished()                {}
