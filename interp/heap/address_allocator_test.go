package heap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/interp/heap"
	"jmmcheck/models/program"
)

func TestAddressAllocator_AddressesAreUniqueAndDeterministic(t *testing.T) {
	const id = program.ThreadID(3)
	m := newFakeVM(t, heap.Config{Size: 4096})
	v := m.NewAddressAllocator(0)
	v.Roots = func(func(heap.Ref)) {}
	allocateSequence := func() (refs []heap.Ref) {
		v.Reset(id)
		seen := map[uint64]bool{}
		for i := range uint64(500) {
			size := 16 + i%7*48
			ref, _, err := v.Allocate(size, heap.NoSite)
			require.NoError(t, err)
			require.Less(t, ref-uint64(id.ArenaBase()), uint64(program.ArenaSize))
			for addr := ref; addr < ref+size; addr += heap.Alignment {
				require.False(t, seen[addr])
				seen[addr] = true
			}
			refs = append(refs, ref)
		}
		require.NotZero(t, v.Stats().PathCounts[heap.PathCollected])
		return refs
	}
	first := allocateSequence()
	m.newByteArray(1024)
	assert.Equal(t, first, allocateSequence(), "allocating in the real heap must not change the addresses")
}

func TestAddressAllocator_EscapedAndRootedObjectsConsumeQuota(t *testing.T) {
	const size, objectCount = 4096, 4096 / 64
	m := newFakeVM(t, heap.Config{Size: size})
	for _, escapes := range []bool{false, true} {
		v := m.NewAddressAllocator(0)
		var roots []heap.Ref
		v.Roots = func(mark func(heap.Ref)) {
			for _, ref := range roots {
				mark(ref)
			}
		}
		for range objectCount {
			ref, _, err := v.Allocate(64, heap.NoSite)
			require.NoError(t, err)
			if escapes {
				v.MarkEscaped(ref)
			} else {
				roots = append(roots, ref)
			}
		}
		_, _, err := v.Allocate(16, heap.NoSite)
		require.ErrorAs(t, err, new(*program.BoundExceededError), "an exhausted quota is an exceeded bound, since other threads may have released the objects")
		_, _, err = v.Allocate(size+1, heap.NoSite)
		require.ErrorIs(t, err, heap.ErrOutOfMemory, "an object larger than the heap fits in no execution")
	}
}

func TestAddressAllocator_SiteAddressesIgnoreOtherAllocations(t *testing.T) {
	const firstSite, secondSite = heap.Site(1), heap.Site(2)
	v := newFakeVM(t, heap.Config{Size: 4096}).NewAddressAllocator(0)
	allocateAtSites := func(id program.ThreadID, sites ...heap.Site) (refs []heap.Ref) {
		v.Reset(id)
		for _, site := range sites {
			ref, _, err := v.Allocate(32, site)
			require.NoError(t, err)
			require.NotContains(t, refs, ref)
			refs = append(refs, ref)
		}
		return refs
	}
	first := allocateAtSites(0, firstSite, firstSite)
	second := allocateAtSites(0, secondSite, firstSite, secondSite, firstSite, firstSite)
	assert.Equal(t, first[0], second[1])
	assert.Equal(t, first[1], second[3])
	assert.Equal(t, []heap.Ref{uint64(program.ThreadID(1).ArenaBase())}, allocateAtSites(1, firstSite))
}
