package interp

import (
	"iter"
	"slices"
	"strings"

	"jmmcheck/interp/environment"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/verify"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// threadEnvironment connects a thread to the VM's environment.Tracker.
type threadEnvironment struct {
	// environment is nil until the tracker is active. It then is an instrumented thread's
	// memory interface, and decorates baseMemory.
	environment *environment.Thread
	baseMemory  program.MemoryInterface
	stateTracking
	// counterMemory is baseMemory, or nil if that does not implement it.
	counterMemory program.CounterMemory
}

// EnvironmentTracker returns the record of how the threads used Options.Assignment.
func (vm *VM) EnvironmentTracker() *environment.Tracker { return vm.environmentTracker }

func (t *Thread) attachMemory(id program.ThreadID, memory program.MemoryInterface) {
	t.memory, t.threadEnvironment = memory, threadEnvironment{baseMemory: memory}
	if tracker, ok := memory.(program.StateTracker); ok && tracker.TrackState(t.describeState) {
		t.stateTracker = tracker
	}
	t.counterMemory, _ = memory.(program.CounterMemory)
	if tracker := t.vm.environmentTracker; tracker.IsActive() {
		t.environment = tracker.NewThread(id, memory, t.getEnvironmentSite)
		t.memory = t.environment
	}
}

// GetUntrackedValue returns the value of v as a constant, for a use that cannot affect an outcome.
func (vm *VM) GetUntrackedValue(v environment.Variable) Value {
	return Value{Bits: vm.options.Assignment.GetValue(v)}
}

// GetEnvironment returns the source of t's values from the environment. The first call in a
// VM activates the tracker, so on an instrumented thread it returns program.ErrRestart.
func (t *Thread) GetEnvironment() (*environment.Thread, error) {
	if vm := t.vm; !vm.environmentTracker.IsActive() {
		vm.environmentTracker.Activate()
		vm.hoistCount++
		main := vm.mainThread
		main.environment = vm.environmentTracker.NewSetUpThread(NewFinalStateMemory(nil), main.getEnvironmentSite)
		main.slowPathOnly = true // the fast path does not propagate symbols
	}
	if t.environment == nil {
		return nil, program.ErrRestart
	}
	return t.environment, nil
}

func (t *Thread) getEnvironmentSite() environment.Site {
	return environment.Site{SourceID: t.GetSourceID(), IsApplication: t.IsCalledByApplication()}
}

// ListCallers yields the method of each frame that runs bytecode, innermost first. It omits
// the frames by which reflection and method handles forward a call.
func (t *Thread) ListCallers() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for f := t.top; f != &t.bottom; f = f.caller {
			if f.kind != native && !f.method.forwardsCall() && !yield(f.method) {
				return
			}
		}
	}
}

func (m *Method) forwardsCall() bool {
	switch name, _, _ := strings.Cut(m.Class.Name, "$$"); name {
	case "java/lang/reflect/Method":
		return m.Name == "invoke"
	case "jdk/internal/reflect/Invoker", "java/lang/invoke/MethodHandle", "java/lang/invoke/MethodHandleFactory":
		return true
	}
	return false
}

// IsCalledByApplication reports whether the innermost frame that runs bytecode is the application's.
func (t *Thread) IsCalledByApplication() bool {
	for caller := range t.ListCallers() {
		return caller.Class.IsApplicationCode()
	}
	return false
}

// IsApplicationCode reports whether c is an application class, or was generated for one of its call sites.
func (c *Class) IsApplicationCode() bool {
	if !c.Hidden {
		return c.IsApplicationClass
	}
	host := c.vm.classesByName[c.Name[:max(0, strings.LastIndex(c.Name, "$$"))]]
	return host != nil && host.IsApplicationClass
}

// readInitialValue loads location without a memory interface.
func (t *Thread) readInitialValue(location Location) Value {
	bits := t.vm.readMemory(location.addr, location.Kind.Size())
	if t.environment != nil {
		return t.environment.LoadInitialValue(location.Cell(), bits)
	}
	return Value{Bits: bits}
}

// recordStrongReference notifies the environment that an instrumented thread stores v to location.
func (t *Thread) recordStrongReference(location Location, v Value) {
	if t.environment != nil && location.Kind == Ref && v.SymbolID == 0 {
		t.environment.RecordStrongReference(location.object.addr, models.Addr(location.addr), v.Bits)
	}
}

// listLiveReferences returns the objects that a frame of t is known to use again. Compiled
// code keeps no other local reachable.
func (t *Thread) listLiveReferences() (objects []heap.Ref) {
	isCalling := false
	for f := t.top; f != &t.bottom; isCalling, f = !f.calledFromGo, f.caller {
		if f.kind == native {
			continue
		}
		for slot, kind := range f.listSlotKinds(isCalling) {
			if kind != verify.Reference || slot < f.method.localCount && !f.method.flow.IsLive(f.pc, slot) {
				continue
			}
			if v := t.stack[f.getStackIndex(f.pc, slot)]; v.SymbolID == 0 {
				objects = append(objects, v.Bits)
			}
		}
	}
	return objects
}

// IsLiveOnStack reports whether a frame of t is known to use object again.
func (t *Thread) IsLiveOnStack(object heap.Ref) bool {
	return slices.Contains(t.listLiveReferences(), object)
}

// MayCollectDuringSetUp reports whether t runs set-up, and a collection at this point could
// reclaim one of objects. A handle does not count as a root for the object that it refers to,
// since Reference.get has just returned it.
func (t *Thread) MayCollectDuringSetUp(objects ...heap.Ref) bool {
	if t.IsInstrumented() || len(objects) == 0 {
		return false
	}
	roots := t.listLiveReferences()
	t.vm.visitGlobalRoots(func(root heap.Ref) { roots = append(roots, root) })
	t.visitHandles(func(root heap.Ref) {
		if root == t.Object || !slices.Contains(objects, root) {
			roots = append(roots, root)
		}
	})
	isReachable := t.vm.markFromRoots(roots, func(uint64) bool { return false })
	return slices.ContainsFunc(objects, func(object heap.Ref) bool { return !isReachable(object) })
}

// requireFinalizableReachable makes a test's search incomplete if the finalizer of a new object may run.
func (t *Thread) requireFinalizableReachable(object heap.Ref, c *Class) error {
	if !c.finalizable || !c.IsApplicationClass || !t.vm.options.IsTest {
		return nil
	}
	source, err := t.GetEnvironment()
	if err == nil {
		source.RequireReachable(object, "a garbage collection could run the finalizer of "+prependArticle(c.SourceName())+" while the threads run")
	}
	return err
}

func (vm *VM) markStronglyReachable(isExcluded func(addr uint64) bool) func(heap.Ref) bool {
	var roots []heap.Ref
	vm.visitLastingRoots(func(object heap.Ref) { roots = append(roots, object) })
	return vm.markFromRoots(roots, isExcluded)
}

func (vm *VM) markFromRoots(roots []heap.Ref, isExcluded func(addr uint64) bool) func(heap.Ref) bool {
	extents := vm.heap.ListStronglyReachable(roots, isExcluded)
	return func(object heap.Ref) bool {
		_, found := slices.BinarySearchFunc(extents, object, heap.Extent.CompareAddress)
		return found
	}
}

// FinishSetUp runs the garbage collection, if any, that Options.Assignment puts between
// set-up and the threads, and then the finalizers.
func (vm *VM) FinishSetUp() error {
	switch vm.options.Assignment.GetCollectionMode() {
	case environment.NoCollection:
		return nil
	case environment.ClearWeakReferences:
		vm.heap.Collect()
	case environment.ClearSoftReferences:
		vm.heap.CollectClearingSoftReferences()
	}
	return vm.mainThread.ProcessReferences()
}
