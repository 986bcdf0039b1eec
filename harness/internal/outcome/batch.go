package outcome

const (
	batchSize = 32
	// minBatchedEntries is about the size at which a table outgrows the processor's fastest caches.
	minBatchedEntries = 1 << 11
)

// batch holds the executions that CountAllowed has not yet added to its table.
type batch struct {
	keys   []byte
	count  int
	ends   [batchSize]uint32 // of each key
	hashes [batchSize]uint32
	// checksum keeps the compiler from removing the loads that prefetch.
	checksum uint64
}

// CountAllowed counts an execution that Java allows, and whose outcome is not forbidden. A large
// table looks up several such keys together, so that their cache misses overlap.
func (t *Table) CountAllowed(key Key) {
	if t.entryCount < minBatchedEntries {
		t.Add(key).countAllowed()
		return
	}
	if t.pending == nil {
		t.pending = new(batch)
	}
	b := t.pending
	b.keys = append(b.keys, key...)
	b.ends[b.count], b.hashes[b.count] = uint32(len(b.keys)), hashKey(key)
	if b.count++; b.count == batchSize {
		t.flushBatch()
	}
}

func (e *Entry) countAllowed() { e.Executions, e.JavaAllows = e.Executions+1, true }

// flushBatch must precede every use of all entries, or of their number.
func (t *Table) flushBatch() {
	b := t.pending
	if b == nil || b.count == 0 {
		return
	}
	for _, hash := range b.hashes[:b.count] {
		index := int(hash) & (len(t.groups) - 1)
		b.checksum += t.groups[index] + uint64(t.entryIndexes[index*groupSize])
	}
	start := uint32(0)
	for i, end := range b.ends[:b.count] {
		t.addHashed(b.keys[start:end], b.hashes[i]).countAllowed()
		start = end
	}
	b.keys, b.count = b.keys[:0], 0
}
