package corpus

import (
	"cmp"
	"slices"
	"sync"

	"jmmcheck/harness/verdict"
)

// DefaultMaxFailures is the default number of failing programs that are retained.
const DefaultMaxFailures = 50

// Failure is a test that did not hold on some model, with the results to report.
type Failure struct {
	Position int
	Results  []verdict.Result
}

// Failures retains the failures with the lowest positions, regardless of insertion order.
// It is safe for concurrent use.
type Failures struct {
	// Limit is the maximum number of failures to retain; zero means no limit.
	Limit int

	mu       sync.Mutex
	retained []Failure
	count    int
}

// AddResults records the test at position as a failure, unless all results hold.
func (f *Failures) AddResults(position int, results []verdict.Result) {
	if !slices.ContainsFunc(results, func(r verdict.Result) bool { return r.Verdict != verdict.Holds }) {
		return
	}
	for i := range results {
		detachResult(&results[i])
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	index, _ := slices.BinarySearchFunc(f.retained, position, func(failure Failure, position int) int { return cmp.Compare(failure.Position, position) })
	f.retained = slices.Insert(f.retained, index, Failure{position, results})
	if f.Limit > 0 && len(f.retained) > f.Limit {
		f.retained = slices.Delete(f.retained, f.Limit, len(f.retained))
	}
}

// detachResult reduces result to the data that a report shows. Lazily formatted
// outcomes would otherwise keep the test's VM reachable.
func detachResult(result *verdict.Result) {
	result.SortedOutcomes = slices.Values(result.Outcomes())
	result.Witnesses = slices.Clone(result.Witnesses[:min(len(result.Witnesses), 1)])
}

// IsFull reports whether Count has reached Limit.
func (f *Failures) IsFull() bool { return f.Limit > 0 && f.Count() >= f.Limit }

// Count returns the number of failures, including those not retained.
func (f *Failures) Count() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.count
}

// ListRetained returns the retained failures by position. It must not run concurrently with AddResults.
func (f *Failures) ListRetained() []Failure { return f.retained }
