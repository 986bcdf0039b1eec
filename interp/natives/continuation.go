package natives

import (
	"time"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
)

// Until a test starts its first thread, it can run as set-up: that code happens before every other
// thread. Thread.start then saves the stack, and each run of the initial thread resumes it.

// continuationRequest is the part of a Library that serves RunUntilThreadStart.
type continuationRequest struct {
	// entryMethodName is empty outside RunUntilThreadStart.
	entryMethodName string
	continuation    *interp.Continuation
}

// RunUntilThreadStart calls body on the set-up thread t. If a method entryMethodName that body calls
// is about to start a thread, it returns ErrSetUpNeedsThreads, with the continuation of that method if it has one.
func RunUntilThreadStart(t *interp.Thread, entryMethodName string, body func() error) (*interp.Continuation, error) {
	request := &getLibrary(t).continuationRequest
	*request = continuationRequest{entryMethodName: entryMethodName}
	defer func() { *request = continuationRequest{} }()
	err := body()
	return request.continuation, err
}

// prepareThreadStart is the first call of Thread.start.
func prepareThreadStart(c *nativeCall) value {
	request := &getLibrary(c.t).continuationRequest
	if request.entryMethodName == "" || c.t.IsInstrumented() || c.isCleanerThread(c.args[0]) {
		return value{}
	}
	request.continuation = c.t.SaveContinuation(interp.ContinuationOptions{
		EntryMethodName: request.entryMethodName,
		FindEpilogue:    findNativeEpilogue,
		NewCell: func() interp.Location {
			cell, err := NewCell(c.t, interp.Long)
			c.setError(err)
			return cell
		},
	})
	return c.setError(ErrSetUpNeedsThreads)
}

// findNativeEpilogue lets a continuation include a reflective call of a void method, as a test runner makes.
func findNativeEpilogue(native, callee *interp.Method) func(*interp.Thread, error) error {
	if native.Class.Name != invokerClass || callee.Name == cf.ConstructorName || callee.Name == cf.ClassInitializerName {
		return nil
	}
	return wrapTargetException
}

// ReadEarliestTime returns the least time that can have passed since set-up began. It returns -1 if
// a long timeout has expired early, since the caller's own timeout is a hang guard.
func ReadEarliestTime(t *interp.Thread) time.Duration {
	if !t.IsInstrumented() {
		return getLibrary(t).setUpWaited
	}
	if elapsed, isStalled := getThreadClock(t).ReadEarliestTime(); !isStalled {
		return getLibrary(t).setUpWaited + elapsed
	}
	return -1
}
