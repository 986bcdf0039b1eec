// Package natives is the part of the Java class library that is written in Go:
// native methods, and the linkage of invokedynamic and VarHandle call sites. The
// Java part is package bootclasses, followed by the user's JDK.
//
// Every native works on both concrete and instrumented threads. On an instrumented
// thread, a value that is only stored, loaded or passed through a pure function stays
// symbolic, because a branch would add a control dependency that compiled code does
// not have. An operation that cannot be modelled exactly fails as unsupported.
//
// A Library holds only state that belongs to set-up: none of it depends on a single
// execution of a thread. Natives with the suffix Checked are the variants for a test;
// process.go and process_*.go hold the variants that only `jmmcheck run` uses.
package natives

import (
	"errors"
	"fmt"
	"strings"

	"jmmcheck/interp"
	"jmmcheck/interp/bootclasses"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/classgen"
	"jmmcheck/interp/summary"
	"jmmcheck/models/program"
)

type value = interp.Value

// Library implements interp.Library for one VM.
type Library struct {
	jdk     *classpath.JDK // nil if only the boot classes are available
	process *Process       // nil unless the VM runs a whole program

	summaries        summary.Options
	varHandles       map[heap.Ref]*varHandle
	varHandleObjects map[varHandle]heap.Ref
	actorThreads     map[program.ThreadID]heap.Ref // the java.lang.Thread of each actor
	startSignals     map[program.ThreadID]heap.Ref // see locateStartSignal
	offHeapBlocks    []offHeapBlock
	testKind         TestKind
	seedReaders      map[*interp.Thread]func(*nativeCall) value // see newSeedInterceptor
	clockState
	continuationRequest
}

// New returns the library for a VM that checks a test. The VM's classes must come
// from bootclasses.NewSource(jdk).
func New(jdk *classpath.JDK) *Library {
	return &Library{
		jdk:        jdk,
		varHandles: map[heap.Ref]*varHandle{}, varHandleObjects: map[varHandle]heap.Ref{},
		actorThreads: map[program.ThreadID]heap.Ref{}, startSignals: map[program.ThreadID]heap.Ref{},
		seedReaders: map[*interp.Thread]func(*nativeCall) value{},
	}
}

func getLibrary(t *interp.Thread) *Library { return t.VM().Library().(*Library) }

// FindNative implements interp.Library.
func (l *Library) FindNative(m *interp.Method) interp.Native {
	if m.Class.IsApplicationClass || m.Class.Hidden {
		return nil
	}
	if methods, ok := getNativeTable()[m.Class.Name]; ok {
		for _, key := range [...]string{m.Name + m.Descriptor, m.Name} {
			if native, ok := methods[key]; ok {
				return native
			}
		}
	}
	if l.jdk == nil {
		return nil
	}
	if m.Flags.Has(cf.AccNative) && (m.Name == "registerNatives" || m.Name == "initIDs" || m.Name == "initNative") {
		return returnZero
	}
	if isStrictMathNative(m) && findStrictMathFunc(m.Name) != nil {
		return newInexactStrictMathNative(m.Name)
	}
	if m.Class.Name == internalUnsafeClass || m.Class.Name == publicUnsafeClass {
		if native := findUnsafeAccessNative(m); native != nil {
			return native
		}
	}
	return findPatchNative(m)
}

// findPatchNative returns a native that calls the replacement for m in the patch
// class of m.Class, or nil if there is no replacement.
func findPatchNative(m *interp.Method) interp.Native {
	patch := bootclasses.FindPatch(m.Class.Name)
	if patch == nil || strings.HasPrefix(m.Name, "<") {
		return nil
	}
	descriptor := m.Descriptor
	if !m.IsStatic() {
		descriptor = "(" + string(cf.ToFieldType(m.Class.Name)) + descriptor[1:]
	}
	if patch.FindMethod(m.Name, descriptor) == nil {
		return nil
	}
	var replacement *interp.Method
	return func(t *interp.Thread, args []value) (value, error) {
		if replacement == nil {
			class, err := t.VM().LoadClass(patch.Name)
			if err != nil {
				return value{}, err
			}
			replacement = class.FindDeclaredMethod(m.Name, descriptor)
		}
		return t.Call(replacement, args...)
	}
}

// LinkCallSite implements interp.Library.
func (*Library) LinkCallSite(t *interp.Thread, caller *interp.Class, index uint16) (*interp.Method, error) {
	file, err := classgen.GenerateCallSite(caller.File, index)
	if _, isUnsupported := errors.AsType[*program.UnsupportedError](err); isUnsupported {
		return nil, err
	} else if err != nil {
		return nil, &interp.LinkError{Class: "java/lang/BootstrapMethodError", Message: err.Error()}
	}
	class, err := t.VM().DefineClass(file, true)
	if err != nil {
		return nil, err
	}
	return class.FindDeclaredMethod(classgen.TargetMethod, caller.File.Pool.Dynamic(index).Descriptor), nil
}

// LinkPolymorphic implements interp.Library.
func (l *Library) LinkPolymorphic(t *interp.Thread, _ *interp.Class, m *interp.Method, descriptor string) (*interp.Method, error) {
	site, err := resolveSignature(t.VM(), descriptor)
	if err != nil {
		return nil, err
	}
	body := newMethodHandleCall(m.Class, m.Name == "invokeExact", site)
	if mode, ok := parseAccessMode(m.Name); ok {
		body = l.newVarHandleCall(mode, site)
	}
	return t.VM().NewNative(m.Class, m.Name, "("+string(cf.ToFieldType(m.Class.Name))+descriptor[1:], body)
}

// ResolveConstant implements interp.Library. It always fails: javac emits dynamic constants
// only as bootstrap arguments, which package classgen reads without resolving them.
func (*Library) ResolveConstant(_ *interp.Thread, caller *interp.Class, index uint16) (value, error) {
	return value{}, newUnsupportedError("loading a %v constant", caller.File.Pool.Tag(index))
}

func newUnsupportedError(format string, args ...any) error {
	return &program.UnsupportedError{Reason: fmt.Sprintf(format, args...)}
}

func newBoundExceededError(format string, args ...any) error {
	return &program.BoundExceededError{Reason: fmt.Sprintf(format, args...)}
}
