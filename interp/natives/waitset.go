package natives

import (
	"slices"
	"strings"
	"time"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const lockSupportClass = "java/util/concurrent/locks/LockSupport"

// The first two arguments of each await method are the current Thread and a deadline.
func listWaitSetNatives() nativeTable {
	newNotifyNative := func(all bool) interp.Native {
		return selectByMode(
			func(p *Process, c *nativeCall) value {
				p.scheduler.NotifyWaiters(c.requireMonitorOwner(), all)
				return value{}
			},
			func(c *nativeCall) value {
				if c.requireMonitorOwner() != 0 && c.t.IsInstrumented() {
					c.t.NotifyWaiters(c.args[0], all)
				}
				return value{}
			})
	}
	return nativeTable{
		cf.ObjectClass: {"notify": newNotifyNative(false), "notifyAll": newNotifyNative(true)},
		// In a test, the deadline is the timeout itself.
		machineClass: {"computeDeadline": selectByMode((*Process).computeDeadline, func(c *nativeCall) value { return c.args[0] })},
		threadClass: {
			"awaitInterrupt": wrapNative(func(c *nativeCall) value {
				return c.awaitEvent(interp.Wait{Flags: []interp.Flag{c.locateInterruptFlag()}})
			}),
			"awaitPermit": wrapNative(func(c *nativeCall) value {
				permit := interp.Flag{Location: c.locateThreadField("permit"), Order: interp.Order{Mode: models.Opaque, Site: policy.OpaqueGet}}
				return c.awaitEvent(interp.Wait{Flags: []interp.Flag{permit, c.locateInterruptFlag()}, MayReturnSpuriously: c.mayParkReturnSpuriously()})
			}),
			"awaitNotification": wrapNative(func(c *nativeCall) value {
				return c.awaitEvent(interp.Wait{Monitor: c.args[2], Flags: []interp.Flag{c.locateInterruptFlag()}, MayReturnSpuriously: c.concretizeInt(c.args[3]) != 0})
			}),
		},
	}
}

// requireMonitorOwner returns the receiver if the thread holds its monitor. Otherwise it
// throws IllegalMonitorStateException and returns 0.
func (c *nativeCall) requireMonitorOwner() uint64 {
	if object := c.t.Branch(c.args[0]); c.t.HoldsMonitor(object) {
		return object
	}
	c.throwNew("java/lang/IllegalMonitorStateException", "current thread is not owner")
	return 0
}

// mayParkReturnSpuriously returns false for a park in java.util.concurrent. Those classes park
// again until their condition holds, and the retries would multiply a test's executions.
func (c *nativeCall) mayParkReturnSpuriously() bool {
	const maxLockSupportDepth = 5
	if !c.t.IsInstrumented() {
		return false
	}
	for depth := range maxLockSupportDepth {
		if c.getFrameClass(depth).Name != lockSupportClass {
			continue
		}
		caller := c.getFrameClass(depth + 1).Name
		if caller == lockSupportClass {
			continue
		}
		if !c.t.HasHiddenCaller(depth+1) && strings.HasPrefix(caller, "java/util/concurrent/") {
			c.vm.RecordAssumption("The classes of java.util.concurrent tolerate spurious returns from park, which are not explored in them.")
			return false
		}
	}
	return true
}

func (c *nativeCall) locateThreadField(name string) interp.Location {
	return c.locateNamedField(c.args[0], c.loadClass(threadClass), name)
}

func (c *nativeCall) locateInterruptFlag() interp.Flag {
	return interp.Flag{Location: c.locateThreadField("interrupted"), Order: interp.Order{Mode: models.Volatile, Site: policy.VolatileFieldGet}}
}

func (c *nativeCall) isAnyFlagSet(flags []interp.Flag) bool {
	return slices.ContainsFunc(flags, func(flag interp.Flag) bool { return c.loadOrdered(flag.Location, flag.Order).Bits != 0 })
}

// awaitEvent blocks until w ends or the deadline passes, and returns the program.Wakeup.
func (c *nativeCall) awaitEvent(w interp.Wait) value {
	deadline := c.args[1]
	if p := getLibrary(c.t).process; p != nil {
		return newInt(int(p.awaitEvent(c, w, deadline)))
	}
	return c.runStep(func() (value, error) {
		wakeup, err := c.awaitEventChecked(w, deadline)
		return newInt(int(wakeup)), err
	})
}

func (c *nativeCall) awaitEventChecked(w interp.Wait, nanos value) (wakeup program.Wakeup, err error) {
	if c.t.IsInstrumented() {
		isSleep := w.Monitor == value{} && len(w.Flags) == 1
		wakeup = getThreadClock(c.t).RunWait(nanos, isSleep, func(timeout time.Duration, mayExpireEarly bool) program.Wakeup {
			w.Timeout, w.MayExpireEarly = timeout, mayExpireEarly
			wakeup, err = c.t.Await(w)
			return wakeup
		})
		return wakeup, err
	}
	switch {
	case c.isAnyFlagSet(w.Flags):
		return program.FlagSet, nil
	case !getClock(c.t).CanExpire(time.Duration(nanos.Bits)):
		return 0, ErrSetUpNeedsThreads
	}
	getLibrary(c.t).setUpWaited += time.Duration(nanos.Bits)
	c.t.RecordInitialStateChange()
	return program.TimedOut, nil
}
