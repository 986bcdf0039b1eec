package heap_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/interp/heap"
)

// The size and field offsets of a linked list node.
const (
	nodeSize      = 32
	nextOffset    = 16
	payloadOffset = 24
)

// fakeVM is a minimal heap client: one allocator, a root list and three classes.
type fakeVM struct {
	*heap.Heap
	t                                        testing.TB
	allocator                                *heap.Allocator
	roots                                    []heap.Ref
	nodeClass, byteArrayClass, refArrayClass heap.ClassID
}

func newFakeVM(tb testing.TB, config heap.Config) *fakeVM {
	m := &fakeVM{t: tb}
	config.Roots = func(mark func(heap.Ref)) {
		for _, ref := range m.roots {
			mark(ref)
		}
	}
	var err error
	m.Heap, err = heap.New(config)
	require.NoError(tb, err)
	tb.Cleanup(m.Close)
	m.allocator = m.NewAllocator()
	m.nodeClass = m.RegisterLayout(heap.Layout{Size: nodeSize, Refs: []uint32{nextOffset}})
	m.byteArrayClass = m.RegisterLayout(heap.Layout{ElemSize: 1})
	m.refArrayClass = m.RegisterLayout(heap.Layout{ElemSize: heap.RefSize, ElemRefs: true})
	return m
}

func (m *fakeVM) getWordPointer(addr uint64) *uint64 { return heap.GetPointer[uint64](m.Heap, addr) }

func (m *fakeVM) allocateObject(class heap.ClassID, size uint64, length uint32) (heap.Ref, heap.AllocationPath) {
	ref, path, err := m.allocator.Allocate(size)
	if err != nil || slices.Max(m.GetBytes(ref, size)) != 0 {
		m.t.Fatalf("allocating %d bytes returned %#x, %v; expected zeroed memory and no error", size, ref, err)
	}
	m.SetHeader(ref, class, length)
	return ref, path
}

func (m *fakeVM) newNode(target heap.Ref) heap.Ref {
	ref, _ := m.allocateObject(m.nodeClass, nodeSize, 0)
	*m.getWordPointer(ref + nextOffset) = target
	return ref
}

func (m *fakeVM) newByteArray(size uint64) (heap.Ref, heap.AllocationPath) {
	return m.allocateObject(m.byteArrayClass, size, uint32(size-heap.ElementsOffset))
}

func (m *fakeVM) listObjects() (refs []heap.Ref) {
	m.WalkObjects(func(ref heap.Ref) { refs = append(refs, ref) })
	return refs
}

func TestAllocate_SelectsAllocationPath(t *testing.T) {
	const tlab, refill, shared, large, collected = heap.PathTLAB, heap.PathRefill, heap.PathShared, heap.PathLarge, heap.PathCollected
	for name, c := range map[string]struct {
		config heap.Config
		sizes  []uint64
		paths  []heap.AllocationPath
	}{
		"default":                            {heap.Config{}, []uint64{32, 32, 64 << 10, 1 << 20, 32}, []heap.AllocationPath{refill, tlab, shared, large, tlab}},
		"no TLAB":                            {heap.Config{NoTLAB: true}, []uint64{32, 32}, []heap.AllocationPath{shared, shared}},
		"tiny TLAB":                          {heap.Config{TLAB: 32}, []uint64{32, 32, 48}, []heap.AllocationPath{refill, refill, shared}},
		"free space above the waste limit":   {heap.Config{TLAB: 1024}, []uint64{512, 1024, 512}, []heap.AllocationPath{refill, shared, tlab}},
		"waste limit reaches the free space": {heap.Config{TLAB: 1024}, []uint64{960, 128, 128, 128}, []heap.AllocationPath{refill, shared, shared, refill}},
		"full heap":                          {heap.Config{Size: 4096}, []uint64{3072, 3072, 32}, []heap.AllocationPath{large, collected, refill}},
	} {
		m := newFakeVM(t, c.config)
		addressAllocator := m.NewAddressAllocator(0)
		addressAllocator.Roots = func(func(heap.Ref)) {}
		for i, size := range c.sizes {
			_, path := m.newByteArray(size)
			assert.Equal(t, c.paths[i], path, "%s, allocation %d", name, i)
			_, path, err := addressAllocator.Allocate(size, heap.NoSite)
			require.NoError(t, err)
			assert.Equal(t, c.paths[i], path, "%s, address-only allocation %d", name, i)
		}
		assert.Equal(t, m.allocator.Stats, addressAllocator.Stats(), name)
	}
}

func TestRefill_CountsWasteAndKeepsHeapParsable(t *testing.T) {
	m := newFakeVM(t, heap.Config{TLAB: 1024})
	first, _ := m.newByteArray(1008)
	second, _ := m.newByteArray(32)
	assert.Equal(t, []heap.Ref{first, second}, m.listObjects())
	assert.EqualValues(t, 16, m.allocator.Stats.Waste)
}

func TestRefill_GrowsTLABSize(t *testing.T) {
	m := newFakeVM(t, heap.Config{})
	for range 1 << 20 / nodeSize {
		m.newNode(0)
	}
	assert.InDelta(t, 35, m.allocator.Stats.PathCounts[heap.PathRefill], 2)
}

func TestAllocate_ReturnsErrOutOfMemoryOnlyWhenHeapIsFull(t *testing.T) {
	const size = 64 << 10
	m := newFakeVM(t, heap.Config{Size: size})
	m.roots = []heap.Ref{0}
	for range size / nodeSize {
		m.roots[0] = m.newNode(m.roots[0])
	}
	_, _, err := m.allocator.Allocate(1)
	require.ErrorIs(t, err, heap.ErrOutOfMemory)
	m.roots = nil
	_, path := m.newByteArray(size)
	assert.Equal(t, heap.PathCollected, path)
	_, _, err = m.allocator.Allocate(1 << 63)
	require.ErrorIs(t, err, heap.ErrOutOfMemory)
}

func TestCollect_RetainsExactlyReachableObjects(t *testing.T) {
	const slotCount = 200
	for _, config := range []heap.Config{{Size: 256 << 10}, {Size: 256 << 10, NoTLAB: true}, {Size: 256 << 10, TLAB: 48}} {
		m, random := newFakeVM(t, config), rand.New(rand.NewPCG(1, 2))
		table, _ := m.allocateObject(m.refArrayClass, heap.ComputeArraySize(heap.RefSize, slotCount), slotCount)
		m.roots = []heap.Ref{table, 0}
		sequenceNumbers := map[uint64]uint64{}
		for sequenceNumber := range uint64(20_000) {
			size := 32 + 16*random.Uint64N(1<<random.IntN(8))
			data, _ := m.newByteArray(size)
			m.roots[1], *m.getWordPointer(data + size - 8) = data, sequenceNumber
			slot := table + heap.ElementsOffset + heap.RefSize*random.Uint64N(slotCount)
			*m.getWordPointer(slot), sequenceNumbers[slot] = m.newNode(data), sequenceNumber
			*m.getWordPointer(*m.getWordPointer(slot) + payloadOffset) = data + size - 8
		}
		m.Collect()
		expected, used := []heap.Ref{table}, m.SizeOf(table)
		for slot, sequenceNumber := range sequenceNumbers {
			node := *m.getWordPointer(slot)
			require.Equal(t, sequenceNumber, *m.getWordPointer(*m.getWordPointer(node + payloadOffset)))
			expected, used = append(expected, node, *m.getWordPointer(node + nextOffset)), used+nodeSize+m.SizeOf(*m.getWordPointer(node + nextOffset))
		}
		assert.Equal(t, slices.Sorted(slices.Values(expected)), m.listObjects())
		assert.Equal(t, used, m.UsedBytes())
		assert.Greater(t, m.CollectionCount(), uint64(10))
	}
}

func TestCollect_ProcessesReferencesAndFinalizersInOrder(t *testing.T) {
	m := newFakeVM(t, heap.Config{Size: 4096})
	object := m.newNode(m.newNode(0))
	newReference := func(strength heap.Strength, target heap.Ref) heap.Ref {
		ref, _ := m.allocateObject(m.RegisterLayout(heap.Layout{Size: nodeSize, Referent: nextOffset, Strength: strength}), nodeSize, 0)
		*m.getWordPointer(ref + nextOffset) = target
		m.roots = append(m.roots, ref)
		return ref
	}
	soft, weak, phantom := newReference(heap.Soft, m.newNode(0)), newReference(heap.Weak, object), newReference(heap.Phantom, object)
	m.RegisterFinalizer(object)

	m.Collect()
	assert.Equal(t, []heap.Ref{weak, 0, object, 0}, []heap.Ref{m.TakeCleared(), m.TakeCleared(), m.TakeFinalizable(), m.TakeFinalizable()})
	assert.Contains(t, m.listObjects(), *m.getWordPointer(object + nextOffset), "objects reachable from a finalizable object must survive")
	m.Collect()
	assert.Equal(t, []heap.Ref{phantom, 0, 0}, []heap.Ref{m.TakeCleared(), m.TakeCleared(), m.TakeFinalizable()})
	assert.NotZero(t, *m.getWordPointer(soft + nextOffset))
	m.newByteArray(4096 - 3*nodeSize)
	assert.Equal(t, soft, m.TakeCleared())
	assert.Zero(t, *m.getWordPointer(soft + nextOffset))
}

func TestAllocate_ParallelAllocatorsReturnDistinctObjects(t *testing.T) {
	const threadCount, allocationsPerThread = 4, 5000
	m := newFakeVM(t, heap.Config{TLAB: 128})
	m.DisableCollection()
	var group sync.WaitGroup
	for range threadCount {
		group.Go(func() {
			a := m.NewAllocator()
			defer m.ReleaseAllocator(a)
			for range allocationsPerThread {
				if ref, _, err := a.Allocate(nodeSize); err == nil {
					m.SetHeader(ref, m.nodeClass, 0)
				}
			}
		})
	}
	group.Wait()
	assert.Len(t, m.listObjects(), threadCount*allocationsPerThread)
}

func TestValidate_RejectsOutOfRangeSizes(t *testing.T) {
	for _, config := range []heap.Config{{Size: -1}, {Size: 100}, {Size: heap.MaxSize + 1}, {TLAB: -1}, {Size: 4096, TLAB: 8192}} {
		assert.ErrorContains(t, config.Validate(), "expected")
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		h, err := heap.New(heap.Config{})
		require.NoError(b, err)
		ref, _, _ := h.NewAllocator().Allocate(nodeSize)
		h.SetHeader(ref, h.RegisterLayout(heap.Layout{Size: nodeSize}), 0)
		h.Close()
	}
}

// BenchmarkAllocate allocates linked list nodes, with a live set of one million.
func BenchmarkAllocate(b *testing.B) {
	m := newFakeVM(b, heap.Config{Size: heap.GetProgramHeapSize()})
	m.roots = make([]heap.Ref, 1<<10)
	for i := 0; b.Loop(); i++ {
		ref := m.allocator.BumpAllocate(nodeSize)
		if ref == 0 {
			ref, _, _ = m.allocator.Allocate(nodeSize)
		}
		m.SetHeader(ref, m.nodeClass, 0)
		list := &m.roots[i>>10%len(m.roots)]
		if i%1024 != 0 {
			*m.getWordPointer(ref + nextOffset) = *list
		}
		*list = ref
	}
}
