package outcome

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/models/program"
)

func newNumberedKey(buffer Key, number int) Key {
	return binary.AppendUvarint(NewObservedKey(buffer), uint64(number))
}

// buildTable returns a table with one execution for each of size outcomes.
func buildTable(size int) *Table {
	table := &Table{}
	var key Key
	for number := range size {
		key = newNumberedKey(key, number)
		table.Add(key).Executions++
	}
	return table
}

func TestSet_UnionSumsExecutionsPerOutcome(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, size := range []int{3, 1 << 14} { // the second is merged in parallel
		var first, second Set
		first.AddTable(buildTable(size))
		second.AddTable(buildTable(size))
		second.AddTable(buildTable(size + 1))
		first.AddSet(&second)

		assert.Equal(t, size+1, first.Len())
		outcomesByCount := map[uint64]int{}
		for _, entry := range first.All() {
			outcomesByCount[entry.Executions]++
		}
		assert.Equal(t, map[uint64]int{3: size, 1: 1}, outcomesByCount)
	}
}

func TestTable_CountAllowedLosesNoPendingExecution(t *testing.T) {
	const size = minBatchedEntries + 2*batchSize + 1
	table := &Table{}
	countAll := func() {
		for number := range size {
			table.CountAllowed(newNumberedKey(nil, number))
		}
	}
	countAll()
	table.ResetCounts()
	countAll()
	countAll()
	var set Set
	set.AddTable(table)
	assert.Equal(t, size, set.Len())
	for key, entry := range set.All() {
		require.Equal(t, Entry{Executions: 2, JavaAllows: true, keyEnd: entry.keyEnd, hash: hashKey(key)}, *entry)
	}
}

func TestSet_UnionKeepsFlagsOfEitherTable(t *testing.T) {
	key := newNumberedKey(nil, 0)
	for flaggedIndex := range 2 {
		tables := []*Table{buildTable(1), buildTable(1)}
		entry := tables[flaggedIndex].Add(key)
		entry.JavaAllows, entry.Forbidden = true, true
		var union Set
		union.AddTable(tables[0])
		union.AddTable(tables[1])
		assert.True(t, union.Find(key).JavaAllows, flaggedIndex)
		assert.Equal(t, 1, union.CountForbidden(), flaggedIndex)
	}
}

func TestTable_FullTableExceedsBound(t *testing.T) {
	require.NoError(t, buildTable(3).CheckCapacity())
	for _, table := range []*Table{{entryCount: maxOutcomes}, {keyBytes: maxKeyBytes}} {
		var exceeded *program.BoundExceededError
		require.ErrorAs(t, table.CheckCapacity(), &exceeded)
	}
}

func BenchmarkTable(b *testing.B) {
	const size = 1 << 20
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			buildTable(size)
		}
	})
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			counts := map[string]uint64{}
			var key Key
			for number := range size {
				key = newNumberedKey(key, number)
				counts[string(key)]++
			}
		}
	})
}

func TestSet_FormatMergesRunsInOrderOfState(t *testing.T) {
	format := func(observed litmus.Outcome) (string, bool) {
		number, _ := binary.Uvarint(observed)
		return strconv.FormatUint(number, 10), false
	}
	const runLength = 100
	for _, size := range []int{0, 5, runLength, 2 * runLength, 2*chunkSize + 1} {
		var set Set
		set.AddTable(buildTable(size / 2))
		set.AddTable(buildTable(size))
		var expected []verdict.Outcome
		for number := range size {
			outcome := verdict.Outcome{State: strconv.Itoa(number), Undecided: true, Executions: 1}
			if number < size/2 {
				outcome.Executions = 2
			}
			expected = append(expected, outcome)
		}
		slices.SortFunc(expected, func(a, b verdict.Outcome) int { return strings.Compare(a.State, b.State) })
		assert.True(t, slices.Equal(expected, slices.Collect(set.formatInRuns(format, runLength))), size)
	}
}
