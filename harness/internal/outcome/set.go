package outcome

import (
	"iter"
	"runtime"
	"sync"
)

// Set is the union of tables that were filled independently. Each outcome is counted
// in the first table that has it, so no key is copied. The zero value is empty.
type Set struct {
	tables []*Table
	size   int
}

// Len is the number of distinct outcomes.
func (s *Set) Len() int { return s.size }

// All yields each outcome once.
func (s *Set) All() iter.Seq2[Key, *Entry] {
	return func(yield func(Key, *Entry) bool) {
		for _, table := range s.tables {
			for key, entry := range table.iterateEntries {
				if !entry.merged && !yield(key, entry) {
					return
				}
			}
		}
	}
}

// Find returns key's entry, or nil.
func (s *Set) Find(key Key) *Entry { return s.findHashed(key, hashKey(key)) }

func (s *Set) findHashed(key Key, hash uint32) *Entry {
	for _, table := range s.tables {
		if entry := table.find(key, hash); entry != nil {
			return entry
		}
	}
	return nil
}

// AddSet takes ownership of other's tables.
func (s *Set) AddSet(other *Set) {
	for _, table := range other.tables {
		s.AddTable(table)
	}
}

// AddTable takes ownership of table.
func (s *Set) AddTable(table *Table) {
	const minEntriesPerWorker = 1 << 13
	entryCount := table.Len() // it adds the pending executions
	if parts := min(entryCount/minEntriesPerWorker, runtime.GOMAXPROCS(0)); parts > 1 && len(s.tables) > 0 {
		var workers sync.WaitGroup
		for part := range parts {
			workers.Go(func() { s.mergeRange(table, entryCount*part/parts, entryCount*(part+1)/parts) })
		}
		workers.Wait()
	} else if len(s.tables) > 0 {
		s.mergeRange(table, 0, entryCount)
	}
	s.size += entryCount - int(table.mergedCount.Load())
	s.tables = append(s.tables, table)
}

// mergeRange adds table's entries from start to end to s's entries for the same outcomes.
func (s *Set) mergeRange(table *Table, start, end int) {
	var mergedCount int64
	for i := start; i < end; i++ {
		key, from := table.getEntry(i)
		if to := s.findHashed(key, from.hash); to != nil && !from.merged {
			to.Executions += from.Executions
			to.JavaAllows, to.Forbidden = to.JavaAllows || from.JavaAllows, to.Forbidden || from.Forbidden
			from.merged = true
			mergedCount++
		}
	}
	table.mergedCount.Add(mergedCount)
}

// CountForbidden returns the number of outcomes that are marked Forbidden.
func (s *Set) CountForbidden() int {
	count := 0
	for _, entry := range s.All() {
		if entry.Forbidden {
			count++
		}
	}
	return count
}
