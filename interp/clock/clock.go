// Package clock is the virtual clock of a test's threads.
//
// A reading is the earliest time that is consistent with the thread's past, plus a stall that
// is shorter than [Clock.MaxStall]. It is a symbol, and its stall stays undecided until a branch
// depends on it. The thread then chooses among the results that some stall gives. A reading that
// decides nothing therefore adds no path, and no reading is a barrier.
//
// Time passes between threads through memory. A thread publishes its time in a cell of its own
// before it releases, and a reading loads the other threads' cells. Only the readings whose
// results can depend on that do so. The [Clock] learns which those are, and which variables hold
// times, from the runs so far. Each such discovery restarts the search. See docs/time.md.
package clock

import (
	"fmt"
	"time"

	"jmmcheck/models/program"
)

// DefaultMaxStall is the Clock.MaxStall for which program.LongTimeout is the shortest long timeout.
const DefaultMaxStall = time.Minute

// Site has the innermost frames of the code that takes a reading, or stores a time.
type Site [4]program.SourceID

// CodeKind is the kind of code that reads a time, or branches on one.
type CodeKind uint8

// The kinds of code.
const (
	ApplicationCode CodeKind = iota
	LibraryCode
	// CalendarCode is the library code that represents a time for the application, such as java.time.
	CalendarCode
	// FormattingCode converts the time to text. The result lists the assumption that the text decides nothing.
	FormattingCode
)

// Runtime performs the operations of one run of a thread. Its operands are never clock symbols.
type Runtime interface {
	Compute(f program.Func, a, b program.Value) program.Value
	Branch(v program.Value) uint64
	Choose(n int) int
	// LoadTime and StoreTime access the cell in which the thread owner publishes its time. They have no barriers.
	LoadTime(owner program.ThreadID) uint64
	StoreTime(owner program.ThreadID, nanos uint64)
	GetCodeKind() CodeKind
	GetSite() Site
	// ListFrames returns the thread's stack, innermost first.
	ListFrames() []program.SourceID
	// IsHangGuard reports whether the caller of the current wait fails if its timeout expires.
	IsHangGuard() bool
	RecordAssumption(text string)
	// AbortRun ends the run with err. It does not return.
	AbortRun(err error)
}

// Clock is the state that all threads of one VM share.
type Clock struct {
	// MaxStall bounds the time for which a runnable thread does not run.
	MaxStall time.Duration
	// AreLongTimeoutsDisabled makes every timeout of at least MaxStall infinite.
	AreLongTimeoutsDisabled bool
	// AreHangGuardsDetected lets a long timeout of under DefaultMaxStall expire early, unless it is a hang guard.
	AreHangGuardsDetected bool

	// sharedSites has the sites whose readings load the times of publishers.
	sharedSites map[Site]bool
	publishers  []program.ThreadID
	// isRead is set once a thread has taken a reading. Until then, expired timeouts leave no state.
	isRead bool
	// These two are set during TraceDelays.
	isTracing    bool
	tracedThread *Thread
	storedTimes
	timeoutTotals
}

// New returns a clock that has seen no run.
func New(maxStall time.Duration) *Clock {
	return &Clock{
		MaxStall: maxStall, sharedSites: map[Site]bool{},
		storedTimes:   storedTimes{storeSites: map[Site]int{}, fields: map[Field]siteSet{}, accesses: map[Variable][]threadAccesses{}},
		timeoutTotals: timeoutTotals{longestWaits: map[program.ThreadID]waitedTime{}},
	}
}

// GetStallBound returns the exclusive bound on a stall. As in program.LongTimeout, it has a
// margin for the time that a caller subtracts from a timeout of MaxStall.
func (c *Clock) GetStallBound() time.Duration { return c.fromSearchTime(program.LongTimeout) }

// toSearchTime scales duration so that MaxStall becomes DefaultMaxStall.
func (c *Clock) toSearchTime(duration time.Duration) time.Duration {
	const maxDuration = 1 << 62
	return time.Duration(min(float64(duration)*(float64(DefaultMaxStall)/float64(c.MaxStall)), maxDuration))
}

func (c *Clock) fromSearchTime(duration time.Duration) time.Duration {
	return time.Duration(float64(duration) / (float64(DefaultMaxStall) / float64(c.MaxStall)))
}

const (
	sampleAssumption     = "The clock readings tried are a sample."
	formattingAssumption = "Text that is formatted from a clock reading decides nothing: only the earliest time is tried."
)

func (c *Clock) formatLongTimeoutAssumption() string {
	if c.AreHangGuardsDetected {
		return fmt.Sprintf("A hang guard, timer or deadline of %s or more, and any timeout of a minute or more, counts down only while no thread can run.", c.MaxStall)
	}
	bound := "a minute"
	if c.MaxStall != time.Minute {
		bound = c.MaxStall.String()
	}
	return fmt.Sprintf("A timeout of %s or more counts down only while no thread can run.", bound)
}
