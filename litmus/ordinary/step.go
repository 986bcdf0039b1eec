package ordinary

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/launch"
	"jmmcheck/interp/natives"
	"jmmcheck/models/program"
)

// The exceptions by which a test aborts without failing.
var (
	junit4AbortExceptions  = []string{"org/junit/internal/AssumptionViolatedException"}
	jupiterAbortExceptions = append([]string{"org/opentest4j/TestAbortedException"}, junit4AbortExceptions...)
)

// step is one call by a test's initial thread.
type step struct {
	execute func(r *run) error
	// cleanupDistance is zero unless the step is an after-method. That also runs if one of the
	// cleanupDistance steps before it has aborted the test.
	cleanupDistance int
}

// run is the state of a test's initial thread between two steps.
type run struct {
	thread *interp.Thread
	// instances has the test instance of each nesting depth.
	instances []interp.Value
	// support is the support object, if the test has one.
	support         interp.Value
	supportClass    *interp.Class
	abortExceptions []string
	nextIndex       int
	// isAborted is set if an assumption has failed, first in the step abortIndex.
	isAborted  bool
	abortIndex int
	// continuation, if not nil, is the rest of the call that the step nextIndex has made during set-up.
	continuation *interp.Continuation
	// callStartTime is the time at which that call began.
	callStartTime time.Duration
}

// callOrResume runs call, which calls a method methodName, or resumes that method where set-up has left it.
func (r *run) callOrResume(methodName string, call func() error) (err error) {
	switch continuation := r.continuation; {
	case !r.thread.IsInstrumented():
		r.continuation, err = natives.RunUntilThreadStart(r.thread, methodName, call)
		return err
	case continuation != nil:
		r.continuation = nil
		return r.thread.Resume(continuation)
	}
	return call()
}

// executeSteps continues r up to the end of steps, or to the first failure.
func (r *run) executeSteps(steps []step) error {
	for ; r.nextIndex < len(steps); r.nextIndex++ {
		if r.isAborted && r.nextIndex-r.abortIndex > steps[r.nextIndex].cleanupDistance {
			continue
		}
		switch err := steps[r.nextIndex].execute(r); {
		case err != nil && !slices.ContainsFunc(r.abortExceptions, func(className string) bool { return isInstanceOf(err, className) }):
			return err
		case err != nil && !r.isAborted:
			r.isAborted, r.abortIndex = true, r.nextIndex
		}
	}
	return nil
}

// isInstanceOf reports whether err is an exception of the class className or of a subclass.
func isInstanceOf(err error, className string) bool {
	exception, isException := errors.AsType[*interp.JavaException](err)
	if !isException {
		return false
	}
	for class := exception.Class; class != nil; class = class.Super {
		if class.Name == className {
			return true
		}
	}
	return false
}

// appendCleanup returns body followed by cleanup, which runs once body has begun.
func appendCleanup(body, cleanup []step) []step {
	for _, s := range cleanup {
		s.cleanupDistance = len(body)
		body = append(body, s)
	}
	return body
}

// prependInterruptReset clears the interrupt status before steps, as JUnit does after each test.
func prependInterruptReset(steps []step) []step {
	if len(steps) == 0 {
		return nil
	}
	return append([]step{{execute: func(r *run) error { return natives.ClearInterrupt(r.thread) }}}, steps...)
}

func newInitializerStep(class *cf.Class) step {
	return step{execute: func(r *run) error {
		loaded, err := r.thread.VM().LoadClass(class.Name)
		if err != nil {
			return err
		}
		return r.thread.InitializeClass(loaded)
	}}
}

// findConstructor returns the constructor of the test class at depth that has no explicit
// parameters, or nil. That of a nested class takes the enclosing instance.
func findConstructor(class *cf.Class, depth int) *cf.Method {
	for _, m := range class.Methods {
		if m.Name == cf.ConstructorName && len(m.Type.Params) == min(depth, 1) {
			return m
		}
	}
	return nil
}

func newConstructorStep(class *cf.Class, depth int) step {
	return step{execute: func(r *run) error {
		constructor, err := r.resolveMethod(findConstructor(class, depth))
		if err != nil {
			return err
		}
		instance, err := r.thread.NewInstance(constructor.Class)
		if err != nil {
			return err
		}
		args := append([]interp.Value{instance}, r.instances[max(depth-1, 0):]...)
		r.instances = append(slices.Clip(r.instances), instance)
		_, err = r.thread.Call(constructor, args...)
		return err
	}}
}

// newCallStep returns a step that calls m, on the test instance at depth unless m is static.
func newCallStep(m *cf.Method, depth int) step {
	return step{execute: func(r *run) error {
		method, err := r.resolveMethod(m)
		if err != nil {
			return err
		}
		return r.callOrResume(m.Name, func() error {
			args, err := r.resolveArguments(method)
			switch {
			case err != nil:
			case method.IsStatic():
				_, err = r.thread.Call(method, args...)
			default:
				_, err = r.thread.CallVirtual(method, append([]interp.Value{r.instances[depth]}, args...)...)
			}
			return err
		})
	}}
}

func (r *run) resolveMethod(m *cf.Method) (*interp.Method, error) {
	class, err := r.thread.VM().LoadClass(m.Class.Name)
	if err != nil {
		return nil, err
	}
	if method := class.FindDeclaredMethod(m.Name, m.Descriptor); method != nil {
		return method, nil
	}
	return nil, newUnsupportedError(fmt.Sprintf("the class path has another version of %s, without the method %s", class, m.Name))
}

func (r *run) callMain(class *cf.Class) error {
	loaded, err := r.thread.VM().LoadClass(class.Name)
	if err != nil {
		return err
	}
	return r.callOrResume("main", func() error { return launch.CallMain(r.thread, loaded, nil) })
}

// expectException returns a step that fails unless s throws an instance of className.
func (s step) expectException(className string) step {
	return step{execute: func(r *run) error {
		err := s.execute(r)
		_, isFault := errors.AsType[*program.FaultError](r.thread.VM().ToProgramError(err))
		switch {
		case err == nil:
			return &program.FaultError{Outcome: "missing " + cf.ToBinaryName(className), Detail: "the test returns, expected it to throw " + cf.ToBinaryName(className)}
		case isFault && isInstanceOf(err, className): // a LinkageError may only mean that this VM lacks a class
			return nil
		}
		return err
	}}
}

// applyTimeout returns a step that fails if the waits of s last for timeout or longer. If
// usesNewThread is set, s has its own Thread object, and so its own thread locals.
func (s step) applyTimeout(timeout time.Duration, usesNewThread bool) step {
	return step{execute: func(r *run) error {
		execute := func() error { return s.execute(r) }
		if usesNewThread {
			execute = func() error {
				return natives.RunAsNewThread(r.thread, "Time-limited test", func() error { return s.execute(r) })
			}
		}
		if r.continuation == nil {
			r.callStartTime = natives.ReadEarliestTime(r.thread)
		}
		if err := execute(); err != nil {
			return err
		}
		if elapsed := natives.ReadEarliestTime(r.thread) - r.callStartTime; r.callStartTime >= 0 && elapsed >= timeout {
			return &program.FaultError{Outcome: "timeout", Detail: fmt.Sprintf("the method waits for %s, and its timeout is %s", elapsed, timeout)}
		}
		return nil
	}}
}

// scaleDuration returns count times unit, or the longest duration if that overflows.
func scaleDuration(count uint64, unit time.Duration) time.Duration {
	return time.Duration(min(count, uint64(math.MaxInt64/unit))) * unit
}
