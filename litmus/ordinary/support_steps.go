package ordinary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/natives"
	"jmmcheck/litmus"
	"jmmcheck/litmus/internal/jvm"
)

// A test that needs JUnit's own code has a support object, of a class in package support.

const (
	// maxInvocationCount bounds the tests of one runner or parameterized method.
	maxInvocationCount = 10_000
	// maxListingPolls bounds the time slices of the code that lists them, to which no timeout applies.
	maxListingPolls = 1 << 12
)

var errTooManyInvocations = fmt.Errorf("a runner or a method with more than %d tests", maxInvocationCount)

// argument computes an argument of a method of the support object.
type argument func(r *run) (interp.Value, error)

func newIntArgument(n int) argument {
	return func(*run) (interp.Value, error) { return interp.Value{Bits: uint64(n)}, nil }
}

func newClassArgument(class *cf.Class) argument {
	return func(r *run) (interp.Value, error) {
		loaded, err := r.thread.VM().LoadClass(class.Name)
		if err != nil {
			return interp.Value{}, err
		}
		return r.thread.GetMirror(loaded)
	}
}

// listMethodArguments returns the declaring class of m, and its name and descriptor.
func listMethodArguments(m *cf.Method) []argument {
	return []argument{newClassArgument(m.Class), func(r *run) (interp.Value, error) { return r.thread.InternChars(cf.ToUTF16(m.Name + m.Descriptor)) }}
}

// newSupportConstructorStep returns the step that creates the support object.
func newSupportConstructorStep(className string, arguments ...argument) step {
	return step{execute: func(r *run) (err error) {
		if r.supportClass, err = r.thread.VM().LoadClass(className); err != nil {
			return err
		}
		if r.support, err = r.thread.NewInstance(r.supportClass); err == nil {
			_, err = r.callSupport(cf.ConstructorName, arguments...)
		}
		return err
	}}
}

// newSupportStep returns a step that calls the method methodName of the support object. Only a void one may start a thread.
func newSupportStep(methodName string, arguments ...argument) step {
	return step{execute: func(r *run) error {
		return r.callOrResume(methodName, func() error {
			_, err := r.callSupport(methodName, arguments...)
			return err
		})
	}}
}

// callSupport calls the method methodName of the support object, which is not overloaded.
func (r *run) callSupport(methodName string, arguments ...argument) (interp.Value, error) {
	values := []interp.Value{r.support}
	for _, compute := range arguments {
		v, err := compute(r)
		if err != nil {
			return v, err
		}
		values = append(values, v)
	}
	methods := r.supportClass.File.Methods
	declared := methods[slices.IndexFunc(methods, func(m *cf.Method) bool { return m.Name == methodName })]
	return r.thread.Call(r.supportClass.FindDeclaredMethod(methodName, declared.Descriptor), values...)
}

// resolveArguments returns the arguments of a call of m, without the receiver.
func (r *run) resolveArguments(m *interp.Method) ([]interp.Value, error) {
	if len(m.Type.Params) == 0 {
		return nil, nil
	}
	boxed, err := r.callSupport("resolveArguments", listMethodArguments(m.Method)...)
	if err != nil {
		return nil, err
	}
	return natives.UnboxArguments(r.thread, m, boxed)
}

// expandInvocations returns a copy of template for each test that the support object lists after
// listingSteps, which run in a VM of their own. buildSteps receives the step that selects one of them.
func (l *Loader) expandInvocations(template testSpec, listingSteps []step, buildSteps func(selection step) []step) (specs []testSpec) {
	var names []string
	if template.err == nil {
		names, template.err = l.listInvocations(template.class, listingSteps)
	}
	if template.err != nil {
		return []testSpec{template}
	}
	for index, name := range names {
		spec := template
		spec.nameSuffix += name
		spec.steps = buildSteps(newSupportStep("selectTest", newIntArgument(index), newIntArgument(len(names))))
		specs = append(specs, spec)
	}
	return specs
}

func (l *Loader) listInvocations(class *cf.Class, steps []step) (names []string, err error) {
	code, pollCount := l.code, 0
	code.TestClass = class.Name
	setup := litmus.Setup{CheckCancellation: func() error {
		if pollCount++; pollCount > maxListingPolls {
			return newUnsupportedError("that takes too long")
		}
		return nil
	}}
	var machine *jvm.Machine
	err = jvm.Start(setup, code, func(m *jvm.Machine, main *interp.Thread) error {
		machine = m
		natives.SetTestKind(main, natives.UnitTest)
		r := run{thread: main}
		if err := r.executeSteps(steps); err != nil {
			return err
		}
		list, err := r.callSupport("listTests")
		if err != nil {
			return err
		}
		text, err := main.ReadString(list)
		names = strings.Split(text, "\x00")
		names = names[:len(names)-1]
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listing the tests: %w", err)
	}
	if len(names) > maxInvocationCount {
		err = errTooManyInvocations
	}
	return names, cmp.Or(err, machine.Close())
}
