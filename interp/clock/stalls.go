package clock

import (
	"slices"
	"sort"
	"time"
)

// maxResults bounds the results that one branch chooses among.
const maxResults = 5

// reading has the lower bounds on the time of one reading, in nanoseconds since set-up.
type reading struct {
	site Site
	code CodeKind
	// waited is the sum of the timeouts that have expired since the previous reading.
	waited int64
	// published is the latest time that the reading has loaded from another thread.
	published int64
}

// constraint is a result that the run has already used.
type constraint struct {
	expression *expression
	result     uint64
}

// alternative has times for all readings under which a branch has result.
type alternative struct {
	result uint64
	times  []int64
}

// getEarliestTime returns the time of the reading at index if it has no stall.
func (t *Thread) getEarliestTime(times []int64, index int) int64 {
	var previous int64
	if index > 0 {
		previous = times[index-1]
	}
	return max(previous+t.readings[index].waited, t.readings[index].published)
}

// getMaxDelay returns the time by which the reading at index can still be delayed.
func (t *Thread) getMaxDelay(index int) int64 {
	return t.getEarliestTime(t.times, index) + int64(t.clock.GetStallBound()) - 1 - t.times[index]
}

// delayReading returns t.times with the reading at index delayed. If keepsIntervals is set, the
// later readings are delayed as much, and otherwise as little as possible. It overwrites times.
func (t *Thread) delayReading(times []int64, index int, delay int64, keepsIntervals bool) []int64 {
	times = append(times[:0], t.times...)
	times[index] += delay
	for later := index + 1; later < len(times); later++ {
		if keepsIntervals {
			times[later] += delay
		}
		times[later] = max(times[later], t.getEarliestTime(times, later))
	}
	return times
}

// satisfiesConstraints reports whether times, which differs from t.times from index on, keeps every earlier result.
func (t *Thread) satisfiesConstraints(times []int64, index int) bool {
	return !slices.ContainsFunc(t.constraints, func(c constraint) bool {
		return c.expression.readingCount > index && c.expression.evaluate(times) != c.result
	})
}

// findNextChange returns the least delay in (start, limit] at which evaluate differs from its
// value at start. It is exact if evaluate never returns to that value.
func findNextChange(start, limit int64, evaluate func(delay int64) uint64) (delay int64, found bool) {
	initial := evaluate(start)
	for low, step := start, int64(1); low < limit; step *= 2 {
		high := min(low+step, limit)
		if evaluate(high) != initial {
			return low + 1 + int64(sort.Search(int(high-low-1), func(offset int) bool { return evaluate(low+1+int64(offset)) != initial })), true
		}
		low = high
	}
	return 0, false
}

// listAlternatives returns the other results of e that a longer stall before one of its readings gives.
func (t *Thread) listAlternatives(e *expression) (alternatives []alternative) {
	var indexes []int
	e.visitReadings(func(leaf *expression) { indexes = append(indexes, leaf.readingCount-1) })
	slices.Sort(indexes)
	results := []uint64{e.evaluate(t.times)}
	for _, index := range slices.Backward(slices.Compact(indexes)) {
		for _, keepsIntervals := range []bool{false, true} {
			var times []int64
			evaluate := func(delay int64) uint64 {
				times = t.delayReading(times, index, delay, keepsIntervals)
				return e.evaluate(times)
			}
			for delay, changeCount := int64(0), 0; changeCount < maxResults && len(results) < maxResults; changeCount++ {
				var found bool
				if delay, found = findNextChange(delay, t.getMaxDelay(index), evaluate); !found {
					break
				}
				if result := evaluate(delay); !slices.Contains(results, result) && t.satisfiesConstraints(times, index) {
					results, alternatives = append(results, result), append(alternatives, alternative{result, slices.Clone(times)})
				}
			}
			if index == len(t.times)-1 {
				break
			}
		}
	}
	return alternatives
}

// findDeadline returns the time until e changes, if only its latest reading is taken again. It returns 0 if there is none.
func (t *Thread) findDeadline(e *expression) time.Duration {
	delay, _ := t.findDelayThatChanges(e, int64(t.clock.getShortestInfiniteTimeout())-1)
	return time.Duration(delay)
}

// dependsOnDate reports whether e changes if its latest reading is up to a century later.
func (t *Thread) dependsOnDate(e *expression) bool {
	const century = 100 * int64(infiniteTimeout)
	_, found := t.findDelayThatChanges(e, century)
	return found
}

func (t *Thread) findDelayThatChanges(e *expression, limit int64) (delay int64, found bool) {
	times, index := slices.Clone(t.times), e.readingCount-1
	return findNextChange(0, limit, func(delay int64) uint64 {
		times[index] = t.times[index] + delay
		return e.evaluate(times)
	})
}

// chooseTimes continues with the times of one of alternatives, or with the current ones. Those
// are the last choice, so a loop cannot keep the clock from advancing forever.
func (t *Thread) chooseTimes(alternatives []alternative) {
	if len(alternatives) == 0 || t.isObserver {
		return
	}
	if choice := t.runtime.Choose(len(alternatives) + 1); choice < len(alternatives) {
		t.times = alternatives[choice].times
	}
}

// fixReadings keeps the readings in e at their current times.
func (t *Thread) fixReadings(e *expression) {
	e.visitReadings(func(leaf *expression) { t.addConstraint(leaf) })
}

// addConstraint keeps e at its current value, and returns that.
func (t *Thread) addConstraint(e *expression) uint64 {
	result := e.evaluate(t.times)
	t.constraints = append(t.constraints, constraint{e, result})
	return result
}
