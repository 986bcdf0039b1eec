package ordinary

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp/bootclasses"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
)

// hierarchy is a class and its supertypes outside the JDK. Each type precedes its supertypes.
type hierarchy []*cf.Class

// loadSupertypes returns the hierarchy of class, in which a type's interfaces precede its
// superclass. If a supertype cannot be loaded, it returns the other types and an error.
func (l *Loader) loadSupertypes(class *cf.Class) (supertypes hierarchy, err error) {
	visited := map[string]bool{class.Name: true}
	var visit func(class *cf.Class)
	visit = func(class *cf.Class) {
		superNames := append(slices.Clone(class.Interfaces), class.Super)
		for _, name := range slices.Backward(superNames) {
			if name == "" || visited[name] {
				continue
			}
			visited[name] = true
			super, loadErr := l.loadClass(name)
			if err = cmp.Or(err, loadErr); super != nil {
				visit(super)
			}
		}
		supertypes = append(supertypes, class)
	}
	visit(class)
	slices.Reverse(supertypes)
	return supertypes, err
}

// loadClass returns nil for a class of the JDK, which has no test annotations.
func (l *Loader) loadClass(name string) (*cf.Class, error) {
	if bootclasses.IsJDKClass(name) {
		return nil, nil
	}
	class, err := l.code.Classes.Class(name)
	if !errors.Is(err, classpath.ErrNotFound) {
		return class, err
	}
	if l.code.JDK != nil {
		if _, err := l.code.JDK.Class(name); err == nil {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("%s: %w; add its directory or jar to --classpath", cf.ToBinaryName(name), err)
}

// listClasses returns the types of h that are not interfaces.
func (h hierarchy) listClasses() hierarchy {
	return slices.DeleteFunc(slices.Clone(h), func(class *cf.Class) bool { return class.Flags.Has(cf.AccInterface) })
}

// listAnnotations returns the annotations of the types of h, and of their fields and methods.
func (h hierarchy) listAnnotations() (annotations cf.Annotations) {
	for _, class := range h {
		annotations = append(annotations, class.Annotations...)
		for _, field := range class.Fields {
			annotations = append(annotations, field.Annotations...)
		}
		for _, m := range class.Methods {
			annotations = append(annotations, m.Annotations...)
		}
	}
	return annotations
}

func (h hierarchy) hasAnnotation(types ...string) bool {
	return slices.ContainsFunc(h.listAnnotations(), func(a cf.Annotation) bool { return slices.Contains(types, a.Type) })
}

// listTopDown returns the types of h with each superclass first, then the interfaces in the order of declaration, then the type.
func (h hierarchy) listTopDown() (ordered hierarchy) {
	var visit func(name string)
	visit = func(name string) {
		index := slices.IndexFunc(h, func(class *cf.Class) bool { return class.Name == name })
		if index < 0 {
			return
		}
		class := h[index]
		h = slices.Delete(slices.Clone(h), index, index+1) // so that it is visited once
		for _, super := range append([]string{class.Super}, class.Interfaces...) {
			visit(super)
		}
		ordered = append(ordered, class)
	}
	visit(h[0].Name)
	return ordered
}

// listSortedMethods returns the methods that the source of class declares, in the default
// order of both JUnit versions: by the hash code of the name, and then by the name.
func listSortedMethods(class *cf.Class) []*cf.Method {
	methods := slices.DeleteFunc(slices.Clone(class.Methods), func(m *cf.Method) bool { return m.Flags.Has(cf.AccSynthetic) })
	slices.SortStableFunc(methods, func(a, b *cf.Method) int {
		return cmp.Or(cmp.Compare(computeHashCode(a.Name), computeHashCode(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return methods
}

// computeHashCode returns String.hashCode of text.
func computeHashCode(text string) (hash int32) {
	for _, char := range cf.ToUTF16(text) {
		hash = 31*hash + int32(char)
	}
	return hash
}

// getSignature returns the name and the parameter types of m.
func getSignature(m *cf.Method) string {
	parameters, _, _ := strings.Cut(m.Descriptor, ")")
	return m.Name + parameters
}

// validateMethod returns an error unless m is void, and is static exactly if isStatic is set.
func validateMethod(m *cf.Method, isStatic bool) error {
	name := cf.ToBinaryName(m.Class.Name) + "." + m.Name
	switch {
	case m.Type.Return != "V":
		return fmt.Errorf("%s returns a value, expected a void method", name)
	case m.Flags.Has(cf.AccStatic) && !isStatic:
		return fmt.Errorf("%s is static, expected an instance method", name)
	case !m.Flags.Has(cf.AccStatic) && isStatic:
		return fmt.Errorf("%s is an instance method, expected a static method", name)
	}
	return nil
}
