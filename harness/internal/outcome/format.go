package outcome

import (
	"container/heap"
	"iter"
	"slices"
	"strings"

	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
)

// maxRunLength bounds the outcomes that are formatted at once.
const maxRunLength = 1 << 18

// entryRef locates an entry of a Set.
type entryRef struct{ table, index uint32 }

type formattedEntry struct {
	verdict.Outcome
	ref entryRef
}

// Format yields every outcome, sorted by state. A state is many times larger than its key, so a
// large set is sorted in runs of which only the order is kept, and is formatted again in their merge.
func (s *Set) Format(format litmus.Formatter) iter.Seq[verdict.Outcome] {
	return s.formatInRuns(format, maxRunLength)
}

func (s *Set) formatInRuns(format litmus.Formatter, runLength int) iter.Seq[verdict.Outcome] {
	return func(yield func(verdict.Outcome) bool) {
		var runs runHeap
		for run := range s.iterateSortedRuns(format, runLength) {
			if len(run) == s.size {
				for i := 0; i < len(run) && yield(run[i].Outcome); i++ {
				}
				return
			}
			rest := make([]entryRef, len(run)-1)
			for i := range rest {
				rest[i] = run[i+1].ref
			}
			runs = append(runs, sortedRun{run[0].Outcome, rest})
		}
		heap.Init(&runs)
		for len(runs) > 0 && yield(runs[0].first) {
			if run := &runs[0]; len(run.rest) > 0 {
				run.first, run.rest = s.formatEntry(run.rest[0], format), run.rest[1:]
				heap.Fix(&runs, 0)
			} else {
				heap.Pop(&runs)
			}
		}
	}
}

// iterateSortedRuns yields consecutive parts of s, each sorted by state. It reuses the slice.
func (s *Set) iterateSortedRuns(format litmus.Formatter, runLength int) iter.Seq[[]formattedEntry] {
	return func(yield func([]formattedEntry) bool) {
		run, remainingCount := make([]formattedEntry, 0, min(s.size, runLength)), s.size
		for tableIndex, table := range s.tables {
			for index := range table.Len() {
				if _, entry := table.getEntry(index); entry.merged {
					continue
				}
				ref := entryRef{uint32(tableIndex), uint32(index)}
				run, remainingCount = append(run, formattedEntry{s.formatEntry(ref, format), ref}), remainingCount-1
				if len(run) < runLength && remainingCount > 0 {
					continue
				}
				if slices.SortFunc(run, func(a, b formattedEntry) int { return strings.Compare(a.State, b.State) }); !yield(run) {
					return
				}
				run = run[:0]
			}
		}
	}
}

func (s *Set) formatEntry(ref entryRef, format litmus.Formatter) verdict.Outcome {
	key, entry := s.tables[ref.table].getEntry(int(ref.index))
	formatted := key.Format(format)
	formatted.Forbidden, formatted.Executions = entry.Forbidden, entry.Executions
	formatted.Undecided = !entry.Forbidden && !entry.JavaAllows
	return formatted
}

// sortedRun is what a merge has not yet yielded of one run.
type sortedRun struct {
	first verdict.Outcome
	rest  []entryRef
}

// runHeap implements [heap.Interface].
type runHeap []sortedRun

func (h *runHeap) Len() int           { return len(*h) }
func (h *runHeap) Less(i, j int) bool { return (*h)[i].first.State < (*h)[j].first.State }
func (h *runHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *runHeap) Push(run any)       { *h = append(*h, run.(sortedRun)) }

func (h *runHeap) Pop() any {
	run := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return run
}
