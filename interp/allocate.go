package interp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// NewInstance initialises c and allocates an instance. It runs no constructor.
func (t *Thread) NewInstance(c *Class) (Value, error) {
	if c.Flags.Has(cf.AccAbstract | cf.AccInterface) {
		return Value{}, t.Throw("java/lang/InstantiationError", c.String())
	}
	if err := t.InitializeClass(c); err != nil {
		return Value{}, err
	}
	return t.allocateAtSite(c, []uint32{0})
}

// NewArray allocates an array of the array type c. With several lengths it
// also allocates the sub-arrays, as multianewarray does.
func (t *Thread) NewArray(c *Class, lengths ...Value) (Value, error) {
	var buffer [4]uint32
	counts := buffer[:0]
	for _, length := range lengths {
		// Real allocation code branches on the size, so this branch adds no extra ordering.
		count := int32(t.Branch(length))
		if count < 0 {
			return Value{}, t.Throw("java/lang/NegativeArraySizeException", strconv.Itoa(int(count)))
		}
		counts = append(counts, uint32(count))
	}
	return t.allocateAtSite(c, counts)
}

// allocateAtSite allocates an object and its sub-arrays as one instance of the site Allocation.
// The barrier before precedes the object's class word, and the barrier after follows every store.
func (t *Thread) allocateAtSite(c *Class, counts []uint32) (Value, error) {
	site := t.getTieredSite(policy.Allocation)
	object, err := t.allocateObject(c, counts[0], site)
	if err != nil {
		return Value{}, err
	}
	err = t.allocateSubArrays(object, c, counts)
	t.emitBarrier(site, program.After)
	return object, err
}

// allocateSubArrays fills array, whose length is counts[0], with arrays of the remaining counts.
func (t *Thread) allocateSubArrays(array Value, c *Class, counts []uint32) error {
	if len(counts) == 1 {
		return nil
	}
	handleCount := len(t.handles)
	for i := range uint64(counts[0]) {
		if len(counts) == 2 && t.tryAllocateRow(array.Bits, i, c.Element, counts[1]) {
			continue
		}
		inner, err := t.allocateObject(c.Element, counts[1], policy.TieredSite{})
		if err == nil {
			err = t.allocateSubArrays(inner, c.Element, counts[1:])
		}
		if err == nil {
			err = t.countStep()
		}
		if err != nil {
			return err
		}
		t.Store(resolvedRef{addr: array.Bits}.locateElement(i, Ref), Order{Mode: models.Init}, inner)
		t.handles = t.handles[:handleCount]
	}
	return nil
}

// tryAllocateRow allocates the innermost array matrix[index] from the TLAB, if the fast
// path is enabled.
func (t *Thread) tryAllocateRow(matrix heap.Ref, index uint64, c *Class, length uint32) bool {
	if t.slowPathOnly || t.fuel <= 0 {
		return false
	}
	heapBase := t.vm.heap.Base()
	row := t.bumpAllocate(heapBase, c, uint64(length))
	if row != 0 {
		*getElementPointer[uint64](heapBase, matrix, index) = row
		t.fuel--
	}
	return row != 0
}

// allocateObject returns a zeroed object with an initialised header. Unless it fails, it
// emits the barrier before site.
func (t *Thread) allocateObject(c *Class, length uint32, site policy.TieredSite) (Value, error) {
	bodyOffset, size := uint64(heap.FieldsOffset), heap.AlignSize(c.size)
	if c.Element != nil {
		bodyOffset, size = heap.ElementsOffset, heap.ComputeArraySize(uint64(c.Element.Kind.Size()), uint64(length))
	}
	if length > maxArrayLength {
		return Value{}, t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	object, allocationPath, err := t.reserveMemory(size)
	if err != nil {
		return Value{}, err
	}
	t.counters.Allocations++
	if t.memory == nil {
		t.emitBarrier(site, program.Before)
		t.vm.heap.SetHeader(object, c.id, length)
		t.initTracker.recordAllocation(object)
	} else {
		t.initializeInstrumentedObject(object, c, length, bodyOffset, size)
		t.emitBarrier(site, program.Before)
		t.storeHeaderWord(resolvedRef{addr: object}.locateHeaderWord(heap.ClassOffset, classTarget), uint64(c.id))
	}
	t.addLocalHandle(Value{Bits: object})
	t.notifyAllocation(Allocation{Object: object, Class: c, Size: size, Path: allocationPath})
	return Value{Bits: object}, t.requireFinalizableReachable(object, c)
}

// initializeInstrumentedObject zeroes object from bodyOffset, and stores its header except
// for the class word. As in HotSpot, that is the last store.
func (t *Thread) initializeInstrumentedObject(object heap.Ref, c *Class, length uint32, bodyOffset, size uint64) {
	// The header is not zeroed first: it is uninitialised until its stores become visible.
	if size > bodyOffset {
		t.memory.Zero(models.Addr(object+bodyOffset), size-bodyOffset, t.GetSourceID())
	}
	ref, order := resolvedRef{addr: object}, Order{Mode: models.Init}
	t.Store(ref.locateHeaderWord(heap.LockOffset, lockTarget), order, Value{})
	if c.Element != nil {
		t.storeHeaderWord(ref.locateHeaderWord(heap.LengthOffset, lengthTarget), uint64(length))
	}
}

// storeHeaderWord stores an immutable header word, and caches it for peekHeaderWord.
func (t *Thread) storeHeaderWord(word Location, bits uint64) {
	if t.headerWords == nil {
		t.headerWords = map[uint64]uint64{}
	}
	t.headerWords[word.addr] = bits
	t.Store(word, Order{Mode: models.Init}, Value{Bits: bits})
}

// freezeFinalFields ends a constructor that wrote a final field.
func (t *Thread) freezeFinalFields(f *frame) {
	t.freezeRange(f.freezeTarget, f.method.Class.size)
	f.freezeTarget = 0
}

// freezeRange freezes the final fields in size bytes at addr, and ends the site Constructor.
func (t *Thread) freezeRange(addr, size uint64) {
	if t.memory != nil {
		t.memory.Freeze(models.Addr(addr), size, t.GetSourceID())
	}
	t.emitBarrier(t.getTieredSite(policy.Constructor), program.After)
}

// StoreAndFreeze modifies a final field outside a constructor. JLS 17.5.3 freezes the
// field immediately after each such store.
func (t *Thread) StoreAndFreeze(location Location, v Value) {
	t.emitBarrier(t.getTieredSite(policy.Constructor), program.Before)
	t.Store(location, Order{}, v)
	t.freezeRange(location.addr, uint64(location.Kind.Size()))
}

const (
	outOfMemoryError = "java/lang/OutOfMemoryError"
	// maxArrayLength is HotSpot's limit, on which classes such as ArrayList depend.
	maxArrayLength = math.MaxInt32 - 2
)

// Allocation describes an object whose header has just been initialised.
type Allocation struct {
	Object heap.Ref
	Class  *Class
	Size   uint64
	Path   heap.AllocationPath
}

// reserveMemory reserves size bytes, and returns the allocation path that it used.
func (t *Thread) reserveMemory(size uint64) (object heap.Ref, allocationPath heap.AllocationPath, err error) {
	if t.memory == nil {
		object, allocationPath, err = t.reserveHeapMemory(size)
	} else {
		if t.addressAllocator == nil {
			t.addressAllocator = t.vm.heap.NewAddressAllocator(t.id)
			t.addressAllocator.Roots = t.visitRoots
		}
		if t.vm.allocatesInHeap {
			object, allocationPath, err = t.vm.mainThread.allocator.Allocate(size)
		} else {
			object, allocationPath, err = t.addressAllocator.Allocate(size, t.getAllocationSite())
		}
	}
	if err != nil && errors.Is(err, heap.ErrOutOfMemory) {
		err = t.throwOutOfMemory("Java heap space")
	}
	return object, allocationPath, err
}

func (t *Thread) getAllocationSite() heap.Site {
	if _, ok := t.baseMemory.(program.SiteAddressMemory); !ok {
		return heap.NoSite
	}
	return heap.Site(t.GetSourceID()) + 1
}

// reserveHeapMemory waits for finalizers before it fails, since objects that await
// finalization may be all that fills the heap.
func (t *Thread) reserveHeapMemory(size uint64) (heap.Ref, heap.AllocationPath, error) {
	for {
		object, allocationPath, allocationErr := t.allocator.Allocate(size)
		if allocationErr == nil {
			return object, allocationPath, nil
		}
		if madeProgress, err := t.WaitForReferenceProcessing(); err != nil || !madeProgress {
			return 0, allocationPath, cmp.Or(err, allocationErr)
		}
	}
}

// notifyAllocation reports a to the trace, the finalizer registry and Hooks.Allocated.
func (t *Thread) notifyAllocation(a Allocation) {
	t.traceAllocation(a)
	if a.Class.finalizable {
		if t.memory == nil {
			t.vm.heap.RegisterFinalizer(a.Object)
		} else {
			t.addressAllocator.RegisterFinalizer()
		}
	}
	if hook := t.vm.options.Hooks.Allocated; hook != nil {
		hook(t, a)
	}
}

// WithEmergencyReserve runs body, in which a concrete thread may allocate slightly more
// than the heap size.
func (t *Thread) WithEmergencyReserve(body func()) { t.vm.heap.WithEmergencyReserve(t.allocator, body) }

// throwOutOfMemory returns an OutOfMemoryError, allocated from the emergency reserve. If the
// reserve is exhausted too, it rethrows the first such error.
func (t *Thread) throwOutOfMemory(message string) (err error) {
	vm := t.vm
	switch {
	case t.initTracker != nil, t.inOutOfMemory && vm.firstOutOfMemory == 0:
		// No collection runs during hoisted initialisation, so a real JVM might have had enough memory.
		return &program.BoundExceededError{Reason: fmt.Sprintf("the heap of %d bytes is too small (see --heap)", vm.heap.Size())}
	case t.inOutOfMemory:
		return t.ThrowObject(Value{Bits: vm.firstOutOfMemory})
	}
	if hook := vm.options.Hooks.OutOfMemory; hook != nil {
		hook(t, message)
	}
	if t.memory != nil {
		return t.Throw(outOfMemoryError, message)
	}
	t.inOutOfMemory = true
	t.WithEmergencyReserve(func() { err = t.Throw(outOfMemoryError, message) })
	t.inOutOfMemory = false
	if exception, ok := errors.AsType[*JavaException](err); ok && vm.firstOutOfMemory == 0 {
		vm.firstOutOfMemory = exception.Object.Bits
	}
	return err
}
