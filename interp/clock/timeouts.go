package clock

import (
	"fmt"
	"slices"
	"time"

	"jmmcheck/models/program"
)

// infiniteTimeout is the shortest timeout that never expires. Programs pass such values, like
// Long.MAX_VALUE, to wait indefinitely.
const infiniteTimeout = 365 * 24 * time.Hour

// maxEarlyExpiries bounds the long timeouts that expire early in one run, as program.Wait requires of spurious returns.
const maxEarlyExpiries = 3

// A short timeout expires without counting the long ones down. So a long timeout is treated as
// short if the expired timeouts of all threads can add up to it. For hang guards, see isCountedSeparately.

// waitedTime has the sums of a thread's expired timeouts.
type waitedTime struct{ short, long time.Duration }

// longWait is a long timeout of one thread.
type longWait struct {
	thread  program.ThreadID
	timeout time.Duration
}

// timeoutTotals is the part of a Clock that finds the long timeouts that other timeouts can outlast.
type timeoutTotals struct {
	// longestWaits has the greatest sums in any run of each thread. It is empty until a long timeout is seen.
	longestWaits map[program.ThreadID]waitedTime
	// longWaits has the waits that some run has treated as long.
	longWaits []longWait
	// isCounting is set once a thread has had a long timeout, and hasExpiredWaits once any timeout has expired.
	isCounting, hasExpiredWaits bool
}

func (c *Clock) canBeOutlasted(w longWait) bool {
	var total waitedTime
	for thread, waited := range c.longestWaits {
		if total.short += waited.short; thread != w.thread {
			total.long += waited.long
		}
	}
	return !c.AreHangGuardsDetected && total.short >= c.GetStallBound() && total.short+total.long >= w.timeout
}

func (c *Clock) getShortestInfiniteTimeout() time.Duration {
	if c.AreLongTimeoutsDisabled {
		return c.GetStallBound()
	}
	return infiniteTimeout
}

// CanExpire reports whether a wait with timeout, which is 0 for an untimed wait, can end without an event.
func (c *Clock) CanExpire(timeout time.Duration) bool {
	return timeout > 0 && timeout < c.getShortestInfiniteTimeout()
}

// RunWait calls wait with the program.Wait.Timeout for nanos, which is 0 for an untimed wait. It
// advances the clock if the wait times out. A sleep of under a minute is short whatever MaxStall is.
// If mayExpireEarly is set, wait must be able to return program.SpuriousReturn, which is then an expiry.
func (t *Thread) RunWait(nanos program.Value, isSleep bool, wait func(timeout time.Duration, mayExpireEarly bool) program.Wakeup) program.Wakeup {
	if IsSymbol(nanos.SymbolID) {
		e := t.getExpression(nanos)
		if t.recordUse(e, false); e.readingCount > 0 {
			nanos = program.NewConst(t.addConstraint(t.concretizeOperands(e)))
		} else {
			nanos = e.value
		}
	}
	timeout := t.classifyTimeout(nanos, isSleep)
	isShort := t.clock.isCountedSeparately(timeout, isSleep, t.waited.short)
	if isShort && timeout < program.LongTimeout {
		timeout = max(t.clock.toSearchTime(t.waited.short), program.LongTimeout)
	}
	mayExpireEarly := isShort || t.mayExpireEarly(timeout)
	wakeup := wait(timeout, mayExpireEarly)
	isEarly := mayExpireEarly && wakeup == program.SpuriousReturn
	if !isEarly && (wakeup != program.TimedOut || timeout == 0) {
		return wakeup
	}
	if t.expiryCount++; t.clock.isRead {
		t.expiredTimeouts = append(t.expiredTimeouts, nanos)
	}
	t.recordExpiry(nanos, isSleep)
	// An early expiry needs a long stall. It is not counted, since no hang guard expires by a stall.
	t.clock.hasExpiredWaits, t.followsEarlyExpiry = true, t.followsEarlyExpiry || isEarly
	switch {
	case isShort:
		t.waited.short = 0
	case isEarly:
		t.earlyExpiryCount++
	default:
		t.countExpiredTimeout(nanos, timeout >= program.LongTimeout)
	}
	return program.TimedOut
}

// isCountedSeparately reports whether a wait that may expire at any point is searched as a long one that
// may expire early, so that it counts hang guards down only in the executions in which they wait for it.
// That is so for a sleep of at least a stall, and once a thread's short timeouts sum to that.
func (c *Clock) isCountedSeparately(timeout time.Duration, isSleep bool, sum time.Duration) bool {
	if !c.AreHangGuardsDetected || timeout == 0 {
		return false
	}
	if timeout < program.LongTimeout {
		return sum >= c.GetStallBound()
	}
	return isSleep && c.fromSearchTime(timeout) < program.LongTimeout
}

// mayExpireEarly reports whether the current wait, which has the program.Wait.Timeout timeout,
// may also expire while other threads can run.
func (t *Thread) mayExpireEarly(timeout time.Duration) bool {
	c := t.clock
	if timeout < program.LongTimeout || t.isObserver {
		return false
	}
	switch {
	case !c.AreHangGuardsDetected || c.fromSearchTime(timeout) >= program.LongTimeout || t.runtime.IsHangGuard():
		t.runtime.RecordAssumption(c.formatLongTimeoutAssumption())
	case t.earlyExpiryCount == maxEarlyExpiries:
		t.runtime.RecordAssumption(fmt.Sprintf("In each thread, at most %d timeouts of %s or more expire while another thread can run.", maxEarlyExpiries, c.MaxStall))
	default:
		return true
	}
	return false
}

// classifyTimeout returns the program.Wait.Timeout for nanos. All short timeouts are equivalent, so they share one branch result.
func (t *Thread) classifyTimeout(nanos program.Value, isSleep bool) time.Duration {
	const shortTimeout = 1
	c := t.clock
	shortestLong, shortestInfinite := uint64(c.GetStallBound()), uint64(c.getShortestInfiniteTimeout())
	if isSleep && !c.AreHangGuardsDetected {
		shortestLong = max(shortestLong, uint64(program.LongTimeout))
	}
	timeout := time.Duration(t.runtime.Branch(t.runtime.Compute(func(nanos, _ uint64) uint64 {
		switch {
		case nanos < shortestLong:
			return min(nanos, shortTimeout)
		case nanos >= shortestInfinite:
			return 0
		}
		return nanos
	}, nanos, program.Value{})))
	if timeout <= shortTimeout || t.isObserver {
		return timeout
	}
	if !c.isCounting {
		if c.isCounting = true; c.hasExpiredWaits {
			t.runtime.AbortRun(program.ErrRestart)
		}
	}
	w := longWait{t.id, timeout}
	if c.canBeOutlasted(w) {
		return shortTimeout
	}
	if !slices.Contains(c.longWaits, w) {
		c.longWaits = append(c.longWaits, w)
	}
	return max(c.toSearchTime(timeout), program.LongTimeout)
}

func (t *Thread) countExpiredTimeout(nanos program.Value, isLong bool) {
	c := t.clock
	if t.isObserver || !c.isCounting {
		return
	}
	if timeout := time.Duration(t.runtime.Branch(nanos)); isLong {
		t.waited.long += timeout
	} else {
		t.waited.short += timeout
	}
	longest := c.longestWaits[t.id]
	c.longestWaits[t.id] = waitedTime{max(longest.short, t.waited.short), max(longest.long, t.waited.long)}
	longWaitCount := len(c.longWaits)
	if c.longWaits = slices.DeleteFunc(c.longWaits, c.canBeOutlasted); len(c.longWaits) != longWaitCount {
		t.runtime.AbortRun(program.ErrRestart)
	}
}
