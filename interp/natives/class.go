package natives

import (
	"errors"
	"slices"
	"strings"

	"jmmcheck/interp"
	"jmmcheck/interp/bootclasses"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/heap"
)

const (
	classClass              = "java/lang/Class"
	classType  cf.FieldType = "Ljava/lang/Class;"
	stringType cf.FieldType = "Ljava/lang/String;"
	objectType cf.FieldType = "Ljava/lang/Object;"
)

// newClassQuery returns a native that applies query to the class whose mirror is argument 0.
func newClassQuery(query func(c *nativeCall, class *interp.Class) value) interp.Native {
	return wrapNative(func(c *nativeCall) value { return query(c, c.getMirroredClass(c.args[0])) })
}

// newClassFileQuery is newClassQuery for a query on the class file. For an array or
// primitive type, query receives an empty class file.
func newClassFileQuery(query func(c *nativeCall, file *cf.Class) value) interp.Native {
	return newClassQuery(func(c *nativeCall, class *interp.Class) value {
		if class.File == nil {
			return query(c, &cf.Class{})
		}
		return query(c, class.File)
	})
}

func newClassPredicate(predicate func(class *interp.Class) bool) interp.Native {
	return newClassQuery(func(_ *nativeCall, class *interp.Class) value { return newBoolean(predicate(class)) })
}

// getAssertionStatus enables assertions in a test's classes, as java -ea does. A whole
// program runs without them, as under java.
func getAssertionStatus(c *nativeCall, class *interp.Class) value {
	return newBoolean(class.IsApplicationClass && getLibrary(c.t).process == nil)
}

func listClassNatives() nativeTable {
	getAccessFlags := newClassQuery(func(_ *nativeCall, class *interp.Class) value { return newInt(int(class.Flags)) })
	getFileVersion := newClassFileQuery(func(_ *nativeCall, file *cf.Class) value { return newInt(int(file.Minor)<<16 | int(file.Major)) })
	return nativeTable{
		classClass: {
			"isInterface": newClassPredicate((*interp.Class).IsInterface),
			"isArray":     newClassPredicate(func(class *interp.Class) bool { return class.Element != nil }),
			"isPrimitive": newClassPredicate(func(class *interp.Class) bool { return class.Kind != interp.Ref }),
			"isHidden":    newClassPredicate(func(class *interp.Class) bool { return class.Hidden }),
			"isInstance": newClassQuery(func(c *nativeCall, class *interp.Class) value {
				return newBoolean(c.t.Branch(c.args[1]) != 0 && c.getClass(c.args[1]).IsSubtypeOf(class))
			}),
			"isAssignableFrom": newClassQuery(func(c *nativeCall, class *interp.Class) value {
				return newBoolean(c.getMirroredClass(c.args[1]).IsSubtypeOf(class))
			}),
			// The JDK caches these names in the mirror, which would be a data race between threads.
			"getName":          newClassQuery(getClassName),
			"initClassName":    newClassQuery(getClassName),
			"getPackageName":   newClassQuery(getPackageName),
			"getModifiers":     newClassQuery(func(_ *nativeCall, class *interp.Class) value { return getModifiers(class) }),
			"getComponentType": newClassQuery(func(c *nativeCall, class *interp.Class) value { return c.getMirror(class.Element) }),
			"getSuperclass": newClassQuery(func(c *nativeCall, class *interp.Class) value {
				if class.IsInterface() {
					return value{}
				}
				return c.getMirror(class.Super)
			}),
			"getInterfaces0": newClassQuery(func(c *nativeCall, class *interp.Class) value {
				return newArrayFrom(c, classType, class.Interfaces, c.getMirror)
			}),

			"isRecord0":            newClassFileQuery(func(_ *nativeCall, file *cf.Class) value { return newBoolean(file.IsRecord) }),
			"getClassFileVersion0": getFileVersion,
			"getSimpleBinaryName0": newClassFileQuery(func(c *nativeCall, file *cf.Class) value { return c.internOrNull(findInnerClassEntry(file).SimpleName) }),
			"getDeclaringClass0":   newClassFileQuery(getDeclaringClass),
			"getEnclosingMethod0":  newClassFileQuery(getEnclosingMethod),
			"getDeclaredClasses0":  newClassFileQuery(getDeclaredClasses),
			"getNestHost0":         newClassFileQuery(getNestHost),
			"getNestMembers0": newClassFileQuery(func(c *nativeCall, file *cf.Class) value {
				if host := c.getMirroredClass(getNestHost(c, file)); host.File != nil {
					return newArrayFrom(c, classType, append([]string{host.Name}, host.File.NestMembers...), c.getMirrorByName)
				}
				return newArrayFrom(c, classType, c.args[:1], returnUnchanged)
			}),
			"getPermittedSubclasses0": newClassFileQuery(func(c *nativeCall, file *cf.Class) value {
				if file.PermittedSubclasses == nil {
					return value{}
				}
				return newArrayFrom(c, classType, file.PermittedSubclasses, c.getMirrorByName)
			}),
			"getClassAccessFlagsRaw0": getAccessFlags,
			"desiredAssertionStatus":  newClassQuery(getAssertionStatus),
			"getProtectionDomain0":    returnZero,
			"getPrimitiveClass":       wrapNative(getPrimitiveClass),
			"forName0":                wrapNative(loadClassForName),
		},
		"jdk/internal/reflect/Reflection": {
			"getClassAccessFlags": getAccessFlags,
			"getCallerClass":      wrapNative(getCallerClass),
			"areNestMates": wrapNative(func(c *nativeCall) value {
				host := func(mirror value) value {
					return c.invokeMethod(c.loadClass(classClass), "getNestHost", "()"+string(classType), mirror)
				}
				return newBoolean(host(c.args[0]) == host(c.args[1]))
			}),
		},
		machineClass: {
			"isLibraryClass": newClassPredicate(isLibraryClass),
			"getCallerClass": wrapNative(getCallerClass),
			"defineClass":    wrapNative(defineClass),
			"findClass":      wrapNative(func(c *nativeCall) value { return c.getMirror(c.findClass(c.readString(c.args[0]))) }),
		},
	}
}

// InitializeMirror implements interp.Library. It initialises the fields that HotSpot
// does, if this JDK's java.lang.Class declares them.
func (*Library) InitializeMirror(t *interp.Thread, class *interp.Class, mirror heap.Ref) error {
	c := newNativeCall(t)
	mirrorClass := c.loadClass(classClass)
	setFieldIfDeclared := func(name string, computeValue func() value) {
		if mirrorClass.FindField(name) != nil {
			c.storePlain(c.locateNamedField(value{Bits: mirror}, mirrorClass, name), computeValue())
		}
	}
	setFieldIfDeclared("componentType", func() value { return c.getMirror(class.Element) })
	setFieldIfDeclared("modifiers", func() value { return getModifiers(class) })
	setFieldIfDeclared("classFileAccessFlags", func() value {
		if class.Element != nil {
			return value{}
		}
		return newInt(int(class.Flags))
	})
	setFieldIfDeclared("primitive", func() value { return newBoolean(class.Kind != interp.Ref) })
	return c.err
}

func getClassName(c *nativeCall, class *interp.Class) value { return c.internOrNull(class.String()) }

func getPackageName(c *nativeCall, class *interp.Class) value {
	class = getBaseElementType(class)
	name := "java.lang"
	if class.Kind == interp.Ref {
		name = cf.ToBinaryName(class.Name[:max(strings.LastIndexByte(class.Name, '/'), 0)])
	}
	return c.runStep(func() (value, error) { return c.t.InternChars(cf.ToUTF16(name)) })
}

// getBaseElementType strips every array dimension from class.
func getBaseElementType(class *interp.Class) *interp.Class {
	for class.Element != nil {
		class = class.Element
	}
	return class
}

func isLibraryClass(class *interp.Class) bool {
	class = getBaseElementType(class)
	return !class.IsApplicationClass && (!class.Hidden || bootclasses.IsJDKClass(class.Name))
}

// findInnerClassEntry returns the InnerClasses entry that describes file itself, or
// the zero value if file is not a nested class.
func findInnerClassEntry(file *cf.Class) cf.InnerClass {
	if i := slices.IndexFunc(file.InnerClasses, func(inner cf.InnerClass) bool { return inner.Name == file.Name }); i >= 0 {
		return file.InnerClasses[i]
	}
	return cf.InnerClass{}
}

func getModifiers(class *interp.Class) value {
	flags := class.Flags
	if class.File != nil && findInnerClassEntry(class.File).Name != "" {
		flags = findInnerClassEntry(class.File).Flags
	}
	return newInt(int(flags &^ cf.AccSuper))
}

func getDeclaringClass(c *nativeCall, file *cf.Class) value {
	if outer := findInnerClassEntry(file).Outer; outer != "" {
		return c.getMirrorByName(outer)
	}
	return value{}
}

func getEnclosingMethod(c *nativeCall, file *cf.Class) value {
	m := file.EnclosingMethod
	if m.Class == "" {
		return value{}
	}
	return newArrayFrom(c, objectType, []value{c.getMirrorByName(m.Class), c.internOrNull(m.Name), c.internOrNull(m.Descriptor)}, returnUnchanged)
}

func returnUnchanged(v value) value { return v }

func getDeclaredClasses(c *nativeCall, file *cf.Class) value {
	members := slices.DeleteFunc(slices.Clone(file.InnerClasses), func(inner cf.InnerClass) bool { return inner.Outer != file.Name })
	return newArrayFrom(c, classType, members, func(inner cf.InnerClass) value { return c.getMirrorByName(inner.Name) })
}

func getNestHost(c *nativeCall, file *cf.Class) value {
	if file.NestHost == "" {
		return c.args[0]
	}
	return c.getMirrorByName(file.NestHost)
}

func getPrimitiveClass(c *nativeCall) value {
	name := c.readString(c.args[0])
	for kind := range interp.Void + 1 {
		if kind.String() == name {
			return c.getMirror(c.vm.GetPrimitiveClass(kind))
		}
	}
	return value{}
}

// findClass returns the class with the binary name name, or nil if there is none.
func (c *nativeCall) findClass(name string) *interp.Class {
	if c.err != nil || strings.Contains(name, "/") {
		return nil
	}
	name = strings.ReplaceAll(name, ".", "/")
	class, err := c.vm.LoadClass(name)
	// The error for a missing supertype has that type's name, and propagates.
	if linkErr, ok := errors.AsType[*interp.LinkError](err); !ok || linkErr.Class != "java/lang/NoClassDefFoundError" || !isSameClassOrElement(name, linkErr.Message) {
		c.err = err
	}
	return class
}

func isSameClassOrElement(name, other string) bool {
	return name == other || strings.HasSuffix(name, "[L"+other+";")
}

func loadClassForName(c *nativeCall) value {
	name := c.readString(c.args[0])
	class := c.findClass(name)
	if class == nil {
		return c.throwNew("java/lang/ClassNotFoundException", "%s", name)
	}
	if c.concretizeInt(c.args[1]) != 0 {
		c.initializeClass(class)
	}
	return c.getMirror(class)
}

// getFrameClass returns the declaring class of the Java frame at depth, where 0 is the
// innermost frame. It returns Object if the stack has no such frame.
func (c *nativeCall) getFrameClass(depth int) *interp.Class {
	if stack := c.t.StackTrace(depth + 1); len(stack) > depth {
		return c.vm.DecodeSourceID(stack[depth]).Method.Class
	}
	return c.loadClass(cf.ObjectClass)
}

func getCallerClass(c *nativeCall) value { return c.getMirror(c.getFrameClass(1)) }
