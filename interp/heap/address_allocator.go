package heap

import (
	"fmt"

	"jmmcheck/models/program"
)

// AddressAllocator allocates for one run of an instrumented thread. Its addresses
// are in the thread's arena, have no backing memory, and are never reused.
//
// The thread's quota is the whole heap size. A collection reclaims the quota of
// objects that never escaped to memory and are no longer among the thread's roots.
// Whether an escaped object is garbage depends on the other threads, so an exhausted
// quota exceeds a bound of the search and is not an OutOfMemoryError.
type AddressAllocator struct {
	// Roots calls mark with each reference that the thread holds outside memory.
	// If it is nil, a collection reclaims nothing.
	Roots func(mark func(Ref))

	allocator     Allocator
	next, end     uint64
	used          uint64
	id            program.ThreadID
	heap          *Heap
	siteCounts    map[siteKey]int       // the objects that this run has allocated
	objects       map[Ref]trackedObject // the objects that a collection may still reclaim
	escapedBytes  uint64                // the total size of the escaped objects removed from objects
	hasFinalizers bool
}

type trackedObject struct {
	size    uint64
	escaped bool
}

// NewAddressAllocator returns an allocator for the arena of thread id.
func (h *Heap) NewAddressAllocator(id program.ThreadID) *AddressAllocator {
	v := &AddressAllocator{heap: h, siteCounts: map[siteKey]int{}, objects: map[Ref]trackedObject{}}
	v.Reset(id)
	return v
}

// Reset reinitialises v for a run of thread id. It preserves Roots.
func (v *AddressAllocator) Reset(id program.ThreadID) {
	sizes := v.heap.sizes
	clear(v.siteCounts)
	clear(v.objects)
	*v = AddressAllocator{
		Roots: v.Roots, allocator: Allocator{space: v, sizes: sizes, desiredSize: sizes.initialTLAB},
		next: uint64(id.ArenaBase()), end: uint64(id.ArenaBase() + program.ArenaSize),
		id: id, heap: v.heap, siteCounts: v.siteCounts, objects: v.objects,
	}
}

// Allocate returns an unused address. A run passes NoSite in all calls or in none. The error is ErrOutOfMemory if size exceeds
// the whole heap, and otherwise a *program.BoundExceededError.
func (v *AddressAllocator) Allocate(size uint64, site Site) (Ref, AllocationPath, error) {
	quota := v.allocator.sizes.quota
	if size > quota {
		return 0, PathLarge, ErrOutOfMemory
	}
	ref, path, err := v.allocator.Allocate(size)
	if err == nil && site != NoSite {
		key := siteKey{v.id, site, AlignSize(size)}
		ref, err = v.heap.siteAddresses.getAddress(key, v.siteCounts[key])
		v.siteCounts[key]++
	}
	if err != nil {
		return 0, path, &program.BoundExceededError{Reason: fmt.Sprintf("a thread filled the heap of %d bytes (see --heap)", quota)}
	}
	v.objects[ref] = trackedObject{size: AlignSize(size)}
	if path == PathCollected && v.hasFinalizers {
		return 0, path, &program.BoundExceededError{Reason: "a collection would run finalizers, which checking does not do (see --heap)"}
	}
	return ref, path, nil
}

// RegisterFinalizer records that an object has a finalizer. No thread would run it,
// so any later collection ends the search.
func (v *AddressAllocator) RegisterFinalizer() { v.hasFinalizers = true }

// MarkEscaped records that the thread stored ref to memory. It ignores a value that
// is not one of the allocator's objects.
func (v *AddressAllocator) MarkEscaped(ref Ref) {
	if object, ok := v.objects[ref]; ok && !object.escaped {
		v.objects[ref] = trackedObject{size: object.size, escaped: true}
	}
}

// Stats returns the allocator's counters.
func (v *AddressAllocator) Stats() Stats { return v.allocator.Stats }

func (v *AddressAllocator) allocateSpan(minSize, maxSize uint64) span {
	s := span{v.next, min(maxSize, v.allocator.sizes.quota-v.used, v.end-v.next)}
	if s.size < minSize {
		return span{}
	}
	v.next, v.used = s.getEnd(), v.used+s.size
	return s
}

func (*AddressAllocator) writeFiller(span) {}

func (v *AddressAllocator) collectGarbage(uint64, bool) {
	if v.Roots == nil {
		return
	}
	v.allocator.retireTLAB()
	isRooted := map[Ref]bool{}
	v.Roots(func(ref Ref) { isRooted[ref] = true })
	var rootedBytes uint64
	for ref, object := range v.objects {
		switch {
		case object.escaped:
			v.escapedBytes += object.size
		case isRooted[ref]:
			rootedBytes += object.size
			continue
		}
		delete(v.objects, ref)
	}
	v.used = v.escapedBytes + rootedBytes
}
