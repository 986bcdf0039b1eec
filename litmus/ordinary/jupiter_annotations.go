package ordinary

import (
	"cmp"
	"slices"
	"strings"
	"time"

	cf "jmmcheck/interp/classfile"
)

const (
	jupiterPackage    = "org/junit/jupiter/api/"
	parameterizedTest = "org/junit/jupiter/params/ParameterizedTest"
)

// supportedAnnotations has the annotations of JUnit 5 that are implemented, or that do not
// affect a single test. The names are relative to jupiterPackage.
var supportedAnnotations = []string{
	"Test", "RepeatedTest", "BeforeAll", "BeforeEach", "AfterEach", "AfterAll", "Disabled", "Nested", "TestInstance", "Timeout",
	"DisplayName", "DisplayNameGeneration", "IndicativeSentencesGeneration", "Tag", "Tags", "Order", "TestMethodOrder",
	"parallel/Execution", "parallel/Isolated", "parallel/ResourceLock", "parallel/ResourceLocks",
}

// supportPrefixes has the name prefixes of the annotations that the support object implements.
var supportPrefixes = []string{
	jupiterPackage + "TestFactory", jupiterPackage + "condition/", jupiterPackage + "extension/ExtendWith", jupiterPackage + "extension/Extensions",
	jupiterPackage + "extension/RegisterExtension", parameterizedTest, "org/junit/jupiter/params/provider/",
}

func isImplementedBySupport(annotation cf.Annotation) bool {
	return slices.ContainsFunc(supportPrefixes, func(prefix string) bool { return strings.HasPrefix(annotation.Type, prefix) })
}

// testAnnotations has the annotations of JUnit 5 that make a method a test.
var testAnnotations = []string{
	jupiterPackage + "Test", jupiterPackage + "RepeatedTest", jupiterPackage + "TestFactory", jupiterPackage + "TestTemplate",
	parameterizedTest,
}

// jupiterAnnotations has the annotations of JUnit 5 that are present or meta-present on an element.
type jupiterAnnotations struct {
	annotations cf.Annotations
	// loadErr is not nil if an annotation could not be loaded, so that annotations may be incomplete.
	loadErr error
}

// expandAnnotations returns the annotations of JUnit 5 among annotations and their
// meta-annotations, the nearest first.
func (l *Loader) expandAnnotations(annotations cf.Annotations) (expanded jupiterAnnotations) {
	visited := map[string]bool{}
	for queue := slices.Clone(annotations); len(queue) > 0; queue = queue[1:] {
		switch name := queue[0].Type; {
		case visited[name]:
		case strings.HasPrefix(name, "org/junit/jupiter/"), strings.HasPrefix(name, "org/junit/platform/suite/"):
			expanded.annotations = append(expanded.annotations, queue[0])
		case !strings.HasPrefix(name, "org/junit/") && !strings.HasPrefix(name, "org/apiguardian/"):
			class, err := l.loadClass(name)
			if expanded.loadErr = cmp.Or(expanded.loadErr, err); class != nil {
				queue = append(queue, class.Annotations...)
			}
		}
		visited[queue[0].Type] = true
	}
	return expanded
}

func (a jupiterAnnotations) findAnnotation(simpleName string) *cf.Annotation {
	return a.annotations.FindByType(jupiterPackage + simpleName)
}

func (a jupiterAnnotations) isTest() bool {
	return slices.ContainsFunc(a.annotations, func(annotation cf.Annotation) bool { return slices.Contains(testAnnotations, annotation.Type) })
}

func (a jupiterAnnotations) needsSupport() bool {
	return slices.ContainsFunc(a.annotations, isImplementedBySupport)
}

// checkSupport returns an error that names the first annotation that is not supported.
func (a jupiterAnnotations) checkSupport() error {
	for i, annotation := range a.annotations {
		if !slices.Contains(supportedAnnotations, strings.TrimPrefix(annotation.Type, jupiterPackage)) && !isImplementedBySupport(annotation) {
			return newAnnotationError(&a.annotations[i])
		}
	}
	return a.loadErr
}

// findInheritedAnnotation returns the annotation simpleName of h[0]. It must be @Inherited.
func (l *Loader) findInheritedAnnotation(h hierarchy, simpleName string) (annotation *cf.Annotation) {
	for _, class := range h {
		annotation = cmp.Or(annotation, l.expandAnnotations(class.Annotations).findAnnotation(simpleName))
	}
	return annotation
}

// expandClassAnnotations returns the annotations of the types of h and of their fields.
func (l *Loader) expandClassAnnotations(h hierarchy) jupiterAnnotations {
	var annotations cf.Annotations
	for _, class := range h {
		annotations = append(annotations, class.Annotations...)
		for _, field := range class.Fields {
			annotations = append(annotations, field.Annotations...)
		}
	}
	return l.expandAnnotations(annotations)
}

// timeUnits has the constants of java.util.concurrent.TimeUnit.
var timeUnits = map[string]time.Duration{
	"NANOSECONDS": time.Nanosecond, "MICROSECONDS": time.Microsecond, "MILLISECONDS": time.Millisecond,
	"SECONDS": time.Second, "MINUTES": time.Minute, "HOURS": time.Hour, "DAYS": 24 * time.Hour,
}

// applyTimeoutAnnotation returns s with the timeout of annotation, which is a @Timeout or nil.
func applyTimeoutAnnotation(s step, annotation *cf.Annotation) step {
	if annotation == nil {
		return s
	}
	count, _ := annotation.FindElement("value")
	unit, _ := annotation.FindElement("unit")
	threadMode, _ := annotation.FindElement("threadMode")
	return s.applyTimeout(scaleDuration(count.Bits, cmp.Or(timeUnits[unit.Text], time.Second)), threadMode.Text == "SEPARATE_THREAD")
}
