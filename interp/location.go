package interp

import (
	"fmt"

	"jmmcheck/interp/arith"
	"jmmcheck/interp/heap"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Location is a field or an array element that has passed its null and bounds checks.
// It has only four fields, so that Go keeps it in registers.
type Location struct {
	Kind Kind

	target accessTarget
	object resolvedRef
	addr   uint64
}

// Cell returns the memory cell of the location.
func (l Location) Cell() program.Cell {
	return program.Cell{Addr: models.Addr(l.addr), Size: l.Kind.Size()}
}

// Deref returns the address in a reference, or throws NullPointerException.
func (t *Thread) Deref(object Value) (heap.Ref, error) {
	if addr := t.Branch(object); addr != 0 {
		return addr, nil
	}
	return 0, t.Throw("java/lang/NullPointerException", "")
}

// resolvedRef is a null-checked concrete address, with the symbol on which accesses
// through it have an address dependency.
type resolvedRef struct {
	addr       heap.Ref
	dependency program.SymbolID
}

func (t *Thread) resolveReference(object Value) (resolvedRef, error) {
	addr, err := t.Deref(object)
	return resolvedRef{addr, object.SymbolID}, err
}

// locateHeaderWord returns the header word at offset. The monitor has eight bytes, and the others four.
func (ref resolvedRef) locateHeaderWord(offset uint64, target accessTarget) Location {
	kind := Int
	if target == lockTarget {
		kind = Long
	}
	return Location{Kind: kind, target: target, object: ref, addr: ref.addr + offset}
}

func (ref resolvedRef) locateField(f *Field) Location {
	return Location{Kind: f.Kind, target: encodeFieldTarget(f), object: ref, addr: ref.addr + f.Offset}
}

// LocateField returns the instance field f of object, whose class must have that field.
func (t *Thread) LocateField(object Value, f *Field) (Location, error) {
	ref, err := t.resolveReference(object)
	return ref.locateField(f), err
}

// LocateStaticField returns the static field f. It does not initialise the class.
func (t *Thread) LocateStaticField(f *Field) Location {
	return resolvedRef{addr: f.Class.staticBase}.locateField(f)
}

// GetObjectClass reads the class word of object, and branches on it.
func (t *Thread) GetObjectClass(object Value) (*Class, error) {
	ref, err := t.resolveReference(object)
	if err != nil {
		return nil, err
	}
	return t.getResolvedClass(ref)
}

func (t *Thread) getResolvedClass(ref resolvedRef) (*Class, error) {
	return t.decodeClassWord(t.Branch(t.readHeaderWord(ref.locateHeaderWord(heap.ClassOffset, classTarget))))
}

// readHeaderWord returns an object's class word or length. A JIT may know both statically
// unless the reference came from a load, so only then does it emit a load, which adds ordering.
func (t *Thread) readHeaderWord(word Location) Value {
	if word.object.dependency == 0 {
		return t.peekHeaderWord(word)
	}
	return t.Load(word, Order{})
}

// peekHeaderWord is readHeaderWord for a word that real machine code would not load. It emits
// a load only if another instrumented thread allocated the object.
func (t *Thread) peekHeaderWord(word Location) Value {
	if _, isThreadAllocated := program.FindArenaOwner(models.Addr(word.addr)); !isThreadAllocated {
		return Value{Bits: t.vm.readMemory(word.addr, word.Kind.Size())}
	}
	if bits, isCached := t.headerWords[word.addr]; isCached {
		return Value{Bits: bits}
	}
	return t.Load(word, Order{})
}

func (t *Thread) decodeClassWord(id uint64) (*Class, error) {
	class := t.vm.FindClassByID(heap.ClassID(id))
	if class == nil {
		return nil, &program.FaultError{Outcome: "read an object that has no header yet"}
	}
	return class, nil
}

// GetArrayLength returns the length of array.
func (t *Thread) GetArrayLength(array Value) (Value, error) {
	ref, err := t.resolveReference(array)
	if err != nil {
		return Value{}, err
	}
	return t.getResolvedLength(ref), nil
}

func (t *Thread) getResolvedLength(ref resolvedRef) Value {
	return t.readHeaderWord(ref.locateHeaderWord(heap.LengthOffset, lengthTarget))
}

// LocateElement returns array[index], after the null check and the bounds check.
// kind is the element kind.
func (t *Thread) LocateElement(array, index Value, kind Kind) (Location, error) {
	ref, err := t.resolveReference(array)
	if err != nil {
		return Location{}, err
	}
	length := t.getResolvedLength(ref)
	if !t.BranchOnCondition(arith.IsInBounds, index, length) {
		return Location{}, t.Throw("java/lang/ArrayIndexOutOfBoundsException",
			fmt.Sprintf("Index %d out of bounds for length %d", int32(t.Branch(index)), t.Branch(length)))
	}
	ref.dependency = t.Compute(arith.SelectFirst, array, index).SymbolID
	location := ref.locateElement(t.Branch(index), kind)
	return location, t.checkCellWidth(location)
}

// LocateLaterElement returns the element that is distance elements after first. The caller must have checked its bounds.
func (t *Thread) LocateLaterElement(first Location, distance int) (Location, error) {
	location := first.object.locateAddress(first.addr+uint64(distance)*uint64(first.Kind.Size()), first.Kind)
	return location, t.checkCellWidth(location)
}

func (ref resolvedRef) locateElement(index uint64, kind Kind) Location {
	addr := ref.addr + heap.ElementsOffset + index*uint64(kind.Size())
	return Location{Kind: kind, target: encodeElementTarget(kind, index), object: ref, addr: addr}
}

// LocateOffset returns the location at offset bytes in an object or a Class.StaticBase, as
// Unsafe addresses it. It must be a field or an element of kind's size. A concrete
// thread may also access any bytes of a primitive array.
func (t *Thread) LocateOffset(object, offset Value, kind Kind) (Location, error) {
	location, element, err := t.locateBytes(object, offset, kind)
	switch size := kind.Size(); {
	case err != nil || element == Void || t.memory == nil && kind != Ref:
		return location, err
	case element.Size() != size || location.addr%uint64(size) != 0:
		return Location{}, newLayoutMismatchError(kind, location.addr-location.object.addr, "an array of "+element.String())
	}
	return location, t.checkCellWidth(location)
}

// locateBytes is LocateOffset for a field, or for any bytes of an array's elements. element is
// the array's element kind, or Void for a field.
func (t *Thread) locateBytes(object, offset Value, kind Kind) (location Location, element Kind, err error) {
	header := resolvedRef{addr: t.Branch(object), dependency: object.SymbolID}
	if header.addr == 0 {
		return Location{}, Void, &program.UnsupportedError{Reason: "access to memory outside the heap"}
	}
	class, err := t.decodeClassWord(t.Branch(t.peekHeaderWord(header.locateHeaderWord(heap.ClassOffset, classTarget))))
	if err != nil {
		return Location{}, Void, err
	}
	byteOffset, size := t.Branch(offset), uint64(kind.Size())
	body := resolvedRef{addr: header.addr, dependency: t.Compute(arith.SelectFirst, object, offset).SymbolID}
	if class.Element != nil {
		element, elementOffset := class.Element.Kind, byteOffset-heap.ElementsOffset
		byteCount := t.Branch(t.peekHeaderWord(header.locateHeaderWord(heap.LengthOffset, lengthTarget))) * uint64(element.Size())
		if elementOffset < byteCount && elementOffset+size <= byteCount && (element == Ref) == (kind == Ref) {
			return body.locateAddress(body.addr+byteOffset, kind), element, nil
		}
	} else if f := class.FindFieldByOffset(byteOffset); f != nil && f.Kind.Size() == kind.Size() && (f.Kind == Ref) == (kind == Ref) {
		location = body.locateField(f)
		location.Kind = kind
		return location, Void, nil
	}
	return Location{}, Void, newLayoutMismatchError(kind, byteOffset, prependArticle(class.SourceName()))
}

// locateAddress returns the value of type kind at addr, which is among the elements of the array ref.
func (ref resolvedRef) locateAddress(addr uint64, kind Kind) Location {
	location := ref.locateElement((addr-ref.addr-heap.ElementsOffset)/uint64(kind.Size()), kind)
	location.addr = addr
	return location
}

func newLayoutMismatchError(kind Kind, offset uint64, objectDescription string) error {
	return &program.UnsupportedError{Reason: fmt.Sprintf("access to %d bytes at offset %d of %s, which are not one field or element",
		kind.Size(), int64(offset), objectDescription)}
}

// GetIntegerKind returns the kind of the integers that have size bytes.
func GetIntegerKind(size uint8) Kind { return [...]Kind{1: Byte, 2: Char, 4: Int, 8: Long}[size] }

// LocateCells returns, in ascending order, the cells of a value of type kind at offset bytes in
// a primitive array: see package partition. A misaligned value has one cell per element. Bytes that
// have no cell yet become one if mayJoinBytes is set. Any change to the cells restarts the search,
// since earlier runs may have accessed those bytes.
func (t *Thread) LocateCells(array, offset Value, kind Kind, mayJoinBytes bool) ([]Location, error) {
	whole, element, err := t.locateBytes(array, offset, kind)
	if err != nil || element == Void || t.memory == nil {
		return []Location{whole}, err
	}
	size, elementSize, byteCells := kind.Size(), element.Size(), &t.vm.byteCells
	if size < elementSize || whole.addr%uint64(elementSize) != 0 {
		return nil, newLayoutMismatchError(kind, whole.addr-whole.object.addr, "an array of "+element.String())
	}
	changeCount, end := byteCells.ChangeCount(), whole.addr+uint64(size)
	switch {
	case elementSize > 1:
	case whole.addr%uint64(size) != 0:
		for addr := whole.addr; addr < end; addr++ {
			byteCells.Split(addr, 1)
		}
	case mayJoinBytes:
		byteCells.Cover(whole.addr, size)
	default:
		byteCells.Split(whole.addr, size)
	}
	if byteCells.ChangeCount() != changeCount {
		return nil, program.ErrRestart
	}
	var cells []Location
	for addr, cellSize := whole.addr, elementSize; addr < end; addr += uint64(cellSize) {
		if elementSize == 1 {
			cellSize = byteCells.GetCellSize(addr)
		}
		if cellSize == size {
			return []Location{whole}, nil
		}
		cells = append(cells, whole.object.locateAddress(addr, GetIntegerKind(cellSize)))
	}
	return cells, nil
}

// checkCellWidth restarts the search if an access to one element is part of a wider cell.
func (t *Thread) checkCellWidth(location Location) error {
	if t.vm.byteCells.ChangeCount() == 0 || t.memory == nil || !t.vm.byteCells.Split(location.addr, location.Kind.Size()) {
		return nil
	}
	return program.ErrRestart
}
