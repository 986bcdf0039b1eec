package ordinary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/litmus/ordinary/support"
)

// jupiterBuilder builds the steps of one test. The index of a class in nesting is its depth.
type jupiterBuilder struct {
	loader  *Loader
	nesting []hierarchy
	test    *cf.Method
	// usesSupport is set if the test has extensions or parameters, for which it needs a support object.
	usesSupport bool
	// selection has the steps that select an invocation of the test.
	selection []step
	// instanceCount is the number of leading classes of nesting whose constructors have a step.
	instanceCount int
	err           error
}

// buildSpecs returns a test for each invocation of b.test.
func (b *jupiterBuilder) buildSpecs() (specs []testSpec) {
	annotations := b.loader.expandAnnotations(b.test.Annotations)
	spec := testSpec{class: b.nesting[len(b.nesting)-1][0], nameSuffix: "." + b.test.Name, abortExceptions: jupiterAbortExceptions}
	if displayName := annotations.findAnnotation("DisplayName"); displayName != nil {
		value, _ := displayName.FindElement("value")
		spec.description = value.Text
	}
	b.validateTest(annotations)
	repeated := annotations.findAnnotation("RepeatedTest")
	if repeated != nil {
		spec.assumption = "Each repetition of a @RepeatedTest starts in the same state as the first."
	}
	spec.steps, spec.err = b.buildSteps()
	switch {
	case annotations.annotations.FindByType(parameterizedTest) != nil:
		return b.loader.expandInvocations(spec, b.buildListingSteps(), func(selection step) []step {
			steps, _ := b.buildSteps(selection)
			return steps
		})
	case repeated == nil || spec.err != nil || !b.usesRepetitionInfo():
		return []testSpec{spec}
	}
	value, _ := repeated.FindElement("value")
	count := int(int32(value.Bits))
	if count > maxInvocationCount {
		spec.err = errTooManyInvocations
		return []testSpec{spec}
	}
	for index := range count {
		repetition := spec
		repetition.nameSuffix += fmt.Sprintf("[%d]", index+1)
		repetition.steps, _ = b.buildSteps(newSupportStep("selectRepetition", newIntArgument(index), newIntArgument(count)))
		specs = append(specs, repetition)
	}
	return specs
}

// validateTest sets b.err and b.usesSupport.
func (b *jupiterBuilder) validateTest(annotations jupiterAnnotations) {
	b.usesSupport = annotations.needsSupport() || len(b.test.Type.Params) > 0
	for _, supertypes := range b.nesting {
		classAnnotations := b.loader.expandClassAnnotations(supertypes)
		b.recordError(classAnnotations.checkSupport())
		b.usesSupport = b.usesSupport || classAnnotations.needsSupport()
		if order := classAnnotations.findAnnotation("TestMethodOrder"); order != nil && b.mayShareState() {
			b.recordError(fmt.Errorf("%w, in a class whose tests can share state", newAnnotationError(order)))
		}
	}
	b.usesSupport = b.usesSupport || slices.ContainsFunc(b.listLifecycleMethods("BeforeAll", "BeforeEach", "AfterEach", "AfterAll"), func(m *cf.Method) bool { return len(m.Type.Params) > 0 })
	b.recordError(annotations.checkSupport())
	if annotations.findAnnotation("TestFactory") == nil {
		b.recordError(validateMethod(b.test, false))
	}
	if b.test.Flags.Has(cf.AccPrivate) {
		b.recordError(fmt.Errorf("JUnit 5 does not run the private method %s", b.test.Name))
	}
}

// mayShareState reports whether a test class has a static variable, or one instance for all of its tests.
func (b *jupiterBuilder) mayShareState() bool {
	isStaticVariable := func(f *cf.Field) bool {
		return f.Flags.Has(cf.AccStatic) && !f.Flags.Has(cf.AccSynthetic) && f.ConstantValue == 0
	}
	for depth, supertypes := range b.nesting {
		if b.isPerClass(depth) || slices.ContainsFunc(supertypes, func(class *cf.Class) bool { return slices.ContainsFunc(class.Fields, isStaticVariable) }) {
			return true
		}
	}
	return false
}

func (b *jupiterBuilder) listLifecycleMethods(simpleNames ...string) (methods []*cf.Method) {
	for _, supertypes := range b.nesting {
		declared, _ := b.loader.listJupiterMethods(supertypes, false, func(a jupiterAnnotations) bool {
			return slices.ContainsFunc(simpleNames, func(name string) bool { return a.findAnnotation(name) != nil })
		})
		methods = append(methods, declared...)
	}
	return methods
}

func (b *jupiterBuilder) usesRepetitionInfo() bool {
	return slices.ContainsFunc(append(b.listLifecycleMethods("BeforeEach", "AfterEach"), b.test), func(m *cf.Method) bool { return strings.Contains(m.Descriptor, jupiterPackage+"RepetitionInfo;") })
}

func (b *jupiterBuilder) recordError(err error) { b.err = cmp.Or(b.err, err) }

// buildSupportSteps returns a step that calls methodName of the support object, if the test has one.
func (b *jupiterBuilder) buildSupportSteps(methodName string, arguments ...argument) []step {
	if !b.usesSupport {
		return nil
	}
	return []step{newSupportStep(methodName, arguments...)}
}

// buildSteps returns all steps of the invocation that selection selects.
func (b *jupiterBuilder) buildSteps(selection ...step) (steps []step, err error) {
	if b.selection, b.instanceCount = selection, 0; b.usesSupport {
		steps = append(steps, newSupportConstructorStep(support.JupiterRun))
	}
	steps = append(steps, b.buildClassSteps(0)...)
	return steps, b.err
}

// buildListingSteps returns the steps after which the providers can list the arguments of the test.
func (b *jupiterBuilder) buildListingSteps() []step {
	b.instanceCount = 0
	steps := []step{newSupportConstructorStep(support.JupiterRun)}
	for depth := range b.nesting {
		steps = append(steps, b.buildClassEntrySteps(depth)...)
	}
	return append(steps, newSupportStep("enterMethod", listMethodArguments(b.test)...))
}

func (b *jupiterBuilder) buildClassEntrySteps(depth int) []step {
	class := b.nesting[depth][0]
	steps := []step{newInitializerStep(class)}
	if b.isPerClass(depth) {
		steps = append(steps, b.buildConstructorSteps(depth+1)...)
	}
	return append(steps, b.buildSupportSteps("enterClass", newClassArgument(class))...)
}

// buildClassSteps returns the steps from the @BeforeAll to the @AfterAll methods of the class at depth.
func (b *jupiterBuilder) buildClassSteps(depth int) []step {
	if depth == len(b.nesting) {
		return slices.Concat(b.buildConstructorSteps(depth), b.buildSupportSteps("enterMethod", listMethodArguments(b.test)...),
			b.buildSupportSteps("checkConditions"), b.selection, b.buildPreparationSteps(), b.buildTestSteps())
	}
	steps, isStatic := append(b.buildClassEntrySteps(depth), b.buildSupportSteps("checkConditions")...), !b.isPerClass(depth)
	return append(steps, appendCleanup(
		slices.Concat(b.buildSupportSteps("runBeforeAll"), b.buildLifecycleSteps(depth, "BeforeAll", true, isStatic), b.buildClassSteps(depth+1)),
		prependInterruptReset(slices.Concat(b.buildSupportSteps("returnToClass", newClassArgument(b.nesting[depth][0])),
			b.buildLifecycleSteps(depth, "AfterAll", false, isStatic), b.buildSupportSteps("runAfterAll"))))...)
}

func (b *jupiterBuilder) isPerClass(depth int) bool {
	annotation := b.loader.findInheritedAnnotation(b.nesting[depth], "TestInstance")
	if annotation == nil {
		return false
	}
	lifecycle, _ := annotation.FindElement("value")
	return lifecycle.Text == "PER_CLASS"
}

// buildConstructorSteps returns the steps that construct the instances that the first classCount classes lack.
func (b *jupiterBuilder) buildConstructorSteps(classCount int) (steps []step) {
	for ; b.instanceCount < classCount; b.instanceCount++ {
		class := b.nesting[b.instanceCount][0]
		if findConstructor(class, b.instanceCount) == nil {
			b.recordError(fmt.Errorf("JUnit's parameter resolution, for the constructor of %s", cf.ToBinaryName(class.Name)))
		}
		depth := b.instanceCount
		steps = append(steps, newConstructorStep(class, depth))
		steps = append(steps, b.buildSupportSteps("addInstance", func(r *run) (interp.Value, error) { return r.instances[depth], nil })...)
	}
	return steps
}

// buildPreparationSteps returns the steps that prepare the arguments of the test and of its @BeforeEach and @AfterEach methods.
func (b *jupiterBuilder) buildPreparationSteps() (steps []step) {
	for _, m := range append(b.listLifecycleMethods("BeforeEach", "AfterEach"), b.test) {
		if len(m.Type.Params) > 0 {
			steps = append(steps, b.buildSupportSteps("prepareArguments", listMethodArguments(m)...)...)
		}
	}
	return steps
}

// buildTestSteps returns the steps from the @BeforeEach to the @AfterEach methods.
func (b *jupiterBuilder) buildTestSteps() []step {
	annotations, test := b.loader.expandAnnotations(b.test.Annotations), newCallStep(b.test, len(b.nesting)-1)
	if annotations.findAnnotation("TestFactory") != nil {
		test = newSupportStep("runTest")
	}
	timeout := annotations.findAnnotation("Timeout")
	for _, supertypes := range slices.Backward(b.nesting) {
		timeout = cmp.Or(timeout, b.loader.findInheritedAnnotation(supertypes, "Timeout"))
	}
	before, after := b.buildSupportSteps("runBeforeEach"), b.buildSupportSteps("runAfterEach")
	for depth := range b.nesting {
		before = append(before, b.buildLifecycleSteps(depth, "BeforeEach", true, false)...)
		after = append(b.buildLifecycleSteps(depth, "AfterEach", false, false), after...)
	}
	execution := appendCleanup(append(b.buildSupportSteps("runBeforeTest"), applyTimeoutAnnotation(test, timeout)), b.buildSupportSteps("runAfterTest"))
	return appendCleanup(append(before, execution...), after)
}

// buildLifecycleSteps returns a step for each method with the annotation simpleName of the class at depth.
func (b *jupiterBuilder) buildLifecycleSteps(depth int, simpleName string, isTopDown, mustBeStatic bool) (steps []step) {
	methods, err := b.loader.listJupiterMethods(b.nesting[depth], isTopDown, func(a jupiterAnnotations) bool { return a.findAnnotation(simpleName) != nil })
	b.recordError(err)
	mayBeStatic := simpleName == "BeforeAll" || simpleName == "AfterAll"
	for _, m := range methods {
		annotations := b.loader.expandAnnotations(m.Annotations)
		b.recordError(annotations.checkSupport())
		b.recordError(validateMethod(m, mustBeStatic || mayBeStatic && m.Flags.Has(cf.AccStatic)))
		steps = append(steps, applyTimeoutAnnotation(newCallStep(m, depth), annotations.findAnnotation("Timeout")))
	}
	return steps
}
