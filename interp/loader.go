package interp

import (
	"errors"
	"slices"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/bytecode"
	"jmmcheck/interp/internal/verify"
	"jmmcheck/models/program"
)

// maxHierarchyDepth bounds the depth of a class's supertypes.
const maxHierarchyDepth = 1000

// LoadClass loads a class and its supertypes. name is an internal name or an array
// descriptor. The error is usually a *LinkError.
func (vm *VM) LoadClass(name string) (*Class, error) { return vm.loadClass(name, 0) }

func (vm *VM) loadClass(name string, depth int) (*Class, error) {
	c, seen := vm.classesByName[name]
	if c != nil {
		return c, nil
	}
	if seen || depth > maxHierarchyDepth {
		return nil, newLinkError("ClassCircularityError", "%s", name)
	}
	if cf.CountDimensions(name) > 0 {
		array, err := cf.ParseFieldType(name)
		if err != nil {
			return nil, newLinkError(noClassDefFoundError, "%s", name)
		}
		element, err := vm.LoadType(array[1:])
		if err != nil {
			return nil, err
		}
		return vm.GetArrayClass(element)
	}
	file, err := vm.readClassFile(name)
	if err != nil {
		return nil, err
	}
	return vm.defineClass(file, false, depth)
}

func (vm *VM) readClassFile(name string) (*cf.Class, error) {
	file, err := vm.options.Classes.Class(name)
	switch {
	case errors.Is(err, classpath.ErrNotFound):
		return nil, newLinkError(noClassDefFoundError, "%s", name)
	case errors.Is(err, classpath.ErrNoJDK):
		return nil, &program.UnsupportedError{Reason: err.Error()}
	case err != nil:
		return nil, newLinkError("ClassFormatError", "%v", err)
	}
	return file, nil
}

// LoadType loads the type of the descriptor t.
func (vm *VM) LoadType(t cf.FieldType) (*Class, error) {
	if t.IsReference() {
		return vm.LoadClass(t.ClassName())
	}
	return vm.GetPrimitiveClass(bytecode.GetKind(t)), nil
}

// GetPrimitiveClass returns the class of a primitive type, or of void.
func (vm *VM) GetPrimitiveClass(kind Kind) *Class {
	if vm.primitives[kind] == nil {
		c := &Class{vm: vm, Name: kind.String(), Kind: kind, Flags: cf.AccPublic | cf.AccFinal | cf.AccAbstract, state: initialized}
		c.display = []*Class{c}
		vm.primitives[kind] = c
	}
	return vm.primitives[kind]
}

// GetArrayClass returns the array type whose element type is element.
func (vm *VM) GetArrayClass(element *Class) (*Class, error) {
	if element.arrayClass != nil {
		return element.arrayClass, nil
	}
	c := &Class{vm: vm, Element: element, Kind: Ref, state: initialized, Hidden: element.Hidden}
	c.size, c.stride = heap.ElementsOffset, uint64(element.Kind.Size())
	c.Flags = element.Flags&cf.AccPublic | cf.AccFinal | cf.AccAbstract
	if err := vm.loadSupertypes(c, cf.ObjectClass, []string{"java/lang/Cloneable", "java/io/Serializable"}, 0); err != nil {
		return nil, err
	}
	if element.Kind == Ref {
		c.Name = "[" + string(cf.ToFieldType(element.Name))
	} else {
		c.Name, vm.primitiveArrays[element.Kind] = "["+string(element.Kind.Letter()), c
	}
	vm.registerClass(c, heap.Layout{ElemSize: uint32(element.Kind.Size()), ElemRefs: element.Kind == Ref})
	element.arrayClass = c
	if !c.Hidden {
		vm.classesByName[c.Name] = c
	}
	return c, nil
}

// DefineClass loads a class that is not in Options.Classes. The name of a hidden class
// need not be unique. Any other is an application class.
func (vm *VM) DefineClass(file *cf.Class, hidden bool) (*Class, error) {
	if _, seen := vm.classesByName[file.Name]; seen && !hidden {
		return nil, newLinkError("LinkageError", "duplicate class definition for %s", file.Name)
	}
	c, err := vm.defineClass(file, hidden, 0)
	if err == nil && !hidden {
		c.IsApplicationClass = true // so it is verified
	}
	return c, err
}

func (vm *VM) defineClass(file *cf.Class, hidden bool, depth int) (*Class, error) {
	c := &Class{vm: vm, Name: file.Name, File: file, Flags: file.Flags, Kind: Ref, Hidden: hidden}
	if !hidden {
		c.IsApplicationClass = vm.options.IsApplicationClass != nil && vm.options.IsApplicationClass(c.Name)
		vm.classesByName[c.Name] = nil
	}
	err := vm.loadSupertypes(c, file.Super, file.Interfaces, depth+1)
	if err == nil {
		err = vm.layOutFields(c)
	}
	if err != nil {
		if !hidden {
			delete(vm.classesByName, c.Name)
		}
		return nil, err
	}
	if !hidden {
		vm.classesByName[c.Name] = c
	}
	return c, nil
}

func (vm *VM) loadSupertypes(c *Class, superName string, interfaces []string, depth int) error {
	if superName == "" {
		c.display = []*Class{c}
		return nil
	}
	super, err := vm.loadClass(superName, depth)
	if err != nil {
		return err
	}
	if super.Flags.Has(cf.AccInterface | cf.AccFinal) {
		return newLinkError(incompatibleClassChangeError, "class %s cannot inherit from %s, which is final or an interface", c, super)
	}
	c.Super, c.display = super, append(slices.Clip(super.display), c)
	for _, name := range interfaces {
		direct, err := vm.loadClass(name, depth)
		if err != nil {
			return err
		}
		if !direct.IsInterface() {
			return newLinkError(incompatibleClassChangeError, "class %s cannot implement %s, which is not an interface", c, direct)
		}
		c.Interfaces = append(c.Interfaces, direct)
	}
	return nil
}

func (vm *VM) registerClass(c *Class, shape heap.Layout) {
	c.id = vm.heap.RegisterLayout(shape)
	for len(vm.classes) <= int(c.id) {
		vm.classes = append(vm.classes, nil)
	}
	vm.classes[c.id] = c
}

// FindClassByID returns the class whose class word is id, or nil.
func (vm *VM) FindClassByID(id heap.ClassID) *Class {
	if int(id) >= len(vm.classes) {
		return nil
	}
	return vm.classes[id]
}

// linkMethod binds m to its native implementation, or verifies and decodes its bytecode.
func (vm *VM) linkMethod(m *Method) error {
	if m.native = vm.findInterceptingNative(m); m.native != nil {
		m.linked = true
		return nil
	}
	m.pureFunction = vm.options.Library.FindPureFunction(m)
	if m.pureFunction != nil {
		m.native = NewPureNative(m.pureFunction)
	} else {
		m.native = vm.options.Library.FindNative(m)
	}
	if m.native != nil {
		m.linked = true
		return nil
	}
	if m.Flags.Has(cf.AccNative) {
		return &program.UnsupportedError{Reason: "the native method " + m.String() + " is not available"}
	}
	if m.Code == nil {
		return newLinkError(abstractMethodError, "%s", m)
	}
	flow, err := verify.Analyze(m.Method)
	if err == nil && m.Class.IsApplicationClass {
		err = flow.CheckConstraints(verifierClassSource{vm}) // the class library is trusted, as in HotSpot
	}
	if link, ok := errors.AsType[*LinkError](err); ok {
		return link
	}
	if err != nil {
		return newLinkError("VerifyError", "%v", err)
	}
	m.flow, m.body = flow, bytecode.DecodeBody(m.Method)
	m.code = m.body.EncodeWords()
	m.localCount, m.frameSlots = m.Code.MaxLocals, m.Code.MaxLocals+1+m.Code.MaxStack
	m.isSynchronized, m.resultNarrowing = m.Flags.Has(cf.AccSynchronized), newNarrowing(m.Result)
	if m.Class.cache == nil {
		m.Class.cache = newCache(m.Class.File.Pool)
	}
	m.cache, m.linked = m.Class.cache, true
	return nil
}

// verifierClassSource gives the verifier class files without loading them into the VM.
type verifierClassSource struct{ vm *VM }

func (c verifierClassSource) Class(name string) (*cf.Class, error) {
	if loaded := c.vm.classesByName[name]; loaded != nil {
		return loaded.File, nil
	}
	return c.vm.readClassFile(name)
}

// narrowing encodes Kind.NarrowingFunc as data, so that the fast path applies it without a call.
type narrowing struct{ mask, sign uint32 }

func newNarrowing(kind Kind) narrowing {
	switch kind {
	case Boolean:
		return narrowing{mask: 1}
	case Byte:
		return narrowing{mask: 0xFF, sign: 0x80}
	case Char:
		return narrowing{mask: 0xFFFF}
	case Short:
		return narrowing{mask: 0xFFFF, sign: 0x8000}
	}
	return narrowing{mask: 1<<32 - 1}
}

func (n narrowing) narrowValue(v uint64) uint64 { return uint64(uint32(v)&n.mask ^ n.sign - n.sign) }
