package clock

import (
	"time"

	"jmmcheck/models/program"
)

// DelayKind is the cause of a Delay.
type DelayKind uint8

// The kinds of delay.
const (
	ExpiredTimeout DelayKind = iota
	CompletedSleep
	// Stall precedes a reading.
	Stall
)

// Delay is an interval that has passed in one thread.
type Delay struct {
	Kind DelayKind
	// Duration is zero if it depends on a load.
	Duration time.Duration
	Frames   []program.SourceID
	// readingIndex is that of the reading after a Stall.
	readingIndex int
}

// TraceDelays calls runThread, which runs one thread, and returns the delays of that run in order.
func (c *Clock) TraceDelays(runThread func()) (delays []Delay) {
	c.isTracing = true
	runThread()
	t := c.tracedThread
	if c.isTracing, c.tracedThread = false, nil; t == nil {
		return nil
	}
	for _, d := range t.delays {
		if d.Kind == Stall {
			d.Duration = time.Duration(t.times[d.readingIndex] - t.getEarliestTime(t.times, d.readingIndex))
		}
		if d.Kind != Stall || d.Duration > 0 {
			delays = append(delays, d)
		}
	}
	return delays
}

func (t *Thread) recordDelay(d Delay) {
	if t.clock.isTracing {
		d.Frames = t.runtime.ListFrames()
		t.delays, t.clock.tracedThread = append(t.delays, d), t
	}
}

func (t *Thread) recordExpiry(nanos program.Value, isSleep bool) {
	d := Delay{Kind: ExpiredTimeout}
	if isSleep {
		d.Kind = CompletedSleep
	}
	if nanos.SymbolID == 0 {
		d.Duration = time.Duration(nanos.Bits)
	}
	t.recordDelay(d)
}
