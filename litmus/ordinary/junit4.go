package ordinary

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/litmus/ordinary/support"
)

const junit4Package = "org/junit/"

// defaultRunners are the values of @RunWith that select JUnit 4's default behaviour.
var defaultRunners = []string{"org/junit/runners/JUnit4", "org/junit/runners/BlockJUnit4ClassRunner"}

// runnerAnnotations are those for which a test runs on JUnit's own code.
var runnerAnnotations = []string{junit4Package + "Rule", junit4Package + "ClassRule", junit4Package + "FixMethodOrder", junit4Package + "runner/OrderWith"}

// listJUnit4Specs returns the tests that JUnit 4 finds in supertypes[0].
func (l *Loader) listJUnit4Specs(supertypes hierarchy) (specs []testSpec) {
	class, classes := supertypes[0], supertypes.listClasses()
	tests := classes.listJUnit4Methods("Test")
	switch {
	case class.Annotations.FindByType(junit4Package+"Ignore") != nil:
		return nil
	case classes.hasAnnotation("org/testng/annotations/Test"):
		return []testSpec{{class: class, err: errors.New("TestNG's @Test")}}
	case classes.hasOwnRunner(), len(tests) > 0 && classes.hasAnnotation(runnerAnnotations...):
		creation := newSupportConstructorStep(support.JUnit4Run, newClassArgument(class))
		return l.expandInvocations(testSpec{class: class, abortExceptions: junit4AbortExceptions}, []step{creation}, func(selection step) []step {
			return []step{creation, selection, newSupportStep("runTest")}
		})
	}
	for _, test := range tests {
		if test.Annotations.FindByType(junit4Package+"Ignore") == nil {
			specs = append(specs, buildJUnit4Spec(classes, test))
		}
	}
	return specs
}

// listJUnit4Methods returns the methods with the annotation simpleName, those of subclasses
// first. Only a method with the same annotation shadows another, so an override without it
// is still reached, by a virtual call.
func (h hierarchy) listJUnit4Methods(simpleName string) (methods []*cf.Method) {
	for _, class := range h {
		for _, m := range listSortedMethods(class) {
			isShadowed := slices.ContainsFunc(methods, func(other *cf.Method) bool { return getSignature(other) == getSignature(m) })
			if m.Annotations.FindByType(junit4Package+simpleName) != nil && !isShadowed {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// hasOwnRunner reports whether a runner other than JUnit 4's default one would run h[0].
func (h hierarchy) hasOwnRunner() bool {
	for _, class := range h {
		if runWith := class.Annotations.FindByType(junit4Package + "runner/RunWith"); runWith != nil {
			runner, _ := runWith.FindElement("value")
			return !slices.Contains(defaultRunners, getClassName(runner))
		}
	}
	isTestMethod := func(m *cf.Method) bool { return strings.HasPrefix(m.Name, "test") }
	return slices.ContainsFunc(h, func(class *cf.Class) bool { return class.FindMethod("suite", "()Ljunit/framework/Test;") != nil }) ||
		slices.ContainsFunc(h, func(class *cf.Class) bool { return class.Super == "junit/framework/TestCase" }) &&
			slices.ContainsFunc(h, func(class *cf.Class) bool { return slices.ContainsFunc(class.Methods, isTestMethod) })
}

func buildJUnit4Spec(classes hierarchy, test *cf.Method) testSpec {
	class := classes[0]
	spec := testSpec{class: class, nameSuffix: "." + test.Name, abortExceptions: junit4AbortExceptions}
	if constructor := class.FindMethod(cf.ConstructorName, "()V"); constructor == nil || !constructor.Flags.Has(cf.AccPublic) || !class.Flags.Has(cf.AccPublic) {
		spec.err = errors.New("JUnit 4 requires a public class with a public constructor without parameters")
	}
	newStep := func(m *cf.Method, isStatic bool) step {
		if len(m.Type.Params) > 0 {
			spec.err = cmp.Or(spec.err, fmt.Errorf("JUnit 4 requires the method %s to have no parameters", m.Name))
		}
		if spec.err = cmp.Or(spec.err, validateMethod(m, isStatic)); spec.err == nil && !m.Flags.Has(cf.AccPublic) {
			spec.err = fmt.Errorf("JUnit 4 requires the method %s to be public", m.Name)
		}
		return newCallStep(m, 0)
	}
	listSteps := func(simpleName string, isStatic bool) (steps []step) {
		for _, m := range classes.listJUnit4Methods(simpleName) {
			steps = append(steps, newStep(m, isStatic))
		}
		return steps
	}
	beforeClass, before := listSteps("BeforeClass", true), listSteps("Before", false)
	slices.Reverse(beforeClass)
	slices.Reverse(before)

	testStep, annotation := newStep(test, false), test.Annotations.FindByType(junit4Package+"Test")
	if expected, isSet := annotation.FindElement("expected"); isSet && getClassName(expected) != junit4Package+"Test$None" {
		testStep = testStep.expectException(getClassName(expected))
	}
	if millis, _ := annotation.FindElement("timeout"); int64(millis.Bits) > 0 {
		testStep = testStep.applyTimeout(scaleDuration(millis.Bits, time.Millisecond), true)
	}
	testSteps := appendCleanup(append(before, testStep), listSteps("After", false))
	spec.steps = appendCleanup(
		slices.Concat([]step{newInitializerStep(class)}, beforeClass, []step{newConstructorStep(class, 0)}, testSteps),
		prependInterruptReset(listSteps("AfterClass", true)))
	return spec
}
