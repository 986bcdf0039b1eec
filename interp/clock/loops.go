package clock

import (
	"time"

	"jmmcheck/models/program"
)

// sampledIterationCount is the mean number of iterations after which a sampled loop reaches its deadline.
const sampledIterationCount = 256

// loopTracker is the part of a Thread that follows its loops.
type loopTracker struct {
	loops map[uint64]loopState
	// deadlines has an element for each condition that a later reading would flip.
	deadlines []deadline
	// expiryCount is the number of the run's timeouts that have expired.
	expiryCount int
}

// loopState describes a loop at its latest header.
type loopState struct {
	entryReadingCount, entryExpiryCount int // before the loop
	entryEarlyExpiryCount               int // before the loop
	deadlineCount                       int // before the current iteration
	// hasQuiesced is set if a sampler has let the other threads block during the previous iteration.
	hasQuiesced bool
}

// DependsOnIterationCount reports whether timeouts expire in a loop, and their sum can affect an outcome.
func (t *Thread) DependsOnIterationCount(loopID uint64) bool {
	loop, isEntered := t.loops[loopID]
	return isEntered && t.expiryCount > loop.entryExpiryCount && (t.clock.isCounting || len(t.clock.sharedSites) > 0)
}

// deadline is the time by which the reading at readingIndex precedes a change of a condition.
type deadline struct {
	readingIndex int
	remaining    time.Duration
}

func (t *Thread) recordDeadline(condition *expression, isApplication bool) {
	remaining := t.findDeadline(condition)
	if remaining != 0 {
		t.deadlines = append(t.deadlines, deadline{condition.readingCount - 1, remaining})
	}
	if isApplication && remaining >= t.clock.GetStallBound() {
		t.runtime.RecordAssumption(t.clock.formatLongTimeoutAssumption())
	}
}

// findNextDeadline returns the time after which a repetition of the latest iteration of loop would differ, or 0.
func (t *Thread) findNextDeadline(loop loopState) (shortest time.Duration) {
	for _, d := range t.deadlines[loop.deadlineCount:] {
		if d.readingIndex >= loop.entryReadingCount && (shortest == 0 || d.remaining < shortest) {
			shortest = d.remaining
		}
	}
	return shortest
}

// EnterLoopHeader reports a loop header to memory, which is or decorates baseMemory. It replaces
// the clock symbols in live. Time that passes in an iteration is no effect, since a stall can
// replace it. A loop that waits for a distant deadline blocks as if that were its timeout.
func (t *Thread) EnterLoopHeader(loopID uint64, live []program.Value, memory, baseMemory program.MemoryInterface) {
	loop, isEntered := t.loops[loopID]
	if !isEntered {
		loop = loopState{entryReadingCount: len(t.readings), entryExpiryCount: t.expiryCount, entryEarlyExpiryCount: t.earlyExpiryCount, deadlineCount: len(t.deadlines)}
	}
	remaining := t.findNextDeadline(loop)
	if t.loops == nil {
		t.loops = map[uint64]loopState{}
	}
	next := loop
	next.deadlineCount, next.hasQuiesced = len(t.deadlines), false
	for i, v := range live {
		// A new reading differs from an old one, even if their current times are equal.
		if live[i] = t.LowerValue(v); IsSymbol(v.SymbolID) && t.getExpression(v).readingCount > loop.entryReadingCount {
			live = append(live, program.NewConst(uint64(i)))
		}
	}
	if remaining != 0 && t.earlyExpiryCount > loop.entryEarlyExpiryCount { // no stall can replace an early expiry
		live = append(live, program.NewConst(uint64(t.earlyExpiryCount)))
	}
	var elapsed time.Duration
	switch timer, isSearch := baseMemory.(program.SpinTimer); {
	case isSearch && remaining >= t.clock.GetStallBound():
		elapsed = t.clock.fromSearchTime(timer.RunWithSpinTimeout(t.clock.toSearchTime(remaining), func() { memory.EnterLoopHeader(loopID, live) }))
	case isSearch || remaining == 0:
		memory.EnterLoopHeader(loopID, live)
	case loop.hasQuiesced:
		elapsed = remaining
	case t.runtime.Choose(sampledIterationCount) == 0:
		// A sampler reaches the deadline only if the loop goes on after the other threads have blocked.
		memory.Await(program.Wait{Timeout: program.LongTimeout})
		next.hasQuiesced = true
	default:
		memory.EnterLoopHeader(loopID, live)
	}
	if t.loops[loopID] = next; elapsed != 0 {
		t.expiredTimeouts = append(t.expiredTimeouts, program.NewConst(uint64(elapsed)))
	}
}
