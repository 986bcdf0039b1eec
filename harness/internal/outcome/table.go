package outcome

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync/atomic"

	"jmmcheck/harness/memorylimit"
	"jmmcheck/models/program"
)

// Table counts executions by outcome. There may be millions, so it is an
// open-addressing hash table with no pointers and no allocation per entry; see
// BenchmarkTable for the comparison with a Go map. The zero value is empty.
type Table struct {
	// chunks has the entries in the order of their insertion. Only the first chunk ever grows by
	// copying, since page faults on new memory dominate the cost.
	chunks     []chunk
	entryCount int
	keyBytes   int
	// Each element of groups has the tags of groupSize slots, one in each byte. An empty slot has
	// the tag 0. Testing a group at once avoids most mispredicted branches and cache misses.
	groups       []uint64
	entryIndexes []uint32     // of each slot
	pending      *batch       // nil until it is needed
	mergedCount  atomic.Int64 // of the entries that have merged set
}

// chunk holds up to chunkSize entries, and their keys.
type chunk struct {
	entries []Entry
	keys    []byte
}

const chunkSize = 1 << 11

// Entry is what is known about one outcome.
type Entry struct {
	Executions uint64
	keyEnd     uint32 // in its chunk; the key starts at the previous entry's keyEnd
	hash       uint32
	// JavaAllows is set once a Java-consistent execution with the outcome is known.
	JavaAllows bool
	Forbidden  bool
	// merged is set once the entry has been added to an entry of another table.
	merged bool
}

const (
	groupSize = 8
	// These have one bit in each byte of a group.
	lowBits, highBits = 0x0101010101010101, 0x8080808080808080
)

// getTag returns the top bits of hash, which select no group, as a nonzero byte.
func getTag(hash uint32) uint64 { return uint64(hash>>25 | 0x80) }

const maxOutcomes = 1 << 24

// maxKeyBytes bounds one table, whose growth is too abrupt for memorylimit.WithLimit.
var maxKeyBytes = int(min(1<<31, memorylimit.GetLimit()/8))

var errTableFull = &program.BoundExceededError{Reason: "there are too many distinct outcomes to keep"}

// CheckCapacity returns an error if no outcome may be added.
func (t *Table) CheckCapacity() error {
	if t.entryCount >= maxOutcomes || t.keyBytes >= maxKeyBytes {
		return errTableFull
	}
	return nil
}

// ResetCounts sets every entry's Executions to zero.
func (t *Table) ResetCounts() {
	t.flushBatch()
	for _, entry := range t.iterateEntries {
		entry.Executions = 0
	}
}

var hashSeed = maphash.MakeSeed()

func hashKey(key Key) uint32 { return uint32(maphash.Bytes(hashSeed, key)) }

func (t *Table) getEntry(index int) (Key, *Entry) {
	c, offset := &t.chunks[uint(index)/chunkSize], uint(index)%chunkSize
	entry, start := &c.entries[offset], uint32(0)
	if offset > 0 {
		start = c.entries[offset-1].keyEnd
	}
	return c.keys[start:entry.keyEnd], entry
}

func (t *Table) iterateEntries(yield func(Key, *Entry) bool) {
	for _, c := range t.chunks {
		start := uint32(0)
		for i := range c.entries {
			entry := &c.entries[i]
			if !yield(c.keys[start:entry.keyEnd], entry) {
				return
			}
			start = entry.keyEnd
		}
	}
}

// find returns key's entry, or nil.
func (t *Table) find(key Key, hash uint32) *Entry {
	for index := int(hash); len(t.groups) > 0; index++ {
		index &= len(t.groups) - 1
		group := t.groups[index]
		// A byte of difference is zero where the tag matches. The test may also select other full slots.
		difference := group ^ getTag(hash)*lowBits
		for matches := (difference - lowBits) &^ difference & highBits; matches != 0; matches &= matches - 1 {
			if other, entry := t.getEntry(int(t.entryIndexes[index*groupSize+bits.TrailingZeros64(matches)/8])); bytes.Equal(other, key) {
				return entry
			}
		}
		if group&highBits != highBits {
			break
		}
	}
	return nil
}

// fillSlot puts entryIndex in the first empty slot for hash.
func (t *Table) fillSlot(entryIndex int, hash uint32) {
	for index := int(hash); ; index++ {
		index &= len(t.groups) - 1
		if empty := ^t.groups[index] & highBits; empty != 0 {
			slot := bits.TrailingZeros64(empty) / 8
			t.groups[index] |= getTag(hash) << (8 * slot & 63)
			t.entryIndexes[index*groupSize+slot] = uint32(entryIndex)
			return
		}
	}
}

// Add returns key's entry, which is valid until the next call of a method.
func (t *Table) Add(key Key) *Entry { return t.addHashed(key, hashKey(key)) }

func (t *Table) addHashed(key Key, hash uint32) *Entry {
	if entry := t.find(key, hash); entry != nil {
		return entry
	}
	if 8*t.entryCount >= 5*len(t.entryIndexes) {
		t.growSlots()
	}
	if t.entryCount%chunkSize == 0 {
		t.addChunk(len(key))
	}
	t.fillSlot(t.entryCount, hash)
	t.entryCount, t.keyBytes = t.entryCount+1, t.keyBytes+len(key)
	c := &t.chunks[len(t.chunks)-1]
	c.keys = append(c.keys, key...)
	// Initialise the entry in its slice: building and then copying it stalls the pipeline.
	c.entries = append(c.entries, Entry{})
	entry := &c.entries[len(c.entries)-1]
	entry.keyEnd, entry.hash = uint32(len(c.keys)), hash
	return entry
}

func (t *Table) addChunk(keySize int) {
	entryCapacity, keyCapacity := initialSlotCount/2, initialSlotCount/2*keySize
	if len(t.chunks) > 0 {
		entryCapacity, keyCapacity = chunkSize, len(t.chunks[len(t.chunks)-1].keys)*17/16
	}
	t.chunks = append(t.chunks, chunk{make([]Entry, 0, entryCapacity), make([]byte, 0, keyCapacity)})
}

const initialSlotCount = 16

// growSlots doubles the slots, or quadruples them at a medium size, to rehash less often.
func (t *Table) growSlots() {
	size := max(initialSlotCount, 2*len(t.entryIndexes))
	if 1<<10 <= size && size <= 1<<17 {
		size *= 2
	}
	t.groups, t.entryIndexes = make([]uint64, size/groupSize), make([]uint32, size)
	// A new page that is read before it is written faults twice, and the second fault
	// needs a TLB shootdown.
	clear(t.groups)
	for chunkIndex, c := range t.chunks {
		for i := range c.entries {
			t.fillSlot(chunkIndex*chunkSize+i, c.entries[i].hash)
		}
	}
}

// Len returns the number of outcomes.
func (t *Table) Len() int {
	t.flushBatch()
	return t.entryCount
}

// HasForbidden reports whether any outcome is marked forbidden.
func (t *Table) HasForbidden() bool {
	return slices.ContainsFunc(t.chunks, func(c chunk) bool {
		return slices.ContainsFunc(c.entries, func(entry Entry) bool { return entry.Forbidden })
	})
}
