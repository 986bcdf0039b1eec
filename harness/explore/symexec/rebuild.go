package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Rebuild makes a stale cache usable. It drops every segment that accesses an invalidated
// address, and records the missing root segments again.
func (c *TreeCache) Rebuild() {
	for c.isStale {
		c.stopSuspendedRuns()
		if c.needsRestart {
			c.restartCount++
			c.resetCache()
		}
		if len(c.locations) != c.knownLocationCount {
			if c.discoverSharedCells(); c.needsRestart {
				continue
			}
		}
		c.workCount, c.knownLocationCount = 0, len(c.locations)
		c.Generation++
		invalidated := c.invalidatedAddresses
		slices.Sort(invalidated)
		c.isStale, c.invalidatedAddresses, c.segmentCount, c.opCount = false, nil, 0, 0
		if c.Roots == nil || c.dropsSegments {
			c.dropsSegments = false
			c.Roots = make([]*Segment, c.program.ThreadCount())
		}
		for id, root := range c.Roots {
			if root == nil || root.accessesAny(invalidated) {
				c.Roots[id] = nil
			} else {
				c.pruneSubtree(root, invalidated)
			}
		}
		for id, root := range c.Roots {
			if root == nil && !c.dropsSegments {
				c.Roots[id] = &Segment{Thread: program.Thread{ID: program.ThreadID(id)}}
				c.recordSegment(c.Roots[id])
			}
		}
	}
	c.Locations, c.hasUninitializedLocations = c.locations, len(c.allocatedCells) > 0
	c.TornLocations = c.tearing.listTornLocations()
}

// invalidateAddress marks the cache stale, so that Rebuild drops the segments that access addr.
func (c *TreeCache) invalidateAddress(addr models.Addr) {
	c.isStale, c.invalidatedAddresses = true, append(c.invalidatedAddresses, addr)
}

// resetCache drops all segments and all information about shared cells.
func (c *TreeCache) resetCache() {
	hints := c.program.ListSharedCells()
	c.cellUsages = make(map[models.Addr]cellUsage, 2*len(hints))
	c.Roots, c.locations, c.allocatedCells = nil, make([]Location, 0, len(hints)), nil
	c.ranges.resetRanges()
	c.tearing = tearingState{isEnabled: c.tearing.isEnabled}
	for _, cell := range hints {
		if !c.isShared(cell.Addr) {
			c.markShared(cell)
		}
	}
	c.isStale, c.needsRestart = true, false
}

// pruneSubtree drops the descendants of s that access an address in invalidated. The may-write
// summaries of s remain valid, because the re-recorded subtree writes the same locations.
func (c *TreeCache) pruneSubtree(s *Segment, invalidated []models.Addr) {
	c.registerSegment(s)
	for _, spawned := range s.Spawns {
		c.pruneSubtree(spawned, invalidated)
	}
	if children := s.children.Load(); children != nil {
		*children = slices.DeleteFunc(*children, func(child *Segment) bool { return child.accessesAny(invalidated) })
		for _, child := range *children {
			c.pruneSubtree(child, invalidated)
		}
	}
}

// accessesAny reports whether s, or the root segment of a thread that it spawns, accesses
// one of sortedAddresses.
func (s *Segment) accessesAny(sortedAddresses []models.Addr) bool {
	for i := range s.Ops {
		op := &s.Ops[i]
		if op.Kind > OpZero {
			continue
		}
		next, found := slices.BinarySearch(sortedAddresses, op.Addr)
		if found || op.Kind == OpZero && next < len(sortedAddresses) && sortedAddresses[next] < op.Addr+models.Addr(op.Value.Bits) {
			return true
		}
	}
	return slices.ContainsFunc(s.Spawns, func(spawned *Segment) bool { return spawned.accessesAny(sortedAddresses) })
}

// registerSegment assigns s its ID, and adds its size to c.opCount.
func (c *TreeCache) registerSegment(s *Segment) {
	s.ID, s.Generation = c.segmentCount, c.Generation
	c.segmentCount++
	c.opCount += segmentCost + len(s.Ops) + len(s.Exprs) + len(s.End.Stores)/4
}
