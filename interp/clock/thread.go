package clock

import (
	"fmt"
	"slices"
	"time"

	"jmmcheck/models/program"
)

// maxReadings bounds the readings of one run. The cost of each branch on a time is linear in their number.
const maxReadings = 1 << 12

// earlyExpiryFlag is the bit of a published time that holds Thread.followsEarlyExpiry.
const earlyExpiryFlag = 1 << 63

// Thread is the clock of one run of a thread.
type Thread struct {
	clock   *Clock
	id      program.ThreadID
	runtime Runtime
	// isObserver is set if the thread runs alone after all others, and cannot choose.
	isObserver bool

	expressions []*expression // indexed by symbol
	readings    []reading
	times       []int64 // indexed like readings
	constraints []constraint
	// expiredTimeouts has the timeouts that have expired since the latest reading. They stay
	// symbolic until a time depends on them.
	expiredTimeouts []program.Value
	waited          waitedTime
	// earlyExpiryCount is the number of the run's long timeouts that have expired early.
	// followsEarlyExpiry is set if the thread's time includes such a timeout of any thread.
	earlyExpiryCount   int
	followsEarlyExpiry bool
	delays             []Delay // see TraceDelays

	// ownStores has the sites at which the run has stored a time to each variable.
	ownStores     map[Variable]siteSet
	publishedTime int64
	// hasStored is set if the thread has stored since it last released a monitor.
	hasStored bool
	loopTracker
}

// NewThread returns the clock for one run of the thread id.
func (c *Clock) NewThread(id program.ThreadID, runtime Runtime, isObserver bool) *Thread {
	return &Thread{clock: c, id: id, runtime: runtime, isObserver: isObserver}
}

// ReadTime returns the nanoseconds since set-up.
func (t *Thread) ReadTime() program.Value { return t.readTimeAt(t.runtime.GetSite()) }

func (t *Thread) readTimeAt(site Site) program.Value {
	if !t.clock.isRead {
		if t.clock.isRead = true; t.clock.hasExpiredWaits {
			t.runtime.AbortRun(program.ErrRestart)
		}
	}
	next := reading{site: site, code: t.runtime.GetCodeKind(), waited: t.sumExpiredTimeouts()}
	t.expiredTimeouts = t.expiredTimeouts[:0]
	if t.clock.sharedSites[site] {
		for _, owner := range t.clock.publishers {
			if owner != t.id {
				published := t.runtime.LoadTime(owner)
				next.published = max(next.published, int64(published&^earlyExpiryFlag))
				t.followsEarlyExpiry = t.followsEarlyExpiry || published&earlyExpiryFlag != 0
			}
		}
	}
	if len(t.readings) == maxReadings {
		t.runtime.AbortRun(&program.BoundExceededError{Reason: fmt.Sprintf("a thread reads the clock more than %d times", maxReadings)})
	}
	t.recordDelay(Delay{Kind: Stall, readingIndex: len(t.readings)})
	t.readings = append(t.readings, next)
	t.times = append(t.times, t.getEarliestTime(t.times, len(t.times)))
	return t.newSymbol(&expression{readingCount: len(t.readings)})
}

// ReadEarliestTime returns the least time since set-up that can have passed. isStalled is
// set if that includes a long timeout that has expired early.
func (t *Thread) ReadEarliestTime() (elapsed time.Duration, isStalled bool) {
	e := t.getExpression(t.readTimeAt(Site{}))
	t.recordUse(e, true)
	return time.Duration(e.evaluate(t.times)), t.followsEarlyExpiry
}

func (t *Thread) sumExpiredTimeouts() (sum int64) {
	for _, timeout := range t.expiredTimeouts {
		sum += int64(t.runtime.Branch(timeout))
	}
	return sum
}

// recordUse records that e can decide an outcome. isShared is set if that can depend on the
// times of other threads, even if e has no time that was loaded from memory.
func (t *Thread) recordUse(e *expression, isShared bool) {
	isNew := e.sources&^t.clock.decidingSites != 0
	t.clock.decidingSites |= e.sources
	if isShared || e.sources != 0 {
		e.visitReadings(func(leaf *expression) {
			site := t.readings[leaf.readingCount-1].site
			isNew = isNew || !t.clock.sharedSites[site]
			t.clock.sharedSites[site] = true
		})
	}
	if isNew {
		t.runtime.AbortRun(program.ErrRestart)
	}
}

// DecideBranch chooses the result of a branch on the clock symbol v, and returns the value of
// the Runtime to branch on. isCondition is set if v selects the target of a jump.
func (t *Thread) DecideBranch(v program.Value, isCondition bool) program.Value {
	e, code := t.getExpression(v), t.runtime.GetCodeKind()
	if t.isFormatting(code, e) {
		t.runtime.RecordAssumption(formattingAssumption)
		return t.lowerExpression(e)
	}
	if t.recordUse(e, false); e.readingCount == 0 {
		return e.value
	}
	e = t.concretizeOperands(e)
	var alternatives []alternative
	if isCondition || code == ApplicationCode {
		alternatives = t.listAlternatives(e)
	}
	// The library's own deadlines concern one thread, and a check that no time fails decides nothing.
	isApplication := code == ApplicationCode || t.hasReadingBy(e, ApplicationCode) && (len(alternatives) > 0 || t.findDeadline(e) != 0)
	if t.recordUse(e, isApplication); isApplication || t.isObserver && len(alternatives) > 0 ||
		(t.hasReadingBy(e, ApplicationCode) || t.hasReadingBy(e, CalendarCode)) && t.dependsOnDate(e) {
		t.runtime.RecordAssumption(sampleAssumption)
	}
	if t.chooseTimes(alternatives); isCondition {
		t.recordDeadline(e, isApplication)
	}
	return program.NewConst(t.addConstraint(e))
}

// isFormatting reports whether code converts e to text that is assumed to decide nothing. An observer's
// text can be the outcome, so that excludes a time that it has from another thread.
func (t *Thread) isFormatting(code CodeKind, e *expression) bool {
	if code != FormattingCode || !t.isObserver {
		return code == FormattingCode
	}
	sources := e.sources
	for _, ownSources := range t.ownStores {
		sources &^= ownSources
	}
	return sources == 0
}

func (t *Thread) hasReadingBy(e *expression, code CodeKind) (found bool) {
	e.visitReadings(func(leaf *expression) { found = found || t.readings[leaf.readingCount-1].code == code })
	return found
}

// PrepareUnlock must precede the release of a monitor. A critical section that changes nothing
// tells no thread that it has run. It publishes no time, so that a loop around it stays effect-free.
func (t *Thread) PrepareUnlock() {
	if t.hasStored {
		t.PublishTime()
	}
	t.hasStored = false
}

// RecordNotification must follow a notification, which is a store to the wait set.
func (t *Thread) RecordNotification() { t.hasStored = true }

// PublishTime makes the thread's time a lower bound for the readings that happen after its next release.
func (t *Thread) PublishTime() {
	if len(t.clock.sharedSites) == 0 || t.isObserver {
		return
	}
	now := t.sumExpiredTimeouts()
	if len(t.times) > 0 {
		now += t.times[len(t.times)-1]
	}
	if now == t.publishedTime {
		return
	}
	if !slices.Contains(t.clock.publishers, t.id) {
		t.clock.publishers = append(t.clock.publishers, t.id)
		t.runtime.AbortRun(program.ErrRestart)
	}
	t.publishedTime = now
	published := uint64(now)
	if t.followsEarlyExpiry {
		published |= earlyExpiryFlag
	}
	t.runtime.StoreTime(t.id, published)
}
