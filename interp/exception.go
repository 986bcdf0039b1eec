package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp/classfile"
	"jmmcheck/models/program"
)

// ErrNeedsSharedMetadata is returned by Run when a class initialiser that a thread triggers
// may race with the test's threads, so that it cannot be hoisted into the initial state.
var ErrNeedsSharedMetadata = errors.New("a class initialiser accesses the test's state")

// JavaException is a Java exception that is propagating up the stack.
type JavaException struct { //nolint:errname // named after the Java concept
	// Object is the Throwable. Its Bits are valid even if it is symbolic.
	Object Value
	Class  *Class
	// Message is set only for an exception that the VM created.
	Message string
	// UnwoundFrames has the positions of the frames that the exception unwound, up to MaxReportedFrames.
	UnwoundFrames []program.SourceID
}

func (e *JavaException) Error() string {
	if e.Message == "" {
		return e.Class.String()
	}
	return e.Class.String() + ": " + e.Message
}

// TracedError wraps a *program.UnsupportedError with the frames that it has unwound, innermost first.
type TracedError struct {
	Err    error
	Frames []program.SourceID
}

func (e *TracedError) Error() string { return e.Err.Error() }

func (e *TracedError) Unwrap() error { return e.Err }

// appendUnwoundFrame returns err with f added to its frames, if err is an unsupported error.
// It does not modify err, which a class whose initialiser failed may have stored.
func appendUnwoundFrame(err error, f *frame) error {
	var frames []program.SourceID
	if traced, ok := errors.AsType[*TracedError](err); ok {
		frames = slices.Clip(traced.Frames)
	} else if _, ok := errors.AsType[*program.UnsupportedError](err); !ok {
		return err
	}
	if !f.isVisible() || len(frames) == MaxReportedFrames {
		return err
	}
	return &TracedError{Err: err, Frames: append(frames, f.getSourceID())}
}

// LinkError is a Java error whose object is not allocated yet, because no thread was available.
type LinkError struct {
	// Class is an internal name, such as java/lang/NoSuchFieldError.
	Class, Message string
}

func (e *LinkError) Error() string { return classfile.ToBinaryName(e.Class) + ": " + e.Message }

// Names of the java.lang error classes that are thrown from several functions.
const (
	noClassDefFoundError         = "NoClassDefFoundError"
	incompatibleClassChangeError = "IncompatibleClassChangeError"
	abstractMethodError          = "AbstractMethodError"
	illegalAccessError           = "IllegalAccessError"
)

func newLinkError(class, format string, args ...any) error {
	return &LinkError{Class: "java/lang/" + class, Message: fmt.Sprintf(format, args...)}
}

// newMissingMemberError is newLinkError for a member that c lacks. If a real JDK might
// declare that member, the cause is a limitation of this VM, so Java code cannot catch the error.
func (c *Class) newMissingMemberError(class, format string, args ...any) error {
	err := newLinkError(class, format, args...)
	isLibraryClass := func(super *Class) bool { return !super.IsApplicationClass && super.Super != nil }
	if !c.IsApplicationClass || slices.ContainsFunc(c.display, isLibraryClass) {
		return &program.UnsupportedError{Reason: err.Error()}
	}
	return err
}

// ToProgramError converts a thread's error to one that program.Program may return.
// An uncaught exception is a fault, except for a LinkageError, which a missing JDK
// may cause, and an OutOfMemoryError, which means that the heap bound was exceeded.
func (vm *VM) ToProgramError(err error) error {
	if link, ok := errors.AsType[*LinkError](err); ok {
		return &program.UnsupportedError{Reason: link.Error()}
	}
	exception, ok := errors.AsType[*JavaException](err)
	if !ok {
		return err
	}
	if exception.Class.isSubclassOfName("java/lang/LinkageError") && !exception.Class.isSubclassOfName(initializerError) {
		reason := exception.Error()
		if exception.Message == "" && exception.Class.Name == "java/lang/"+noClassDefFoundError { // it was rethrown
			reason += "; the assumptions name the classes to add to --classpath"
		}
		return &TracedError{Err: &program.UnsupportedError{Reason: reason}, Frames: exception.UnwoundFrames}
	}
	if exception.Class.Name == outOfMemoryError {
		return &program.BoundExceededError{Reason: exception.Error() + " (see --heap)"}
	}
	var detail strings.Builder
	detail.WriteString(exception.Error())
	for _, sourceID := range exception.UnwoundFrames {
		fmt.Fprintf(&detail, "\n\tat %s", vm.DecodeSourceID(sourceID))
	}
	fault := &program.FaultError{Outcome: "uncaught " + exception.Class.String(), Detail: detail.String()}
	return &UncaughtExceptionError{Err: fault, Object: exception.Object.Bits, UnwoundFrames: exception.UnwoundFrames}
}

// MaxReportedFrames bounds the frames of a stack in a report.
const MaxReportedFrames = 128

// maxThrowDepth bounds the exceptions that are thrown while constructing other exceptions.
const maxThrowDepth = 8

// Throw creates an exception and returns it as a *JavaException. class is an internal
// name. An empty message becomes null.
func (t *Thread) Throw(class, message string) error {
	text, err := t.runExceptionConstruction(class, message, func() (Value, error) {
		if message == "" {
			return Value{}, nil
		}
		return t.NewString(classfile.ToUTF16(message))
	})
	if err != nil {
		return err
	}
	return t.throwNewException(class, message, "(Ljava/lang/String;)V", text)
}

// throwNewException creates an exception by passing arg to the constructor with descriptor.
func (t *Thread) throwNewException(name, message, descriptor string, arg Value) error {
	var class *Class
	object, err := t.runExceptionConstruction(name, message, func() (object Value, err error) {
		if class, err = t.vm.LoadClass(name); err != nil {
			return Value{}, err
		}
		constructor := class.FindDeclaredMethod(classfile.ConstructorName, descriptor)
		if constructor == nil {
			return Value{}, newLinkError("NoSuchMethodError", "%s.<init>%s", class, descriptor)
		}
		if object, err = t.NewInstance(class); err == nil {
			_, err = t.Call(constructor, object, arg)
		}
		return object, err
	})
	if err != nil {
		return err
	}
	return &JavaException{Object: object, Class: class, Message: message}
}

// runExceptionConstruction runs construct, one step of creating an exception. If a required
// class is missing, or exceptions nest to maxThrowDepth, it returns an unsupported error.
func (t *Thread) runExceptionConstruction(class, message string, construct func() (Value, error)) (Value, error) {
	newUnsupportedError := func(cause string) error {
		original := LinkError{Class: class, Message: message}
		return &program.UnsupportedError{Reason: original.Error() + " (which cannot be thrown: " + cause + ")"}
	}
	if t.throwDepth == maxThrowDepth {
		return Value{}, newUnsupportedError("its construction throws recursively")
	}
	t.throwDepth++
	v, err := construct()
	t.throwDepth--
	if link, ok := errors.AsType[*LinkError](err); ok {
		return Value{}, newUnsupportedError(link.Error())
	}
	return v, err
}

// ThrowObject returns an existing Throwable as a *JavaException.
func (t *Thread) ThrowObject(object Value) error {
	ref, err := t.resolveReference(object)
	if err != nil {
		return err
	}
	class, err := t.getResolvedClass(ref)
	if err != nil {
		return err
	}
	return &JavaException{Object: t.addLocalHandle(Value{Bits: ref.addr, SymbolID: ref.dependency}), Class: class}
}

// unwindStack pops frames until one handles err, and returns nil. If it reaches
// entryCaller first, it returns the pending error.
func (t *Thread) unwindStack(err error, entryCaller *frame) error {
	for t.top != entryCaller {
		err = t.materializeLinkError(err)
		f := t.top
		if exception, ok := errors.AsType[*JavaException](err); ok {
			if err = t.enterHandler(f, exception); err == nil {
				return nil
			}
			if f.isVisible() && len(exception.UnwoundFrames) < MaxReportedFrames {
				exception.UnwoundFrames = append(exception.UnwoundFrames, f.getSourceID())
			}
			if failure := t.runEpilogue(f); failure != nil {
				err = failure
			}
		} else {
			err = appendUnwoundFrame(err, f)
		}
		t.popFrame()
	}
	return err
}

// materializeLinkError allocates the exception object of a *LinkError. A test's thread may catch one
// for a missing class or member, as a library does to detect an optional dependency. Any
// other may only mean that this VM rejects a valid class.
func (t *Thread) materializeLinkError(err error) error {
	link, ok := errors.AsType[*LinkError](err)
	if !ok {
		return err
	}
	switch strings.TrimPrefix(link.Class, "java/lang/") {
	case noClassDefFoundError:
		t.vm.RecordAssumption("The class " + classfile.ToBinaryName(link.Message) + " is absent, since it is not on the class path.")
	case "NoSuchMethodError", "NoSuchFieldError":
	default:
		if t.memory != nil || t.initTracker != nil {
			return t.vm.ToProgramError(link)
		}
	}
	return t.Throw(link.Class, link.Message)
}

// enterHandler transfers f to its handler for exception and returns nil, or returns
// the error to propagate to f's caller.
func (t *Thread) enterHandler(f *frame, exception *JavaException) error {
	if f.kind == native {
		return exception
	}
	m := f.method
	for _, handler := range m.Code.Handlers {
		if f.pc < handler.Start || f.pc >= handler.End {
			continue
		}
		// With one class loader the name identifies the class, so no class is loaded.
		if handler.CatchType != 0 && !exception.Class.isSubclassOfName(m.Class.File.Pool.ClassName(handler.CatchType)) {
			continue
		}
		f.pc, f.sp = handler.Target, f.getStackBase()+1
		if f.kind == compiled {
			f.next = m.compiled.GetEntryIndex(f.pc)
		}
		t.stack[f.getStackIndex(f.pc, m.localCount)] = exception.Object
		return t.countStep()
	}
	return exception
}
