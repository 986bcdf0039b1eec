package interp

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"jmmcheck/interp/clock"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/policy"
	"jmmcheck/interp/summary"
	"jmmcheck/models/program"
)

// Bounds on a thread's calls and backward jumps.
const (
	defaultMaxSteps      = 1 << 28
	maxHoistedSteps      = 1 << 24 // lower, because hoisted work runs on the slow path
	maxInstrumentedSteps = 1 << 20
	timeSlice            = 1 << 13 // between calls of Hooks.Yield
)

// Thread is a Java thread's stack and execution state. It is not safe for concurrent use.
type Thread struct {
	// Object is the java.lang.Thread, which the library sets. It is a GC root,
	// and is null at the start of each run.
	Object heap.Ref
	// Summary belongs to the library too, and is zero at the start of each run.
	Summary summary.ThreadState

	vm         *VM
	memory     program.MemoryInterface // nil for a concrete thread
	id         program.ThreadID
	searchMode policy.SearchMode
	threadEnvironment
	// clock is nil until a thread of the VM has used the time, and for a concrete thread.
	// Its symbols never reach the memory interface.
	clock *clock.Thread

	stack           []Value
	bottom          frame // sentinel below the first method's frame
	top             *frame
	result          Value  // return value of the frame that last returned to Go
	activationCount uint64 // frames and native loops started so far
	stackScaleShift uint8  // times that the stack bounds were doubled
	inStackOverflow bool   // a StackOverflowError is being constructed
	inOutOfMemory   bool   // an OutOfMemoryError is being constructed
	abortErr        error  // see AbortRun
	throwDepth      int    // exceptions under construction

	fuel, remainingSteps int64 // steps remaining in this time slice, and after it
	slowPathOnly         bool  // the fast path is disabled

	allocator                             *heap.Allocator        // of a concrete thread
	addressAllocator                      *heap.AddressAllocator // of an instrumented thread; created on its first allocation
	headerWords                           map[uint64]uint64      // class words and array lengths that the thread stored, by address
	handles                               []heap.Ref             // objects referenced from Go code
	heldLocks                             []heldLock
	scratch                               []Value
	spuriousReturnCount, longTimeoutCount int                // of the waits of an instrumented thread
	initTracker                           *initAccessTracker // non-nil during RunInInitialState for an instrumented thread
	usedMetadata                          map[metadataKey]bool
	counters                              Counters
}

// NewThread returns a concrete thread that runs in Options.Mode.
func (vm *VM) NewThread() *Thread {
	t := vm.newThread()
	t.allocator, t.searchMode = vm.heap.NewAllocator(), vm.options.Mode.GetExecutionMode()
	t.slowPathOnly = vm.options.Hooks.Trace != nil || vm.options.Hooks.Allocated != nil
	return t
}

func (vm *VM) newThread() *Thread {
	t := &Thread{vm: vm}
	t.top = &t.bottom
	vm.threads = append(vm.threads, t)
	return t
}

// Close unregisters a terminated concrete thread. t must not be the main thread.
func (t *Thread) Close() {
	vm := t.vm
	vm.heap.ReleaseAllocator(t.allocator)
	vm.threads = slices.DeleteFunc(vm.threads, func(other *Thread) bool { return other == t })
}

// VM returns the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// IsInstrumented reports whether the thread runs against a memory interface.
func (t *Thread) IsInstrumented() bool { return t.memory != nil }

// ID identifies an instrumented thread.
func (t *Thread) ID() program.ThreadID { return t.id }

// Run runs body on a fresh instrumented thread. It returns an error that
// program.Program.Run may return, or ErrNeedsSharedMetadata. Methods of memory may panic.
func (vm *VM) Run(id program.ThreadID, memory program.MemoryInterface, mode policy.SearchMode, body func(*Thread) error) (err error) {
	if vm.needsSharedMetadata {
		return ErrNeedsSharedMetadata
	}
	t := vm.acquireThread()
	defer vm.releaseThread(t)
	defer t.recoverAbort(&err)
	t.id, t.searchMode, t.slowPathOnly = id, mode.GetExecutionMode(), true
	t.attachMemory(id, memory)
	if t.clock = nil; vm.newClock != nil {
		t.GetClock()
	}
	t.fuel, t.remainingSteps = timeSlice, maxInstrumentedSteps
	if t.addressAllocator != nil {
		t.addressAllocator.Reset(id)
	}
	if err := body(t); err != nil {
		return vm.ToProgramError(err)
	}
	if t.environment != nil {
		return t.environment.FinishRun()
	}
	return nil
}

// AbortRun ends the run of the instrumented thread t with err, from code that has no error
// result. It does not return.
func (t *Thread) AbortRun(err error) {
	t.vm.hoistCount++
	t.abortErr = err
	panic(err)
}

// recoverAbort must be deferred. It recovers the panic of AbortRun, but not a panic of the memory interface.
func (t *Thread) recoverAbort(err *error) {
	if t.abortErr != nil {
		_ = recover()
		t.abortErr, *err = nil, t.abortErr
	}
}

// RevokeDaemon is that of program.DaemonRevoker, if t's memory interface implements it.
func (t *Thread) RevokeDaemon() {
	if revoker, ok := t.baseMemory.(program.DaemonRevoker); ok {
		revoker.RevokeDaemon()
	}
}

// IsObserver reports whether t runs alone on the final state, after all other threads.
func (t *Thread) IsObserver() bool {
	_, isFinalState := t.baseMemory.(*FinalStateMemory)
	return isFinalState
}

// GetMaxStall returns Options.MaxStall, or its default.
func (vm *VM) GetMaxStall() time.Duration { return cmp.Or(vm.options.MaxStall, clock.DefaultMaxStall) }

// SetClockFactory gives each later run of an instrumented thread the clock that newClock returns.
func (vm *VM) SetClockFactory(newClock func(*Thread) *clock.Thread) { vm.newClock = newClock }

// PublishTime makes the time of t a lower bound for the threads that happen after this call.
func (t *Thread) PublishTime() {
	if t.clock != nil {
		t.clock.PublishTime()
	}
}

// GetClock returns the clock of the instrumented thread t. SetClockFactory must precede it.
func (t *Thread) GetClock() *clock.Thread {
	if t.clock == nil {
		t.clock = t.vm.newClock(t)
	}
	return t.clock
}

// RunSpawned is Run for a thread that Thread.Spawn started.
func (vm *VM) RunSpawned(thread program.Thread, memory program.MemoryInterface, mode policy.SearchMode) error {
	return vm.Run(thread.ID, memory, mode, func(t *Thread) error { return vm.options.Library.RunThread(t, thread.Arg) })
}

func (vm *VM) acquireThread() *Thread {
	last := len(vm.idleThreads) - 1
	if last < 0 {
		// Instrumented threads reference initial objects from locations that are not GC roots.
		vm.heap.DisableCollection()
		return vm.newThread()
	}
	t := vm.idleThreads[last]
	vm.idleThreads = vm.idleThreads[:last]
	return t
}

// releaseThread resets an instrumented thread, wherever it stopped, and pools it for reuse.
func (vm *VM) releaseThread(t *Thread) {
	for t.top != &t.bottom {
		t.popFrame()
	}
	t.Object, t.activationCount, t.inStackOverflow, t.throwDepth = 0, 0, false, 0
	t.handles, t.heldLocks = t.handles[:0], t.heldLocks[:0]
	t.spuriousReturnCount, t.longTimeoutCount = 0, 0
	t.Summary = summary.ThreadState{}
	clear(t.usedMetadata)
	clear(t.headerWords)
	vm.idleThreads = append(vm.idleThreads, t)
}

// countStep accounts for a call, a backward jump or a caught exception. Every tier
// counts the same events, so a bound truncates every tier at the same instruction.
func (t *Thread) countStep() error {
	t.fuel--
	if t.fuel >= 0 {
		return nil
	}
	excessSteps := -1 - t.fuel // consumed by ConsumeFuel or by the fast path
	t.fuel, t.remainingSteps = timeSlice, t.remainingSteps-timeSlice-excessSteps
	if t.remainingSteps <= 0 {
		return &program.BoundExceededError{Reason: fmt.Sprintf("a thread exceeded its bound on calls and loop iterations, in %s", t.vm.DecodeSourceID(t.GetSourceID()))}
	}
	if t.environment != nil && t.environment.CheckLoopBound() != nil {
		return t.environment.CheckLoopBound()
	}
	if finalState, ok := t.baseMemory.(*FinalStateMemory); ok && len(finalState.stored) > maxFinalStateStores {
		return &program.BoundExceededError{Reason: fmt.Sprintf("the arbiter writes more than %d cells", maxFinalStateStores)}
	}
	if checkCancellation := t.vm.options.Hooks.CheckCancellation; checkCancellation != nil {
		if err := checkCancellation(); err != nil {
			return err
		}
	}
	if yield := t.vm.options.Hooks.Yield; yield != nil && t.memory == nil {
		return yield(t)
	}
	return nil
}

// ConsumeFuel counts one step of a native method as a loop iteration. The next
// countStep enforces the bound.
func (t *Thread) ConsumeFuel() { t.fuel-- }

// addLocalHandle makes object a GC root until the current instruction or native method
// ends or, outside both, until the enclosing WithHandleScope returns.
func (t *Thread) addLocalHandle(object Value) Value {
	t.handles = append(t.handles, object.Bits)
	return object
}

// WithHandleScope runs body, then releases the handles of the objects that body allocated
// or received from calls. Outside any scope or native method, handles are never released.
func (t *Thread) WithHandleScope(body func() error) error {
	handleCount := len(t.handles)
	defer func() { t.handles = t.handles[:handleCount] }()
	return body()
}
