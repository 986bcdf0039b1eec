// Package ordinary loads ordinary Java tests: classes with a main method, and the test
// methods of JUnit 4 and JUnit 5.
//
// A test is a sequence of steps, such as a constructor, a before-method and the test method,
// which one initial thread executes. The steps that precede the first thread start run during
// set-up. The test forbids no outcome, so only a fault or a deadlock violates it.
package ordinary

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
	"jmmcheck/interp/launch"
	"jmmcheck/interp/natives"
	"jmmcheck/litmus"
	"jmmcheck/litmus/internal/jvm"
	"jmmcheck/litmus/ordinary/support"
)

// Loader creates tests from the classes of one class path.
type Loader struct{ code jvm.Code }

// NewLoader returns a loader for the classes of code.
func NewLoader(code jvm.Code) *Loader {
	isApplicationClass := code.IsApplicationClass
	code.Classes = classpath.Chain{support.NewSource(), code.Classes}
	code.IsApplicationClass = func(name string) bool {
		return strings.HasPrefix(name, natives.TestSupportPackage) || isApplicationClass(name)
	}
	return &Loader{code}
}

// testSpec describes one test. If err is not nil, the test is unsupported.
type testSpec struct {
	class *cf.Class
	// nameSuffix follows the name of class, as in ".method[1]". It is empty for a main method, and
	// for a class whose tests cannot be listed.
	nameSuffix      string
	abortExceptions []string
	description     string
	kind            natives.TestKind
	steps           []step
	assumption      string
	err             error
}

// LoadUnitTests returns the JUnit tests of class and of its @Nested classes, except those
// that are ignored or disabled. file is the input path of class.
func (l *Loader) LoadUnitTests(class *cf.Class, file string) (tests []*litmus.Test) {
	if !isInstantiable(class) {
		return nil
	}
	supertypes, err := l.loadSupertypes(class)
	specs := slices.Concat(l.listJUnit4Specs(supertypes), l.listJupiterSpecs([]hierarchy{supertypes}))
	if err != nil && (len(specs) > 0 || hasTestName(class)) {
		specs = []testSpec{{class: class, err: err}} // the missing type may declare tests and lifecycle methods
	}
	for _, spec := range specs {
		spec.kind = natives.UnitTest
		tests = append(tests, l.newTest(&spec, file))
	}
	slices.SortStableFunc(tests, func(a, b *litmus.Test) int {
		// The invocations of a method stay in order.
		first, _, _ := strings.Cut(a.Name, "[")
		second, _, _ := strings.Cut(b.Name, "[")
		return strings.Compare(first, second)
	})
	return tests
}

// LoadMainTest returns the test that calls the main method of class, or nil if it declares none.
func (l *Loader) LoadMainTest(class *cf.Class, file string) *litmus.Test {
	if !launch.DeclaresEntryPoint(class) {
		return nil
	}
	return l.newTest(&testSpec{
		class: class, kind: natives.MainProgram,
		steps: []step{newInitializerStep(class), {execute: func(r *run) error { return r.callMain(class) }}},
	}, file)
}

func (l *Loader) newTest(spec *testSpec, file string) *litmus.Test {
	test := &litmus.Test{
		Name: jvm.FormatQualifiedName(spec.class) + spec.nameSuffix, File: file, Group: jvm.FormatPackageName(spec.class), Description: spec.description, IsJava: true,
		AbortedState: outcomeAborted,
		Start:        func(setup litmus.Setup) (litmus.Instance, error) { return createInstance(spec, l.code, setup) },
	}
	if spec.err != nil {
		test.UnsupportedReason = spec.err.Error()
		test.Start = func(litmus.Setup) (litmus.Instance, error) { return nil, newUnsupportedError(test.UnsupportedReason) }
	}
	return test
}

// isInstantiable reports whether class is concrete, and is top-level or a static member.
func isInstantiable(class *cf.Class) bool {
	index := slices.IndexFunc(class.InnerClasses, func(inner cf.InnerClass) bool { return inner.Name == class.Name })
	if index >= 0 && (class.InnerClasses[index].Outer == "" || !class.InnerClasses[index].Flags.Has(cf.AccStatic)) {
		return false
	}
	return !class.Flags.Has(cf.AccAbstract | cf.AccModule)
}

// hasTestName reports whether the name of class matches Maven Surefire's default patterns.
func hasTestName(class *cf.Class) bool {
	name := path.Base(class.Name)
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return strings.HasPrefix(name, "Test") || slices.ContainsFunc([]string{"Test", "Tests", "TestCase"}, hasSuffix)
}

func newAnnotationError(annotation *cf.Annotation) error {
	var classNames []string
	value, _ := annotation.FindElement("value")
	for _, element := range append([]cf.ElementValue{value}, value.Array...) {
		if element.Kind == 'c' {
			classNames = append(classNames, cf.ToBinaryName(getClassName(element)))
		}
	}
	text := "JUnit's @" + path.Base(annotation.Type)
	if len(classNames) > 0 {
		text += fmt.Sprintf("(%s)", strings.Join(classNames, ", "))
	}
	return errors.New(text)
}

// getClassName returns the internal name of a class literal, or its descriptor if it is not a class type.
func getClassName(literal cf.ElementValue) string {
	if fieldType, err := cf.ParseFieldType(literal.Text); err == nil && fieldType.Kind() == 'L' {
		return fieldType.ClassName()
	}
	return literal.Text
}
