package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// unsharedMemory describes the unshared cells that a thread has stored to. That of a segment is
// computed from its parent's, so its cost depends only on the segment's own ops.
type unsharedMemory struct {
	// constants is the multiset of the cells that hold a constant: see DescribeCell.
	constants program.Digest
	// otherStores has the op index of the last store to each other cell.
	otherStores []int32
	// garbage has the iterations whose objects are in neither.
	garbage []opRange
}

// DescribeCell returns the multiset that has only the unshared cell at addr, which holds bits.
func DescribeCell(addr models.Addr, bits uint64) program.Digest {
	return program.HashWords([4]uint64{0, uint64(addr), bits})
}

// describeUnsharedMemory returns the description at the end of s, which is being recorded.
func (r *recorder) describeUnsharedMemory(s *Segment) (memory unsharedMemory) {
	var parent unsharedMemory
	if s.Parent != nil {
		parent = s.Parent.unsharedMemory
	}
	memory.constants, memory.garbage = parent.constants, parent.garbage
	for _, index := range parent.otherStores {
		if r.cells[r.ops[index].Addr].lastStore == index {
			r.addUnsharedStore(&memory, index)
		}
	}
	for index := range r.counters.stores { // a loop header can make an earlier store's constant a counter
		if op := &r.ops[index]; index < s.FirstOp && r.cells[op.Addr].lastStore == index && r.mayBeLoadedUnshared(op) && !slices.Contains(parent.otherStores, index) {
			memory.constants.RemoveMultiset(r.describeConstantStore(op))
			memory.otherStores = append(memory.otherStores, index)
		}
	}
	for index := s.FirstOp; int(index) < len(r.ops); index++ {
		op := &r.ops[index]
		if op.Kind != OpStore || op.Failed {
			continue
		}
		if previous := op.PreviousStore; previous != None && previous < s.FirstOp && r.mayBeLoadedUnshared(&r.ops[previous]) && !slices.Contains(parent.otherStores, previous) {
			memory.constants.RemoveMultiset(r.describeConstantStore(&r.ops[previous]))
		}
		if r.mayBeLoadedUnshared(op) && r.cells[op.Addr].lastStore == index {
			r.addUnsharedStore(&memory, index)
		}
	}
	for _, iteration := range r.tracker.garbage {
		r.removeGarbage(&memory, iteration)
	}
	return memory
}

// mayBeLoadedUnshared reports whether op is a store whose value a later load can get without a node, or the header
// of an object. The headers say which addresses the thread has allocated.
func (r *recorder) mayBeLoadedUnshared(op *Op) bool {
	return op.Kind == OpStore && (!op.IsInRange || op.Mode == models.Init) && (op.Node == None || r.isOwnStore(op))
}

func (r *recorder) addUnsharedStore(memory *unsharedMemory, index int32) {
	if op := &r.ops[index]; r.substituteKnown(op.Value).Expr != None || len(r.counters.stores) > 0 && r.counters.stores[index] != nil {
		memory.otherStores = append(memory.otherStores, index)
	} else {
		memory.constants.AddMultiset(r.describeConstantStore(op))
	}
}

// describeConstantStore returns the empty multiset for a store of the cell's initial value.
func (r *recorder) describeConstantStore(op *Op) program.Digest {
	bits := r.substituteKnown(op.Value).Bits
	if bits == r.trees.getInitialValue(program.Cell{Addr: op.Addr, Size: op.Size}) {
		return program.Digest{}
	}
	return DescribeCell(op.Addr, bits)
}
