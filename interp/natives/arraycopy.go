package natives

import (
	"jmmcheck/interp"
	"jmmcheck/interp/heap"
)

const arrayStoreException = "java/lang/ArrayStoreException"

func copyArray(t *interp.Thread, args []value) (value, error) {
	c := newNativeCall(t)
	source, sourceIndex, target, targetIndex := args[0], args[1], args[2], args[3]
	if getLibrary(t).process != nil {
		if element := getFastCopyElementType(c.vm, args); element != nil {
			c.copyElements(source, sourceIndex, target, targetIndex, int(args[4].Bits), element.Kind, false)
			return value{}, nil
		}
	}
	sourceClass, targetClass := c.getClass(source), c.getClass(target)
	switch {
	case sourceClass.Element == nil:
		c.throwNew(arrayStoreException, "arraycopy: source type %s is not an array", sourceClass)
	case targetClass.Element == nil:
		c.throwNew(arrayStoreException, "arraycopy: destination type %s is not an array", targetClass)
	case sourceClass.Element.Kind != targetClass.Element.Kind:
		c.throwNew(arrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", formatElementType(sourceClass), formatElementType(targetClass))
	default:
		count := c.concretizeInt(args[4])
		c.checkRange("source", sourceClass, source, sourceIndex, count)
		c.checkRange("destination", targetClass, target, targetIndex, count)
		c.copyElements(source, sourceIndex, target, targetIndex, count, sourceClass.Element.Kind, !sourceClass.IsSubtypeOf(targetClass))
	}
	return value{}, c.err
}

// getFastCopyElementType returns the element type if the arraycopy arguments args of a
// concrete thread denote in-bounds ranges of two arrays of the same class, and nil
// otherwise. This fast path serves the many short copies of collections and string builders.
func getFastCopyElementType(vm *interp.VM, args []value) *interp.Class {
	source, sourceIndex, target, targetIndex, count := args[0].Bits, args[1].Bits, args[2].Bits, args[3].Bits, args[4].Bits
	h := vm.Heap()
	if source == 0 || target == 0 || h.Class(source) != h.Class(target) {
		return nil
	}
	element := vm.FindClassByID(h.Class(source)).Element
	if element == nil || sourceIndex+count > uint64(h.Length(source)) || targetIndex+count > uint64(h.Length(target)) {
		return nil
	}
	return element
}

func formatElementType(array *interp.Class) string {
	if array.Element.Kind == interp.Ref {
		return "object array"
	}
	return array.Element.Name
}

func (c *nativeCall) checkRange(arrayRole string, class *interp.Class, array, start value, count int) {
	const outOfBounds = "java/lang/ArrayIndexOutOfBoundsException"
	switch startIndex, length := c.concretizeInt(start), c.getArrayLength(array); {
	case startIndex < 0:
		c.throwNew(outOfBounds, "arraycopy: %s index %d out of bounds for %s[%d]", arrayRole, startIndex, formatElementType(class), length)
	case count < 0:
		c.throwNew(outOfBounds, "arraycopy: length %d is negative", count)
	case startIndex+count > length:
		c.throwNew(outOfBounds, "arraycopy: last %s index %d out of bounds for %s[%d]", arrayRole, startIndex+count, formatElementType(class), length)
	}
}

// maxCheckedCopyLength is the maximum element count of one copy in an instrumented thread.
const maxCheckedCopyLength = 1 << 18

// copyElements copies count elements. Both ranges must be in bounds. In a test,
// including its set-up, each element is loaded and stored through the VM.
func (c *nativeCall) copyElements(source, sourceIndex, target, targetIndex value, count int, kind interp.Kind, checkTypes bool) {
	switch {
	case c.err != nil || count == 0:
		return
	case getLibrary(c.t).process != nil && !checkTypes:
		size := uint64(kind.Size())
		getBytes := func(array, index value) []byte {
			return c.vm.Heap().GetBytes(array.Bits+heap.ElementsOffset+index.Bits*size, uint64(count)*size)
		}
		copy(getBytes(target, targetIndex), getBytes(source, sourceIndex))
		return
	case c.t.IsInstrumented() && count > maxCheckedCopyLength:
		c.setError(newBoundExceededError("a thread copied %d elements at once, which exceeds the bound of %d", count, maxCheckedCopyLength))
		return
	}
	locateAt := func(array, start value) func(int) interp.Location {
		first := c.locateElement(array, start, kind)
		return func(i int) (location interp.Location) {
			if c.err == nil {
				location, c.err = c.t.LocateLaterElement(first, i)
			}
			return location
		}
	}
	if !checkTypes {
		c.copyCells(count, locateAt(source, sourceIndex), locateAt(target, targetIndex))
		return
	}
	elementType := c.getClass(target).Element
	if !c.copyAssignable(count, locateAt(source, sourceIndex), locateAt(target, targetIndex), elementType) {
		c.throwNew(arrayStoreException, "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s",
			c.getClass(source).Element, elementType)
	}
}

// copyCells copies count cells in an unspecified order. The loads are issued first, so
// the ranges may overlap.
func (c *nativeCall) copyCells(count int, locateSource, locateTarget func(int) interp.Location) {
	c.t.RunUnordered(count, func(getIndex func(int) int) {
		var values []value
		for i := 0; i < count && c.err == nil; i++ {
			values = append(values, c.loadPlain(locateSource(getIndex(i))))
		}
		for i, v := range values {
			c.storePlain(locateTarget(getIndex(i)), v)
		}
	})
}

// copyAssignable copies references between two distinct arrays, up to the first that is not
// assignable to elementType. It reports whether there is no such reference.
func (c *nativeCall) copyAssignable(count int, locateSource, locateTarget func(int) interp.Location, elementType *interp.Class) bool {
	isAssignable := true
	c.t.RunUnordered(0, func(func(int) int) {
		for i := 0; i < count && c.err == nil; i++ {
			element := c.loadPlain(locateSource(i))
			if isAssignable = c.t.Branch(element) == 0 || c.getClass(element).IsSubtypeOf(elementType); !isAssignable {
				return
			}
			c.storePlain(locateTarget(i), element)
		}
	})
	return isAssignable
}
