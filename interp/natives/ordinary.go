package natives

import (
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/models/program"
)

const (
	threadPoolClass  = "java/util/concurrent/ThreadPoolExecutor"
	timerThreadClass = "java/util/TimerThread"
)

// TestKind selects the operations whose meaning depends on what runs the test.
type TestKind uint8

// The kinds of test.
const (
	// ActorTest has several initial threads, and cannot exit.
	ActorTest TestKind = iota
	// MainProgram ends when it exits, or when its last thread that is not a daemon does.
	MainProgram
	// UnitTest shares its JVM with other tests, whose runner exits after the last one.
	UnitTest
)

// ErrSetUpNeedsThreads is the error of a set-up that must be repeated on an instrumented thread.
var ErrSetUpNeedsThreads error = &program.UnsupportedError{Reason: "starting a thread, or waiting for one, during set-up"}

// SetTestKind sets the kind of the test that the VM of t runs.
func SetTestKind(t *interp.Thread, kind TestKind) { getLibrary(t).testKind = kind }

// TransferMainThread makes the Thread object of set-up, with its thread locals and locks, that
// of the initial thread id.
func TransferMainThread(main *interp.Thread, id program.ThreadID) error {
	thread, err := getCurrentThread(main, nil)
	if err == nil {
		main.VM().PinObject(thread.Bits)
		getLibrary(main).actorThreads[id], main.Object = thread.Bits, 0
	}
	return err
}

// RunAsNewThread calls body while t has a new Thread object with name.
func RunAsNewThread(t *interp.Thread, name string, body func() error) error {
	const threadID = mainThreadID + 1 + program.MaxThreads // follows those of the actors
	c := newNativeCall(t)
	original := c.runStep(func() (value, error) { return getCurrentThread(t, nil) })
	if !t.IsInstrumented() {
		c.vm.PinObject(original.Bits)
	}
	t.Object = c.newThread(name, threadID).Bits
	c.runVoidStep(body)
	t.Object = original.Bits
	return c.err
}

// ClearInterrupt clears the interrupt status of t.
func ClearInterrupt(t *interp.Thread) error {
	c := newNativeCall(t)
	c.invokeMethod(c.loadClass(threadClass), "interrupted", "()Z")
	return c.err
}

// TestSupportPackage is the package of the classes that call JUnit's own code.
const TestSupportPackage = "jmmcheck/junit/"

// frameworkPackages has the name prefixes of JUnit's classes, and of its CSV parser.
var frameworkPackages = []string{TestSupportPackage, "org/junit/", "junit/", "com/univocity/"}

// IsTestedCode reports whether class is neither the JDK's nor JUnit's.
func IsTestedCode(class *interp.Class) bool {
	return class.IsApplicationCode() && !slices.ContainsFunc(frameworkPackages, func(prefix string) bool { return strings.HasPrefix(class.Name, prefix) })
}

// isInTestFramework reports whether JUnit is preparing or reporting a test, with none of the test's
// code on the stack. Its hash tables and caches do not affect the test.
func isInTestFramework(t *interp.Thread) (isCalledBySupport bool) {
	if getLibrary(t).testKind != UnitTest {
		return false
	}
	for caller := range t.ListCallers() {
		if IsTestedCode(caller.Class) {
			return false
		}
		isCalledBySupport = strings.HasPrefix(caller.Class.Name, TestSupportPackage)
	}
	return isCalledBySupport
}

func exitChecked(c *nativeCall) value {
	kind := getLibrary(c.t).testKind
	if kind == ActorTest {
		return c.setError(newUnsupportedError("System.exit or Runtime.halt in a jcstress test"))
	}
	status := c.concretizeInt(c.args[0])
	if kind == MainProgram && status == 0 {
		return c.setError(program.ErrExit)
	}
	fault := &program.FaultError{Outcome: fmt.Sprint("exit status ", status), Detail: fmt.Sprint("the program exits with status ", status)}
	if kind == UnitTest {
		fault.Detail = fmt.Sprintf("the test ends JUnit's JVM, with status %d", status)
	}
	return c.setError(fault)
}

// addShutdownHook rejects a hook that is part of the checked program, since it would never run.
func addShutdownHook(c *nativeCall, callOriginal func() value) value {
	if getLibrary(c.t).testKind == MainProgram && c.t.IsCalledByApplication() {
		return c.setError(newUnsupportedError("Runtime.addShutdownHook"))
	}
	return callOriginal()
}

// mayOutliveUnitTest reports whether thread belongs to a pool or a timer, which a unit test need not shut down.
func (c *nativeCall) mayOutliveUnitTest(thread value) bool {
	if getLibrary(c.t).testKind != UnitTest {
		return false
	}
	if c.getClass(thread).Name == timerThreadClass {
		return true
	}
	for caller := range c.t.ListCallers() {
		if caller.Class.Name == threadPoolClass && caller.Name == "addWorker" {
			return true
		}
	}
	return false
}

// daemonWhileIdle is a flag in program.Thread.Arg, for a thread for which mayOutliveUnitTest is true.
const daemonWhileIdle uint64 = 1 << 61

// revokeDaemonUnlessIdle must be deferred. It makes it a deadlock if t stays blocked in a task.
func revokeDaemonUnlessIdle(t *interp.Thread) {
	isInObjectWait := true
	for caller := range t.ListCallers() {
		name := caller.Class.Name
		if name == threadPoolClass && caller.Name == "getTask" || name == timerThreadClass && isInObjectWait {
			return
		}
		isInObjectWait = isInObjectWait && (name == cf.ObjectClass || name == threadClass)
	}
	t.RevokeDaemon()
}
