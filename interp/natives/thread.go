package natives

import (
	"strconv"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const (
	machineClass     = "jmmcheck/vm/Machine"
	threadClass      = "java/lang/Thread"
	threadBodyMethod = "runThreadBody"
	// The ids of threads that the VM creates start at mainThreadID.
	mainThreadID = 1
)

func listThreadNatives() nativeTable {
	yield := selectByMode(func(p *Process, c *nativeCall) value { return c.setError(p.scheduler.Yield()) }, ignoreCall)
	return nativeTable{
		machineClass: {
			"isInstrumented":    func(t *interp.Thread, _ []value) (value, error) { return newBoolean(t.IsInstrumented()), nil },
			"reportUnsupported": wrapNative(func(c *nativeCall) value { return c.setError(newUnsupportedError("%s", c.readString(c.args[0]))) }),
			"readEarliestTime":  wrapNative(func(c *nativeCall) value { return value{Bits: uint64(ReadEarliestTime(c.t))} }),
			"wakeThread":        selectByMode((*Process).wakeThread, ignoreCall),
		},
		threadClass: {
			"currentThread": getCurrentThread,
			"yield":         yield,
			"onSpinWait":    yield,
			"prepareStart":  wrapNative(prepareThreadStart),
			"spawnThread":   selectByMode((*Process).spawnThread, spawnThreadChecked),
			"activeCount": selectByMode(func(p *Process, _ *nativeCall) value { return newInt(len(p.threadsByObject) + 1) },
				newUnsupportedNative("Thread.activeCount")),
			"getStateOrdinal": selectByMode((*Process).getStateOrdinal, newUnsupportedNative("Thread.getState of a thread that is alive; poll hasQueuedThreads or a flag instead")),
			"holdsLock": func(t *interp.Thread, args []value) (value, error) {
				object, err := t.Deref(args[0])
				return newBoolean(t.HoldsMonitor(object)), err
			},
		},
	}
}

func getCurrentThread(t *interp.Thread, _ []value) (value, error) {
	t.RecordThreadDependence()
	if t.Object != 0 {
		return value{Bits: t.Object}, nil
	}
	c := newNativeCall(t)
	if t.IsInstrumented() {
		t.Object = c.getActorThread(t.ID()).Bits
	} else {
		t.Object = c.newThread("main", mainThreadID).Bits
	}
	return value{Bits: t.Object}, c.err
}

// GetActorThread returns the java.lang.Thread of the initial thread id, that is, of an
// actor. t may be any thread of a VM that uses a Library.
func GetActorThread(t *interp.Thread, id program.ThreadID) (interp.Value, error) {
	c := newNativeCall(t)
	thread := c.getActorThread(id)
	return thread, c.err
}

// MarkActorTerminated marks the Thread of the actor t as terminated, so that join returns.
func MarkActorTerminated(t *interp.Thread) error {
	c := newNativeCall(t)
	c.invokeOnCurrentThread("markTerminated", "()V")
	return c.err
}

func (c *nativeCall) getActorThread(id program.ThreadID) value {
	return getOrCreatePinned(c, getLibrary(c.t).actorThreads, id, func(setUpCall *nativeCall) value {
		return setUpCall.newThread("actor-"+strconv.Itoa(int(id)), mainThreadID+1+uint64(id))
	})
}

func (c *nativeCall) newThread(name string, id uint64) value {
	return c.constructObject(threadClass, "(Ljava/lang/String;J)V", c.internOrNull(name), value{Bits: id})
}

// NewCell allocates a variable of kind in initial memory. t must be a concrete thread.
func NewCell(t *interp.Thread, kind interp.Kind) (interp.Location, error) {
	c := newNativeCall(t)
	array := c.newCellArray(kind)
	c.vm.PinObject(array.Bits)
	return c.locateElement(array, value{}, kind), c.err
}

func (c *nativeCall) newCellArray(kind interp.Kind) value {
	if kind == interp.Ref {
		return c.newArray(c.loadClass(cf.ObjectClass), newInt(1))
	}
	return c.newArray(c.vm.GetPrimitiveClass(kind), newInt(1))
}

// locateStartSignal returns the cell that the parent stores with release and child loads
// with acquire, which orders all that precedes Thread.start before child. The cell is in
// initial memory, because the parent's allocations may not be visible to child yet.
func (c *nativeCall) locateStartSignal(child program.ThreadID) interp.Location {
	signal := getOrCreatePinned(c, getLibrary(c.t).startSignals, child, func(setUpCall *nativeCall) value {
		return setUpCall.newCellArray(interp.Boolean)
	})
	return c.locateElement(signal, value{}, interp.Boolean)
}

// FindThreadCell reports whether addr is a cell that the library keeps for the thread owner, such as its start signal.
func FindThreadCell(vm *interp.VM, addr models.Addr) (role string, owner program.ThreadID, found bool) {
	l := getLibrary(vm.MainThread())
	for role, cells := range map[string]map[program.ThreadID]heap.Ref{"start signal": l.startSignals, "clock": l.publishedTimes} {
		for owner, array := range cells {
			if uint64(addr) == array+heap.ElementsOffset {
				return role, owner, true
			}
		}
	}
	return "", 0, false
}

// isCleanerThread reports whether thread is the JDK's cleaner. That only waits for a collection, and a test has none.
func (c *nativeCall) isCleanerThread(thread value) bool {
	return c.getClass(thread).Name == "jdk/internal/misc/InnocuousThread"
}

func spawnThreadChecked(c *nativeCall) value {
	if !c.t.IsInstrumented() {
		if c.isCleanerThread(c.args[0]) {
			return value{}
		}
		return c.setError(ErrSetUpNeedsThreads)
	}
	thread := c.t.Branch(c.args[0])
	if c.concretizeInt(c.args[1]) != 0 {
		thread |= program.Daemon
	} else if c.mayOutliveUnitTest(c.args[0]) {
		thread |= program.Daemon | daemonWhileIdle
	}
	return c.setError(StartThread(c.t, thread))
}

// StartThread spawns an instrumented thread with arg. That thread must begin with AwaitStart.
func StartThread(t *interp.Thread, arg uint64) error {
	c := newNativeCall(t)
	child, err := t.Spawn(arg)
	c.setError(err)
	if signal := c.locateStartSignal(child); c.err == nil {
		t.Store(signal, interp.Order{Mode: models.Release, Site: policy.ReleasePut}, newBoolean(true))
	}
	return c.err
}

// AwaitStart makes the StartThread that spawned t happen before the rest of t.
func AwaitStart(t *interp.Thread) error {
	c := newNativeCall(t)
	signal := c.locateStartSignal(t.ID())
	c.runVoidStep(func() error {
		_, err := t.Await(interp.Wait{Flags: []interp.Flag{{Location: signal, Order: interp.Order{Mode: models.Acquire, Site: policy.AcquireGet}}}})
		return err
	})
	return c.err
}

// RunThread implements interp.Library.
func (*Library) RunThread(t *interp.Thread, thread uint64) error {
	c := newNativeCall(t)
	c.setError(AwaitStart(t))
	t.Object = thread &^ program.ArgFlagMask
	if thread&daemonWhileIdle != 0 {
		defer revokeDaemonUnlessIdle(t)
	}
	c.invokeOnCurrentThread(threadBodyMethod, "()V")
	return c.err
}

// invokeOnCurrentThread calls a private method of the current java.lang.Thread.
func (c *nativeCall) invokeOnCurrentThread(name, descriptor string, args ...value) {
	self := c.runStep(func() (value, error) { return getCurrentThread(c.t, nil) })
	c.invokeMethod(c.loadClass(threadClass), name, descriptor, append([]value{self}, args...)...)
}
