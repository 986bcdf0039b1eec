package symexec

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Other threads only load most cells of the objects that a thread allocates. Its own load of such a cell reads its
// last store in every execution, and no store can follow that load. So it is no node, although the cell is shared.

// isOwnStore reports whether op is a plain store to a cell of the thread's arena.
func (r *recorder) isOwnStore(op *Op) bool {
	owner, isAllocated := program.FindArenaOwner(op.Addr)
	return op.Kind == OpStore && isAllocated && owner == r.thread && !op.Atomic && op.Mode < models.Opaque && op.Site == 0 && op.Form == 0
}

// assumeOnlyWriter reports whether the load a of a shared cell in state can be resolved as if that were unshared.
// Only the state search gains from it, since each load is a state there.
func (r *recorder) assumeOnlyWriter(a *program.Access, state *cellState) bool {
	c := r.trees
	if c.loopMode != TrackStates || c.unrollBound > 0 || state.lastStore == None || !isPlainAccess(a) || !r.isOwnStore(&r.ops[state.lastStore]) {
		return false
	}
	usage := c.cellUsages[a.Addr]
	if !usage.hasForeignWriter && !usage.assumesNoForeignWriter {
		usage.assumesNoForeignWriter = true
		c.cellUsages[a.Addr] = usage
	}
	return !usage.hasForeignWriter
}

// recordForeignWriter is called if thread stores to the cell at addr, and updates usage.
func (c *TreeCache) recordForeignWriter(addr models.Addr, usage *cellUsage, thread program.ThreadID) {
	if owner, isAllocated := program.FindArenaOwner(addr); isAllocated && owner != thread && !usage.hasForeignWriter {
		usage.hasForeignWriter = true
		if c.cellUsages[addr] = *usage; usage.assumesNoForeignWriter {
			c.invalidateAddress(addr)
		}
	}
}
