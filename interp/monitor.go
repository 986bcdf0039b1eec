package interp

import (
	"fmt"
	"slices"
	"time"

	"jmmcheck/interp/heap"
	"jmmcheck/interp/policy"
	"jmmcheck/interp/summary"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// An object's lock word is program.MonitorLocked while a thread holds its monitor. The owner
// and the recursion count are recorded only in the owner's Thread.heldLocks.
type heldLock struct {
	object heap.Ref
	count  int
}

// EnterMonitor acquires the monitor of object.
func (t *Thread) EnterMonitor(object Value) error { return t.ReenterMonitor(object, 1) }

// ReenterMonitor acquires the monitor of object, and adds count to its recursion count.
func (t *Thread) ReenterMonitor(object Value, count int) error {
	ref, err := t.resolveReference(object)
	if err != nil {
		return err
	}
	return t.acquireLock(ref.locateHeaderWord(heap.LockOffset, lockTarget), count)
}

// ExitMonitor decrements the recursion count of object's monitor, and releases it at zero.
func (t *Thread) ExitMonitor(object Value) error {
	_, err := t.exitMonitor(object, false)
	return err
}

// ReleaseMonitor fully releases the monitor of object, and returns the count for ReenterMonitor.
func (t *Thread) ReleaseMonitor(object Value) (count int, err error) {
	return t.exitMonitor(object, true)
}

// HoldsMonitor reports whether t holds the monitor of object.
func (t *Thread) HoldsMonitor(object heap.Ref) bool {
	t.RecordThreadDependence()
	return t.findHeldLock(object) >= 0
}

func (t *Thread) findHeldLock(object heap.Ref) int {
	for i, lock := range slices.Backward(t.heldLocks) {
		if lock.object == object {
			return i
		}
	}
	return -1
}

func (t *Thread) acquireLock(word Location, count int) error {
	if i := t.findHeldLock(word.object.addr); i >= 0 {
		t.initTracker.recordAccess(word, false) // a different initialiser may have acquired it
		t.heldLocks[i].count += count
		return nil
	}
	if t.memory != nil {
		t.memory.Lock(t.buildMonitorAccess(word, policy.MonitorEnter))
		t.heldLocks = append(t.heldLocks, heldLock{word.object.addr, count})
		return t.checkFinalStateDeadlock()
	}
	for {
		if _, stored := t.CompareAndSwap(word, Order{models.Monitor, policy.MonitorEnter}, Value{}, Value{Bits: program.MonitorLocked}, false); stored.Bits != 0 {
			t.heldLocks = append(t.heldLocks, heldLock{word.object.addr, count})
			return nil
		}
		if err := t.handleContention(word.object.addr); err != nil {
			return err
		}
	}
}

func (t *Thread) buildMonitorAccess(word Location, site policy.Site) program.Access {
	if t.clock != nil && site == policy.MonitorExit {
		t.clock.PrepareUnlock()
	}
	t.checkInitializerConflict(word, true)
	return t.buildAccess(word, models.Monitor, t.getTieredSite(site))
}

func (t *Thread) handleContention(object heap.Ref) error {
	if hook := t.vm.options.Hooks.Contended; hook != nil {
		return hook(t, object)
	}
	return t.yieldToOtherThreads()
}

func (t *Thread) exitMonitor(object Value, releaseAll bool) (count int, err error) {
	ref, err := t.resolveReference(object)
	if err != nil {
		return 0, err
	}
	i := t.findHeldLock(ref.addr)
	if i < 0 {
		return 0, t.Throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
	}
	count = t.heldLocks[i].count
	t.heldLocks[i].count--
	if releaseAll || count == 1 {
		t.releaseLock(ref.locateHeaderWord(heap.LockOffset, lockTarget))
	}
	return count, nil
}

func (t *Thread) releaseLock(word Location) {
	i := t.findHeldLock(word.object.addr)
	t.heldLocks = slices.Delete(t.heldLocks, i, i+1)
	if t.memory != nil {
		t.memory.Unlock(t.buildMonitorAccess(word, policy.MonitorExit))
	} else {
		t.Store(word, Order{models.Monitor, policy.MonitorExit}, Value{})
	}
}

// Bounds on the waits of an instrumented thread.
const (
	maxSpuriousReturns = 2
	maxLongTimeouts    = 100
)

// Wait is a program.Wait on Java variables.
type Wait struct {
	// Monitor is the held monitor in whose wait set the thread waits, or null.
	Monitor             Value
	Flags               []Flag
	Timeout             time.Duration
	MayReturnSpuriously bool
	// MayExpireEarly also allows a spurious return. The clock bounds those, and treats them as expiries.
	MayExpireEarly bool
	// These are as in program.Wait. Poll may run Java code.
	Poll                     func() bool
	IsRedundantUnlessBlocked bool
}

// Flag is a variable whose nonzero value ends a Wait.
type Flag struct {
	Location Location
	Order    Order
}

// Await blocks an instrumented thread until w ends.
func (t *Thread) Await(w Wait) (wakeup program.Wakeup, err error) {
	wait := program.Wait{Timeout: w.Timeout, MayReturnSpuriously: w.MayReturnSpuriously && t.spuriousReturnCount < maxSpuriousReturns}
	if wait.MayReturnSpuriously != w.MayReturnSpuriously {
		t.vm.RecordAssumption(fmt.Sprintf("Each thread returns spuriously from wait or park at most %d times.", maxSpuriousReturns))
	}
	wait.MayReturnSpuriously = wait.MayReturnSpuriously || w.MayExpireEarly
	for _, flag := range w.Flags {
		t.checkInitializerConflict(flag.Location, false)
		wait.Flags = append(wait.Flags, t.buildAccess(flag.Location, flag.Order.Mode, t.getTieredSite(flag.Order.Site)))
	}
	switch {
	case w.Poll != nil:
		wait.IsRedundantUnlessBlocked = w.IsRedundantUnlessBlocked && t.searchMode != policy.SharedMetadata
		wakeup = t.awaitPoll(wait, w.Poll)
	case w.Monitor == Value{}:
		wakeup = t.memory.Await(wait)
	default:
		word := t.locateHeldMonitor(w.Monitor)
		wakeup = t.memory.Wait(program.MonitorWait{
			Wait: wait, OnRelease: t.reportCallStackAsLoopHeader,
			Exit: t.buildMonitorAccess(word, policy.MonitorExit), Enter: t.buildMonitorAccess(word, policy.MonitorEnter),
		})
	}
	switch {
	case wakeup == program.SpuriousReturn && !w.MayExpireEarly:
		t.spuriousReturnCount++
	case wakeup == program.TimedOut && w.Timeout >= program.LongTimeout:
		if t.longTimeoutCount++; t.longTimeoutCount > maxLongTimeouts {
			return wakeup, &program.BoundExceededError{Reason: fmt.Sprintf("more than %d long timeouts expire in one thread", maxLongTimeouts)}
		}
	}
	return wakeup, t.checkFinalStateDeadlock()
}

// awaitPoll starts the wait again after a poll that was the first to use some metadata, which is an effect.
func (t *Thread) awaitPoll(wait program.Wait, poll func() bool) program.Wakeup {
	var isDone bool
	wait.Poll = func() bool {
		metadataCount := len(t.usedMetadata)
		isDone = poll()
		return isDone || len(t.usedMetadata) != metadataCount
	}
	for {
		if wakeup := t.memory.Await(wait); isDone || wakeup != program.FlagSet {
			return wakeup
		}
	}
}

// DetectStores runs body on an instrumented thread. hasStored reports whether that modified memory.
func (t *Thread) DetectStores(body func()) (hasStored func() bool) {
	detector := &summary.StoreDetector{MemoryInterface: t.memory}
	t.memory = detector
	body()
	t.memory = detector.MemoryInterface
	return detector.HasStored
}

// NotifyWaiters notifies one or all waiters of a monitor that the instrumented thread holds.
func (t *Thread) NotifyWaiters(monitor Value, all bool) {
	if t.clock != nil {
		t.clock.RecordNotification()
	}
	t.memory.Notify(t.locateHeldMonitor(monitor).Cell(), all)
}

func (t *Thread) locateHeldMonitor(object Value) Location {
	return resolvedRef{t.Branch(object), object.SymbolID}.locateHeaderWord(heap.LockOffset, lockTarget)
}

// reportCallStackAsLoopHeader treats the current call stack as the header of a loop, whose
// live values are those of all frames. The loop's ID is a hash of the call sites, which the
// live values include as well, so a collision is harmless.
func (t *Thread) reportCallStackAsLoopHeader() {
	const fnvPrime, callStackLoop = 1099511628211, 1 << 63
	var hash uint64
	t.scratch = t.scratch[:0]
	for f := t.top; f != &t.bottom; f = f.caller {
		if f.kind == native {
			continue
		}
		hash = (hash ^ uint64(f.getSourceID())) * fnvPrime
		t.scratch = append(t.scratch, Value{Bits: uint64(f.getSourceID())})
		firstOperand := len(f.method.flow.Kinds(f.pc)) - f.method.body.GetOp(f.pc).PoppedSlots
		for _, slot := range f.method.flow.ListLiveSlots(f.pc) {
			if slot < firstOperand {
				t.scratch = append(t.scratch, t.stack[f.getStackIndex(f.pc, slot)])
			}
		}
	}
	t.reportLoopHeader(LoopID(hash | callStackLoop))
}
