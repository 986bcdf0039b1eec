package natives

import (
	"slices"
	"strings"
	"time"

	"jmmcheck/interp"
	"jmmcheck/interp/clock"
	"jmmcheck/interp/environment"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/hangguard"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// timeSource describes System.nanoTime or System.currentTimeMillis.
type timeSource struct {
	index int
	unit  time.Duration
	// addNanos returns a time in units plus a number of nanoseconds.
	addNanos program.Func
	// defaultOrigin is the time at the start of set-up, unless set-up reads it. It is then any value up to maxOrigin.
	defaultOrigin, maxOrigin uint64
}

var (
	nanoTime          = timeSource{0, time.Nanosecond, func(sourceID, nanos uint64) uint64 { return sourceID + nanos }, 1 << 50, 1 << 62}
	currentTimeMillis = timeSource{1, time.Millisecond, func(sourceID, nanos uint64) uint64 { return sourceID + nanos/1e6 }, 1 << 40, 1 << 41}
)

// clockState is the part of a Library that holds the time.
type clockState struct {
	clock             *clock.Clock // nil until it is first used
	detectsHangGuards bool
	// setUpReadings has the latest reading of each timeSource.index during set-up, less setUpWaited.
	setUpReadings map[int]uint64
	// setUpWaited is the sum of the timeouts that have expired during set-up.
	setUpWaited    time.Duration
	publishedTimes map[program.ThreadID]heap.Ref // a long[1] for each thread
}

// getClock returns the clock of the VM of t. The threads that start later all use it.
func getClock(t *interp.Thread) *clock.Clock {
	l := getLibrary(t)
	if l.clock == nil {
		l.clock, l.setUpReadings, l.publishedTimes = clock.New(t.VM().GetMaxStall()), map[int]uint64{}, map[program.ThreadID]heap.Ref{}
		l.clock.AreHangGuardsDetected = l.detectsHangGuards
		t.VM().SetClockFactory(func(t *interp.Thread) *clock.Thread {
			return l.clock.NewThread(t.ID(), clockRuntime{t}, t.IsObserver())
		})
	}
	return l.clock
}

// getThreadClock returns the clock of the instrumented thread t.
func getThreadClock(t *interp.Thread) *clock.Thread {
	getClock(t)
	return t.GetClock()
}

// DisableLongTimeouts makes every long timeout infinite in the VM of t.
func DisableLongTimeouts(t *interp.Thread) { getClock(t).AreLongTimeoutsDisabled = true }

// DetectHangGuards sets clock.Clock.AreHangGuardsDetected in the VM of t. It must precede set-up.
func DetectHangGuards(t *interp.Thread) { getLibrary(t).detectsHangGuards = true }

// TraceDelays is clock.Clock.TraceDelays. It does not call runThread if no thread of vm has used the clock.
func TraceDelays(vm *interp.VM, runThread func()) []clock.Delay {
	if c := getLibrary(vm.MainThread()).clock; c != nil {
		return c.TraceDelays(runThread)
	}
	return nil
}

// readTime implements source in a test.
func (source timeSource) readTime(c *nativeCall) value {
	maxStall, l := getClock(c.t).GetStallBound(), getLibrary(c.t)
	if readSeed := l.seedReaders[c.t]; readSeed != nil {
		return readSeed(c)
	}
	waited := value{Bits: uint64(l.setUpWaited)}
	if !c.t.IsInstrumented() {
		return c.useEnvironment(func(thread *environment.Thread) value {
			kind := environment.Clock
			if l.entryMethodName != "" {
				kind = environment.MethodClock
			}
			reading := thread.ReadClock(kind, uint64(source.index), source.maxOrigin, uint64(maxStall/source.unit))
			l.setUpReadings[source.index] = reading.Bits
			c.t.RecordInitialStateChange()
			return c.t.Compute(source.addNanos, reading, waited)
		})
	}
	sourceID, isRead := l.setUpReadings[source.index]
	if !isRead {
		sourceID = source.defaultOrigin
	}
	return c.t.Compute(source.addNanos, value{Bits: source.addNanos(sourceID, waited.Bits)}, c.t.GetClock().ReadTime())
}

// clockRuntime implements clock.Runtime.
type clockRuntime struct{ *interp.Thread }

// formattingMethods has the names of the JDK's methods that convert a number or a time to text.
var formattingMethods = []string{"toString", "append", "format", "printf"}

// calendarClasses has the name prefixes of the JDK's classes that represent a time.
var calendarClasses = []string{"java/time/", "java/util/Date", "java/util/Calendar", "java/util/GregorianCalendar"}

func (r clockRuntime) GetCodeKind() clock.CodeKind {
	kind := clock.ApplicationCode
	for caller := range r.ListCallers() {
		if caller.Class.IsApplicationCode() {
			break
		}
		switch {
		case slices.Contains(formattingMethods, caller.Name):
			return clock.FormattingCode
		case slices.ContainsFunc(calendarClasses, func(prefix string) bool { return strings.HasPrefix(caller.Class.Name, prefix) }):
			kind = clock.CalendarCode
		default:
			kind = clock.LibraryCode
		}
	}
	return kind
}

func (r clockRuntime) GetSite() (site clock.Site) {
	copy(site[:], r.StackTrace(len(site)))
	return site
}

func (r clockRuntime) ListFrames() []program.SourceID { return r.StackTrace(interp.MaxReportedFrames) }

func (r clockRuntime) IsHangGuard() bool {
	var stack []hangguard.Frame
	for _, sourceID := range r.ListFrames() {
		location := r.VM().DecodeSourceID(sourceID)
		stack = append(stack, hangguard.Frame{Method: location.Method.Method, PC: location.PC, IsApplication: location.Method.Class.IsApplicationClass})
	}
	return hangguard.IsHangGuard(stack)
}

func (r clockRuntime) locatePublishedTime(owner program.ThreadID) interp.Location {
	c := newNativeCall(r.Thread)
	array := getOrCreatePinned(c, getLibrary(c.t).publishedTimes, owner, func(setUpCall *nativeCall) value { return setUpCall.newCellArray(interp.Long) })
	location := c.locateElement(array, value{}, interp.Long)
	if c.err != nil {
		r.AbortRun(c.err)
	}
	return location
}

func (r clockRuntime) LoadTime(owner program.ThreadID) uint64 {
	return r.Branch(r.LoadUntracked(r.locatePublishedTime(owner), models.Opaque))
}

func (r clockRuntime) StoreTime(owner program.ThreadID, nanos uint64) {
	r.StoreUntracked(r.locatePublishedTime(owner), models.Opaque, value{Bits: nanos})
}

func (r clockRuntime) RecordAssumption(text string) { r.VM().RecordAssumption(text) }
