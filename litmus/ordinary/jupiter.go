package ordinary

import (
	"fmt"
	"slices"

	cf "jmmcheck/interp/classfile"
)

// listJupiterSpecs returns the tests that JUnit 5 finds in the last class of nesting, and in
// its @Nested classes. nesting has the hierarchy of each enclosing test class, outermost first.
func (l *Loader) listJupiterSpecs(nesting []hierarchy) (specs []testSpec) {
	supertypes := nesting[len(nesting)-1]
	class := supertypes[0]
	if suite := class.Annotations.FindByType("org/junit/platform/suite/api/Suite"); suite != nil {
		return []testSpec{{class: class, err: newAnnotationError(suite)}}
	}
	if l.expandAnnotations(class.Annotations).findAnnotation("Disabled") != nil {
		return nil
	}
	tests, err := l.listJupiterMethods(supertypes, false, jupiterAnnotations.isTest)
	for _, test := range tests {
		if l.expandAnnotations(test.Annotations).findAnnotation("Disabled") == nil {
			builder := jupiterBuilder{loader: l, nesting: nesting, test: test, err: err}
			specs = append(specs, builder.buildSpecs()...)
		}
	}
	for _, outer := range supertypes {
		for _, inner := range outer.InnerClasses {
			if inner.Outer == outer.Name && !inner.Flags.Has(cf.AccStatic|cf.AccPrivate|cf.AccAbstract) {
				specs = append(specs, l.listNestedSpecs(nesting, inner.Name)...)
			}
		}
	}
	return specs
}

// listNestedSpecs returns the tests of the inner class name, if it is @Nested.
func (l *Loader) listNestedSpecs(nesting []hierarchy, name string) []testSpec {
	class, _ := l.loadClass(name) // JUnit also omits an inner class that it cannot load
	if class == nil || l.expandAnnotations(class.Annotations).findAnnotation("Nested") == nil {
		return nil
	}
	supertypes, err := l.loadSupertypes(class)
	if slices.ContainsFunc(nesting, func(h hierarchy) bool { return h[0].Name == name }) {
		err = fmt.Errorf("the @Nested class %s inherits from a class that encloses it", cf.ToBinaryName(name))
	}
	if err != nil {
		return []testSpec{{class: class, err: err}}
	}
	return l.listJupiterSpecs(append(slices.Clone(nesting), supertypes))
}

// listJupiterMethods returns the methods of h that isSelected accepts and that are not
// overridden. Those of supertypes come first if isTopDown is set, and otherwise last.
func (l *Loader) listJupiterMethods(h hierarchy, isTopDown bool, isSelected func(jupiterAnnotations) bool) (methods []*cf.Method, err error) {
	ordered := h
	if isTopDown {
		ordered = h.listTopDown()
	}
	for _, class := range ordered {
		for _, m := range listSortedMethods(class) {
			if len(m.Annotations) == 0 || !isSelected(l.expandAnnotations(m.Annotations)) {
				continue
			}
			switch other := h.findSupersedingMethod(m); {
			case other == nil && !m.Flags.Has(cf.AccAbstract):
				methods = append(methods, m)
			case other != nil && !canOverride(other, m):
				err = fmt.Errorf("%s hides %s, which only JUnit 5.11 and later then run", other, m)
			}
		}
	}
	return methods, err
}

// findSupersedingMethod returns a method with the signature of m in a type that precedes that of m.
// No method of an interface supersedes one of a class. A generic override is found by its bridge method.
func (h hierarchy) findSupersedingMethod(m *cf.Method) *cf.Method {
	candidates := h[:slices.Index(h, m.Class)]
	if !m.Class.Flags.Has(cf.AccInterface) {
		candidates = candidates.listClasses()
	}
	for _, class := range candidates {
		for _, other := range class.Methods {
			// javac also adds a bridge that only makes an inherited method accessible.
			if getSignature(other) == getSignature(m) && (!other.Flags.Has(cf.AccBridge) || len(m.Type.Params) > 0) {
				return other
			}
		}
	}
	return nil
}

// canOverride reports whether m overrides inherited, which has the same signature (JLS 8.4.8.1).
func canOverride(m, inherited *cf.Method) bool {
	isAccessible := inherited.Flags.Has(cf.AccPublic|cf.AccProtected) || cf.GetPackageName(m.Class.Name) == cf.GetPackageName(inherited.Class.Name)
	return isAccessible && !inherited.Flags.Has(cf.AccStatic|cf.AccPrivate)
}
