package natives

import (
	"fmt"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/heap"
)

// nativeCall is the context of one invocation of a multi-step native that is not on a
// hot path. Its error is sticky: once err is set, its methods are no-ops that return
// placeholder values, so callers need no error checks between steps.
type nativeCall struct {
	t    *interp.Thread
	vm   *interp.VM
	args []value
	err  error
}

func newNativeCall(t *interp.Thread) *nativeCall { return &nativeCall{t: t, vm: t.VM()} }

// wrapNative adapts body, which reports errors through its nativeCall, to interp.Native.
func wrapNative(body func(c *nativeCall) value) interp.Native {
	return func(t *interp.Thread, args []value) (value, error) {
		c := nativeCall{t: t, vm: t.VM(), args: args}
		result := body(&c)
		return result, c.err
	}
}

// runStep runs step and records its error, unless an earlier step has failed.
func (c *nativeCall) runStep(step func() (value, error)) (v value) {
	if c.err == nil {
		v, c.err = step()
	}
	return v
}

func (c *nativeCall) runVoidStep(step func() error) value {
	return c.runStep(func() (value, error) { return value{}, step() })
}

func (c *nativeCall) setError(err error) value { return c.runVoidStep(func() error { return err }) }

func (c *nativeCall) throwNew(class, format string, args ...any) value {
	return c.runVoidStep(func() error { return c.t.Throw(class, fmt.Sprintf(format, args...)) })
}

func (c *nativeCall) throwObject(exception value) {
	c.runVoidStep(func() error { return c.t.ThrowObject(exception) })
}

// runClassStep is runStep for a step that returns a class. After a failure it returns
// the class void, so the result is never nil.
func (c *nativeCall) runClassStep(step func() (*interp.Class, error)) (class *interp.Class) {
	if c.err == nil {
		class, c.err = step()
	}
	if c.err != nil {
		return c.vm.GetPrimitiveClass(interp.Void)
	}
	return class
}

func (c *nativeCall) loadClass(name string) *interp.Class {
	return c.runClassStep(func() (*interp.Class, error) { return c.vm.LoadClass(name) })
}

func (c *nativeCall) loadType(t cf.FieldType) *interp.Class {
	return c.runClassStep(func() (*interp.Class, error) { return c.vm.LoadType(t) })
}

func (c *nativeCall) getArrayClass(element *interp.Class) *interp.Class {
	return c.runClassStep(func() (*interp.Class, error) { return c.vm.GetArrayClass(element) })
}

func (c *nativeCall) getClass(object value) *interp.Class {
	return c.runClassStep(func() (*interp.Class, error) { return c.t.GetObjectClass(object) })
}

// getMirroredClass returns the class that the java.lang.Class object mirror represents.
func (c *nativeCall) getMirroredClass(mirror value) *interp.Class {
	return c.runClassStep(func() (*interp.Class, error) {
		ref, err := c.t.Deref(mirror)
		class := c.vm.FindMirroredClass(ref)
		if class == nil && err == nil {
			err = newUnsupportedError("a Class object that the VM did not create")
		}
		return class, err
	})
}

// getMirror returns the java.lang.Class object of class, or null if class is nil.
func (c *nativeCall) getMirror(class *interp.Class) value {
	if class == nil {
		return value{}
	}
	return c.runStep(func() (value, error) { return c.t.GetMirror(class) })
}

func (c *nativeCall) getMirrorByName(name string) value { return c.getMirror(c.loadClass(name)) }

func (c *nativeCall) concretizeInt(v value) int { return int(int32(c.t.Branch(v))) }

func (c *nativeCall) readString(object value) (text string) {
	if c.err == nil {
		text, c.err = c.t.ReadString(object)
	}
	return text
}

func (c *nativeCall) newString(text string) value {
	return c.runStep(func() (value, error) { return c.t.NewString(cf.ToUTF16(text)) })
}

// internOrNull returns text as an interned string, or null if text is empty.
func (c *nativeCall) internOrNull(text string) value {
	if text == "" {
		return value{}
	}
	return c.runStep(func() (value, error) { return c.t.InternChars(cf.ToUTF16(text)) })
}

// invokeMethod calls a static method, private method or constructor that the library
// class declares.
func (c *nativeCall) invokeMethod(class *interp.Class, name, descriptor string, args ...value) value {
	return c.runStep(func() (value, error) {
		m := class.FindDeclaredMethod(name, descriptor)
		if m == nil {
			return value{}, newUnsupportedError("this JDK has no %s.%s%s", class, name, descriptor)
		}
		return c.t.Call(m, args...)
	})
}

func (c *nativeCall) allocateObject(class *interp.Class) value {
	return c.runStep(func() (value, error) { return c.t.NewInstance(class) })
}

func (c *nativeCall) constructObject(name, descriptor string, args ...value) value {
	class := c.loadClass(name)
	object := c.allocateObject(class)
	c.invokeMethod(class, cf.ConstructorName, descriptor, append([]value{object}, args...)...)
	return object
}

func (c *nativeCall) newArray(element *interp.Class, lengths ...value) value {
	for range lengths {
		element = c.getArrayClass(element)
	}
	return c.runStep(func() (value, error) { return c.t.NewArray(element, lengths...) })
}

// newArrayFrom returns a Java array that holds convert(item) for each of items.
func newArrayFrom[T any](c *nativeCall, element cf.FieldType, items []T, convert func(T) value) value {
	class := c.loadType(element)
	array := c.newArray(class, newInt(len(items)))
	for i, item := range items {
		c.storePlain(c.locateElement(array, newInt(i), class.Kind), convert(item))
	}
	return array
}

func (c *nativeCall) getArrayLength(array value) int {
	return c.concretizeInt(c.runStep(func() (value, error) { return c.t.GetArrayLength(array) }))
}

// loadElements loads every element of array.
func (c *nativeCall) loadElements(array value, kind interp.Kind) []value {
	elements := make([]value, c.getArrayLength(array))
	for i := range elements {
		elements[i] = c.loadPlain(c.locateElement(array, newInt(i), kind))
	}
	return elements
}

func (c *nativeCall) locateElement(array, index value, kind interp.Kind) (location interp.Location) {
	if c.err == nil {
		location, c.err = c.t.LocateElement(array, index, kind)
	}
	return location
}

// locateNamedField returns the location of a field of a library class. For a static
// field, object is ignored.
func (c *nativeCall) locateNamedField(object value, class *interp.Class, name string) interp.Location {
	f := class.FindField(name)
	if f == nil {
		c.setError(newUnsupportedError("this JDK has no %s.%s", class, name))
	}
	return c.locateField(object, f)
}

func (c *nativeCall) locateField(object value, f *interp.Field) (location interp.Location) {
	switch {
	case c.err != nil:
	case f.IsStatic():
		location = c.t.LocateStaticField(f)
	default:
		location, c.err = c.t.LocateField(object, f)
	}
	return location
}

func (c *nativeCall) loadPlain(location interp.Location) value {
	return c.loadOrdered(location, interp.Order{})
}

func (c *nativeCall) loadOrdered(location interp.Location, order interp.Order) value {
	if c.err != nil {
		return value{}
	}
	c.t.ConsumeFuel()
	return c.t.Load(location, order)
}

func (c *nativeCall) storePlain(location interp.Location, v value) value {
	if c.err == nil {
		c.t.ConsumeFuel()
		c.t.Store(location, interp.Order{}, v)
	}
	return value{}
}

func (c *nativeCall) initializeClass(class *interp.Class) value {
	return c.runVoidStep(func() error { return c.t.InitializeClass(class) })
}

// getOrCreatePinned returns the object that cache holds under key. On a miss it runs
// create as part of set-up, and pins and caches the result.
func getOrCreatePinned[K comparable](c *nativeCall, cache map[K]heap.Ref, key K, create func(setUpCall *nativeCall) value) value {
	if cache[key] == 0 {
		c.runVoidStep(func() error {
			return c.t.RunInInitialState(func(t *interp.Thread) error {
				setUpCall := newNativeCall(t)
				object := create(setUpCall)
				if setUpCall.err == nil {
					cache[key] = object.Bits
					c.vm.PinObject(object.Bits)
				}
				return setUpCall.err
			})
		})
	}
	return value{Bits: cache[key]}
}
