// Package heap stores a VM's objects and allocates them as HotSpot does: from a
// thread-local allocation buffer (TLAB), from a new TLAB, from the shared heap, or
// after a collection.
//
// The heap is one fixed range of address space, and a [Ref] is an offset into it.
// The collector is non-moving, so native code may hold a Ref, and a Ref can serve
// as an identity hash code. Below its top, the heap is parsable: a contiguous
// sequence of objects and filler objects. The collector marks from the VM's roots
// and then sweeps.
//
// Allocators of one heap may run in parallel. A collection is stop-the-world, and
// the VM is responsible for stopping the other threads.
//
// An instrumented thread's objects have no backing memory. The thread takes addresses
// from an [AddressAllocator], which selects allocation paths with the same code.
package heap

import (
	"fmt"
	"sync"
	"unsafe"
)

// Bounds on Config.Size.
const (
	MinSize = 1 << 10
	MaxSize = 15 << 30 // multiplied by reservationFactor, this stays below 1<<35
)

// reservationFactor is the ratio of reserved address space to heap size. The excess
// keeps fragmentation from exhausting the non-moving heap early.
const reservationFactor = 2

// emergencyReserve is the number of bytes beyond the heap size that are available
// inside WithEmergencyReserve.
const emergencyReserve = 256 << 10

// Config configures a heap. The zero value is a default heap that never collects.
type Config struct {
	// Size is the capacity in bytes. Zero selects the defaults for checking a test.
	Size int64
	// TLAB is a fixed TLAB size in bytes. Zero lets each thread's TLAB size grow with use.
	TLAB   int64
	NoTLAB bool
	// Roots calls mark with each reference held outside the heap. Null and addresses
	// from an AddressAllocator are ignored. Roots runs with the heap locked. If it is
	// nil, collection is disabled.
	Roots func(mark func(Ref))
}

// Heap is the memory that a VM's threads share.
type Heap struct {
	base   unsafe.Pointer
	memory *mapping
	sizes  sizes

	mu            sync.Mutex
	roots         func(mark func(Ref))
	layouts       []Layout
	allocators    []*Allocator
	freeList      freeList
	top           uint64 // all objects are below this address
	used          uint64 // bytes live at the last collection, plus bytes allocated since
	threshold     uint64 // the value of used above which a collection is required
	reserveDepth  int    // the number of active WithEmergencyReserve calls
	collector     collector
	siteAddresses siteAddressTable
}

// New reserves a heap's address space. Pages consume memory only once they are touched.
func New(config Config) (*Heap, error) {
	sizes, err := config.resolveSizes()
	if err != nil {
		return nil, err
	}
	memory, err := acquireMapping(sizes.getReservationSize())
	if err != nil {
		return nil, fmt.Errorf("cannot reserve a heap of %d bytes (see --heap): %w", sizes.heap, err)
	}
	h := &Heap{
		base: memory.getBase(), memory: memory, sizes: sizes, roots: config.Roots,
		layouts: append(make([]Layout, 0, 32), newFillerLayout()),
		top:     firstRef,
	}
	h.updateThreshold(0)
	return h, nil
}

// Close releases the heap's memory immediately. The heap must not be used afterwards.
func (h *Heap) Close() {
	if h.memory != nil {
		h.memory.releaseMapping()
		h.memory, h.base = nil, nil
	}
}

// Base is the address of Ref 0. It is valid while h is reachable and not closed.
func (h *Heap) Base() unsafe.Pointer { return h.base }

// Size returns the capacity in bytes.
func (h *Heap) Size() uint64 { return h.sizes.heap }

// UsedBytes returns the bytes live at the last collection plus those allocated since.
func (h *Heap) UsedBytes() uint64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.used
}

// Contains reports whether [addr, addr+size) is within the allocated part of the heap.
func (h *Heap) Contains(addr, size uint64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return addr >= firstRef && addr <= h.top && size <= h.top-addr
}

// DisableCollection permanently disables garbage collection.
func (h *Heap) DisableCollection() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.roots = nil
	h.updateThreshold(0)
}

// WithEmergencyReserve runs action with the capacity raised by emergencyReserve. The VM
// uses it to handle heap exhaustion, for example to allocate the OutOfMemoryError.
func (h *Heap) WithEmergencyReserve(a *Allocator, action func()) {
	adjustReserveDepth := func(delta int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		a.retireTLAB()
		h.reserveDepth += delta
		h.updateThreshold(0)
	}
	adjustReserveDepth(1)
	defer adjustReserveDepth(-1)
	action()
}

// IsObject reports whether bits is the address of an object. It walks the heap, so
// it is intended only for the rare conservative root, whose type is unknown.
func (h *Heap) IsObject(bits uint64) (found bool) {
	if bits != 0 && bits%Alignment == 0 && bits < h.top {
		h.WalkObjects(func(ref Ref) { found = found || ref == bits })
	}
	return found
}

// WalkObjects calls visit with each object, live or not, in address order.
// Other threads must be stopped, and visit must not allocate.
func (h *Heap) WalkObjects(visit func(Ref)) {
	for ref := Ref(firstRef); ref < h.top; ref += h.SizeOf(ref) {
		if h.Class(ref) != fillerClass {
			visit(ref)
		}
	}
}

// allocateSpan implements space. It prefers the free list to raising top, which
// keeps the heap small and in cache.
func (h *Heap) allocateSpan(minSize, maxSize uint64) span {
	s, dirtyBytes := h.reserveSpan(minSize, maxSize)
	clear(h.GetBytes(s.start, dirtyBytes))
	return s
}

// reserveSpan returns a span of minSize to maxSize bytes, and the length of its
// prefix that must be zeroed.
func (h *Heap) reserveSpan(minSize, maxSize uint64) (s span, dirtyBytes uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.used+minSize > h.threshold {
		return span{}, 0
	}
	maxSize = min(maxSize, h.threshold-h.used)
	s = h.freeList.takeFast(min(max(minSize, minTLABSize), maxSize))
	if s.size == 0 {
		s = h.advanceTop(minSize, maxSize)
	}
	if s.size == 0 {
		s = h.freeList.takeExhaustive(minSize)
	}
	if s.size > maxSize {
		h.addFreeSpan(span{s.start + maxSize, s.size - maxSize})
		s.size = maxSize
	}
	h.used += s.size
	dirtyBytes = min(s.size, h.memory.highWaterMark-s.start)
	h.memory.highWaterMark = max(h.memory.highWaterMark, s.getEnd())
	return s, dirtyBytes
}

func (h *Heap) advanceTop(minSize, maxSize uint64) span {
	s := span{h.top, min(maxSize, h.sizes.getReservationSize()-h.top)}
	if s.size < minSize || !h.memory.commit(s.getEnd()) {
		return span{}
	}
	h.top = s.getEnd()
	return s
}

func (h *Heap) addFreeSpan(s span) {
	h.writeFiller(s)
	h.freeList.addSpan(s)
}
