package interp

import (
	"errors"
	"io"
	"time"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/hprof"
	"jmmcheck/interp/internal/verify"
)

// visitRoots calls mark with each reference that is stored outside the heap.
func (vm *VM) visitRoots(mark func(heap.Ref)) {
	for _, object := range vm.suspendedRoots {
		mark(object)
	}
	vm.visitLastingRoots(mark)
}

// visitLastingRoots visits the roots that no instrumented thread can drop.
func (vm *VM) visitLastingRoots(mark func(heap.Ref)) {
	vm.visitGlobalRoots(mark)
	for _, t := range vm.threads {
		if t.memory == nil {
			t.visitRoots(mark)
		}
	}
}

// visitGlobalRoots visits static fields, mirrors and interned strings, which are all pinned.
func (vm *VM) visitGlobalRoots(mark func(heap.Ref)) {
	mark(vm.firstOutOfMemory)
	for _, object := range vm.pinned {
		mark(object)
	}
}

func (t *Thread) visitRoots(mark func(heap.Ref)) {
	t.visitHandles(mark)
	t.visitFrames(func(_ *frame, object heap.Ref) { mark(object) })
}

// visitHandles visits the thread's references that are not in a frame.
func (t *Thread) visitHandles(mark func(heap.Ref)) {
	mark(t.Object)
	for _, object := range t.handles {
		mark(object)
	}
	for _, lock := range t.heldLocks {
		mark(lock.object)
	}
}

// visitFrames calls visit with each reference in a frame. As in HotSpot's
// interpreter, a local is a root until its slot is reused, even if it is dead.
func (t *Thread) visitFrames(visit func(f *frame, object heap.Ref)) {
	isCalling := false
	for f := t.top; f != &t.bottom; f = f.caller {
		visit(f, f.freezeTarget)
		f.visitReferenceSlots(isCalling, func(index int, isPrecise bool) {
			if v := t.stack[index]; v.SymbolID == 0 && (isPrecise || t.memory != nil || t.vm.heap.IsObject(v.Bits)) {
				visit(f, v.Bits)
			}
		})
		isCalling = !f.calledFromGo
	}
}

// visitReferenceSlots calls visit with the Thread.stack index of each slot that holds a
// reference. isPrecise is false for a slot in a subroutine that only may hold one. If
// isCalling, the arguments belong to the callee and are skipped.
func (f *frame) visitReferenceSlots(isCalling bool, visit func(index int, isPrecise bool)) {
	m := f.method
	if f.kind == native {
		for i, kind := range m.Params {
			if kind == Ref {
				visit(f.base+i, true)
			}
		}
		return
	}
	for slot, kind := range f.listSlotKinds(isCalling) {
		if kind == verify.Reference || kind == verify.Ambiguous {
			visit(f.getStackIndex(f.pc, slot), kind == verify.Reference)
		}
	}
}

// listSlotKinds returns the kinds of the frame's slots, without the callee's arguments if isCalling.
func (f *frame) listSlotKinds(isCalling bool) []verify.Kind {
	kinds := f.method.flow.Kinds(f.pc)
	if isCalling {
		return kinds[:len(kinds)-f.method.body.GetOp(f.pc).PoppedSlots]
	}
	return kinds
}

// getStackIndex returns the Thread.stack index of slot before the instruction at pc.
// Slots are numbered through the locals and then the operand stack.
func (f *frame) getStackIndex(pc, slot int) int {
	switch {
	case f.kind == compiled:
		return f.base + f.method.compiled.GetSlotRegister(pc, slot).Index()
	case slot < f.method.localCount:
		return f.base + slot
	}
	return f.base + slot + 1
}

// ProcessReferences enqueues the references that the collector cleared, and runs pending
// finalizers. Both acquire locks, so t must be a dedicated concrete thread. As in Java,
// exceptions from those methods are ignored.
func (t *Thread) ProcessReferences() error {
	t.vm.referenceHandlerCount++
	defer func() { t.vm.referenceHandlerCount-- }()
	for t.vm.heap.CountPendingReferences() > 0 {
		err := t.WithHandleScope(func() error {
			if reference := t.vm.heap.TakeCleared(); reference != 0 {
				return t.callVoidMethod(reference, "java/lang/ref/Reference", "enqueueFromPending")
			}
			return t.callVoidMethod(t.vm.heap.TakeFinalizable(), cf.ObjectClass, "finalize")
		})
		if _, isException := errors.AsType[*JavaException](err); err != nil && !isException {
			return err
		}
	}
	return nil
}

// callVoidMethod makes a virtual call of class.name()V on object.
func (t *Thread) callVoidMethod(object uint64, class, name string) error {
	receiver := t.addLocalHandle(Value{Bits: object})
	m := t.vm.classesByName[class].FindDeclaredMethod(name, "()V") // class is a superclass of object's class, so it is loaded
	if m == nil {
		return newLinkError("NoSuchMethodError", "%s.%s()V", cf.ToBinaryName(class), name)
	}
	_, err := t.CallVirtual(m, receiver)
	return err
}

// maxIdleSlices is the timeout, in time slices, for one finalizer or reference. A finalizer
// may not terminate, or may need a lock that the waiting thread holds.
const maxIdleSlices = 64

// WaitForReferenceProcessing yields to other concrete threads for as long as
// ProcessReferences makes progress, and reports whether it made any.
func (t *Thread) WaitForReferenceProcessing() (madeProgress bool, err error) {
	countPending := func() int { return t.vm.heap.CountPendingReferences() + t.vm.referenceHandlerCount }
	for pending, idleSlices := countPending(), 0; pending > 0 && idleSlices < maxIdleSlices; idleSlices++ {
		if err := t.yieldToOtherThreads(); err != nil {
			return madeProgress, err
		}
		if remaining := countPending(); remaining < pending {
			pending, idleSlices, madeProgress = remaining, 0, true
		}
	}
	return madeProgress, nil
}

// DumpHeap writes the heap and the concrete threads' stacks to out in HPROF format. Those
// threads must be stopped, or be in a hook or a native method.
func (vm *VM) DumpHeap(out io.Writer) error {
	// HPROF readers expect these classes. Load errors are ignored: the dump is still useful.
	for _, name := range []string{
		"Class", "ClassLoader", "String", "System", "Thread",
		"ref/SoftReference", "ref/WeakReference", "ref/FinalReference", "ref/PhantomReference",
	} {
		_, _ = vm.LoadClass("java/lang/" + name)
	}
	dump := hprof.Dump{Heap: vm.heap, Time: time.Now(), Classes: make([]*hprof.Class, len(vm.classes))}
	for id, c := range vm.classes {
		if c != nil && (c.File != nil || c.Element != nil) { // skips the synthetic classes that hold static fields
			dump.Classes[id] = c.toHPROFClass()
		}
	}
	addGlobalRoot := func(object heap.Ref) { dump.Globals = append(dump.Globals, object) }
	vm.visitGlobalRoots(addGlobalRoot)
	for _, t := range vm.threads {
		if t.allocator != nil {
			t.visitHandles(addGlobalRoot)
			dump.Threads = append(dump.Threads, t.toHPROFThread())
		}
	}
	return dump.Write(out)
}

func (c *Class) toHPROFClass() *hprof.Class {
	record := &hprof.Class{Name: c.Name, Mirror: c.mirror, Statics: c.staticBase, Size: heap.AlignSize(c.size)}
	if c.Super != nil {
		record.Super = c.Super.id
	}
	for _, f := range c.Fields {
		record.Fields = append(record.Fields, hprof.Field{Name: f.Name, Kind: f.Type.Kind(), Offset: f.Offset, Static: f.IsStatic()})
	}
	return record
}

func (t *Thread) toHPROFThread() hprof.Thread {
	record := hprof.Thread{Object: t.Object}
	for f := t.top; f != &t.bottom; f = f.caller {
		m := f.method
		frame := hprof.Frame{Class: m.Class.id, Method: m.Name, Descriptor: m.Descriptor, File: m.Class.File.SourceFile, Line: hprof.NativeLine}
		if f.kind != native {
			frame.Line = m.Code.FindLineNumber(f.pc)
		}
		record.Frames = append(record.Frames, frame)
	}
	t.visitFrames(func(f *frame, object heap.Ref) {
		roots := &record.Frames[t.top.depth-f.depth].Roots
		*roots = append(*roots, object)
	})
	return record
}
