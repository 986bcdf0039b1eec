package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A retry loop often allocates an object that it then fails to publish. A description omits such objects, so the
// loop returns to an earlier state. The paths that merge then allocate equivalent objects at other addresses.

// opRange is the ops from first up to but excluding end.
type opRange struct{ first, end int32 }

// isNewStore reports whether the op at index is a store to an object that was allocated in iteration.
func (r *recorder) isNewStore(index int32, iteration opRange) bool {
	op := &r.ops[index]
	return iteration.first <= index && index < iteration.end && op.Kind == OpStore && r.accessesNewObject(op, iteration.first)
}

// accessesNewObject reports whether op initializes an object, or accesses one that was allocated at or after firstOp.
func (r *recorder) accessesNewObject(op *Op, firstOp int32) bool {
	return op.Mode == models.Init || r.findZeroOp(op.Addr, firstOp) != None
}

// recordGarbage notes the iteration since start, if it has allocated objects and none of them is reachable.
// An object with a shared cell does not qualify, since memory would keep that cell's value.
func (r *recorder) recordGarbage(start *loopSnapshot, live []program.Value) {
	if r.tracker.segment == nil || len(r.results) > 0 || int(start.nodeCount) == len(r.nodes) || start.spawnCount != len(r.spawned) {
		return
	}
	iteration := opRange{start.opCount, int32(len(r.ops))}
	var retained []Operand
	isInitialized := map[Operand]bool{} // these addresses include that of each object
	for index := iteration.first; index < iteration.end; index++ {
		switch op := &r.ops[index]; {
		case op.Kind == OpZero:
			isInitialized[newConstant(uint64(op.Addr))] = true
		case op.Kind != OpStore:
		case !r.isNewStore(index, iteration):
			if !r.isFailedStore(index) {
				retained = append(retained, r.substituteKnown(op.Value))
			}
		case op.Node != None || op.IsInRange:
			return
		case op.Mode == models.Init:
			isInitialized[newConstant(uint64(op.Addr))] = true
		}
	}
	for _, v := range live {
		retained = append(retained, r.sampleSymbol(v).operand)
	}
	if len(isInitialized) > 0 && !slices.ContainsFunc(retained, func(o Operand) bool { return isInitialized[o] }) {
		r.tracker.garbage = append(r.tracker.garbage, iteration)
	}
}

// removeGarbage removes the objects of iteration from memory.
func (r *recorder) removeGarbage(memory *unsharedMemory, iteration opRange) {
	for index := iteration.first; index < iteration.end; index++ {
		switch op := &r.ops[index]; {
		case !r.isNewStore(index, iteration) || r.cells[op.Addr].lastStore != index:
		case slices.ContainsFunc(memory.garbage, func(inner opRange) bool { return r.isNewStore(index, inner) }):
		case slices.Contains(memory.otherStores, index):
			memory.otherStores = slices.DeleteFunc(memory.otherStores, func(other int32) bool { return other == index })
		default:
			memory.constants.RemoveMultiset(r.describeConstantStore(op))
		}
	}
	memory.garbage = append(slices.Clip(memory.garbage), iteration)
}
