package interp

import (
	"cmp"
	"hash/maphash"
	"slices"

	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/verify"
	"jmmcheck/interp/policy"
	"jmmcheck/models/program"
)

// Bounds on a thread's stack. Exceeding either throws StackOverflowError.
const (
	maxFrames = 1 << 15
	maxSlots  = 1 << 22
	// The reserve beyond those bounds, used to construct that error.
	reserveFrameCount = 1 << 8
	reserveSlotCount  = 1 << 17
)

// frameKind is the kind of code that a frame runs.
type frameKind uint8

const (
	interpreted frameKind = iota
	compiled
	native
)

// frame is one activation of a method. Its values are in Thread.stack, starting at base:
//
//	interpreted: the locals, a scratch slot, the operand stack
//	compiled:    the registers, starting with the arguments
//	native:      the arguments
//
// An interpreted callee's locals start at the arguments that its caller pushed.
// The scratch slot receives the cached top of the stack when the stack is empty.
// Frames are linked once and reused, so a pointer to a frame remains valid.
type frame struct {
	method         *Method
	caller, callee *frame
	base           int
	sp             int // interpreted: the first free slot; during a call, the first argument
	pc             int // the offset of the current bytecode, in every tier
	next           int // the index of the instruction after a call; if compiled, after the current one
	depth          int
	kind           frameKind

	// The remaining fields are zero in a frame that the fast path pushed or may pop,
	// unless it holds a monitor.
	slowExit         bool
	calledFromGo     bool
	lockedByFastPath bool // slowExit is set only because of monitor
	activation       uint64
	monitor          Value    // of a synchronized method
	freezeTarget     heap.Ref // the object whose final field this constructor wrote
}

// getStackBase returns the first slot of an interpreted frame's operand stack.
func (f *frame) getStackBase() int { return f.base + f.method.localCount + 1 }

// getEndSlot returns the first slot above the frame.
func (f *frame) getEndSlot() int {
	if f.method == nil {
		return 0
	}
	return f.base + f.method.getFrameSize(f.kind)
}

func (m *Method) getFrameSize(kind frameKind) int {
	switch kind {
	case interpreted:
		return m.frameSlots
	case compiled:
		return m.compiled.RegisterCount
	}
	return len(m.Params)
}

// pushFrame pushes a frame for m at slot base. The caller must store the arguments.
func (t *Thread) pushFrame(m *Method, kind frameKind, base int) (*frame, error) {
	caller, end := t.top, base+m.getFrameSize(kind)
	frameLimit, slotLimit := maxFrames<<t.stackScaleShift, maxSlots<<t.stackScaleShift
	if caller.depth >= frameLimit || end > slotLimit {
		if !t.inStackOverflow || caller.depth >= frameLimit+reserveFrameCount || end > slotLimit+reserveSlotCount {
			return nil, t.throwStackOverflow()
		}
	}
	t.reserveSlots(end)
	f := caller.callee
	if f == nil {
		f = &frame{caller: caller, depth: caller.depth + 1}
		// The fast path enters only linked frames, so it cannot exceed the bound.
		if caller.depth < frameLimit {
			caller.callee = f
		}
	}
	t.activationCount++
	f.method, f.kind, f.base, f.pc, f.next, f.activation = m, kind, base, 0, 0, t.activationCount
	f.sp, f.slowExit = f.getStackBase(), kind != caller.kind
	t.top = f
	return f, nil
}

// EnlargeStack raises a new concrete thread's stack bounds to approximately the number of
// frames that a native stack of size bytes holds, up to 128 times the default.
func (t *Thread) EnlargeStack(size int64) {
	const defaultBytes, maxShift = 1 << 20, 7
	for t.stackScaleShift < maxShift && defaultBytes<<t.stackScaleShift < size {
		t.stackScaleShift++
	}
}

func (t *Thread) popFrame() {
	f := t.top
	f.slowExit, f.calledFromGo, f.lockedByFastPath, f.activation, f.monitor, f.freezeTarget = false, false, false, 0, Value{}, 0
	t.top = f.caller
}

// reserveSlots grows t.stack so that end is a valid index. It may reallocate the stack.
func (t *Thread) reserveSlots(end int) {
	if end >= len(t.stack) {
		length := max(end+1, 32, min(2*len(t.stack), maxSlots<<t.stackScaleShift))
		t.stack = slices.Grow(t.stack, length-len(t.stack))[:length]
	}
}

func (t *Thread) throwStackOverflow() error {
	// A real JVM has a different bound, so a verdict must not depend on this one.
	if t.memory != nil || t.inStackOverflow {
		return &program.BoundExceededError{Reason: "the stack overflowed in " + t.top.method.String()}
	}
	t.inStackOverflow = true
	defer func() { t.inStackOverflow = false }()
	return t.Throw("java/lang/StackOverflowError", "")
}

// StackTrace returns the source positions of at most limit Java frames, innermost
// first. It omits native and hidden methods.
func (t *Thread) StackTrace(limit int) []program.SourceID {
	var sourceIDs []program.SourceID
	for f := t.top; f != &t.bottom && len(sourceIDs) < limit; f = f.caller {
		if f.isVisible() {
			sourceIDs = append(sourceIDs, f.getSourceID())
		}
	}
	return sourceIDs
}

// HasHiddenCaller reports whether StackTrace omits the caller of its n-th frame, counted from 1.
func (t *Thread) HasHiddenCaller(n int) bool {
	f := t.top
	for ; f != &t.bottom && n > 0; f = f.caller {
		if f.isVisible() {
			n--
		}
	}
	return f != &t.bottom && !f.isVisible()
}

func (f *frame) isVisible() bool { return f.kind != native && !f.method.Class.Hidden }

// stateTracking is the part of an instrumented thread that serves a program.StateTracker.
type stateTracking struct {
	stateTracker program.StateTracker // nil unless it needs descriptions
	// These identify the outermost call from Go. The Go code's state is a function of the run up to there.
	entryPosition   program.Position
	entryActivation uint64
	// These are the frame and the effect count at the start of the latest instruction.
	instructionActivation  uint64
	instructionEffectCount int32
}

// describeState writes the thread's state, if it is equivalent to the state at the start of the current
// instruction. That requires interpreted frames with no Go code between them.
func (t *Thread) describeState(w program.StateWriter) bool {
	if t.top == &t.bottom || t.top.activation != t.instructionActivation || t.stateTracker.GetPosition().EffectCount != t.instructionEffectCount {
		return false
	}
	if t.environment != nil {
		w = t.environment.DescribeState(w)
	}
	if t.clock != nil {
		w = t.clock.DescribeState(w)
	}
	for f := t.top; f != &t.bottom; f = f.caller {
		if f.kind != interpreted || f.calledFromGo && f.caller != &t.bottom {
			return false
		}
		t.describeFrame(f, w)
	}
	w.WritePrefix(t.entryPosition)
	for _, word := range [...]uint64{t.entryActivation, t.Object, uint64(t.spuriousReturnCount), uint64(t.longTimeoutCount), uint64(len(t.heldLocks))} {
		w.WriteWord(word)
	}
	for _, lock := range t.heldLocks {
		w.WriteWord(lock.object)
		w.WriteWord(uint64(lock.count))
	}
	for key := range t.usedMetadata {
		w.WriteElement(program.MetadataElement, maphash.Comparable(metadataSeed, key), 0)
	}
	t.vm.options.Library.DescribeThreadState(t, w)
	return true
}

var metadataSeed = maphash.MakeSeed()

func (t *Thread) describeFrame(f *frame, w program.StateWriter) {
	w.WriteWord(uint64(f.getSourceID()))
	w.WriteWord(f.freezeTarget)
	w.WriteValue(f.monitor)
	slotCount := len(f.listSlotKinds(f != t.top))
	for _, slot := range f.method.listLiveSlots(f.pc) {
		if slot < slotCount {
			w.WriteValue(t.stack[f.getStackIndex(f.pc, slot)])
		}
	}
}

func (m *Method) listLiveSlots(pc int) []int {
	slots, isCached := m.liveSlots[pc]
	if !isCached {
		if m.liveSlots == nil {
			m.liveSlots = map[int][]int{}
		}
		slots = m.flow.ListLiveSlots(pc)
		m.liveSlots[pc] = slots
	}
	return slots
}

// Continuation is the saved stack of a concrete thread, which instrumented threads can resume in any tier.
type Continuation struct {
	frames    []savedFrame // outermost first
	heldLocks []heldLock
	thread    heap.Ref
	roots     []heap.Ref
}

// savedFrame is a method that is suspended at the call at pc.
type savedFrame struct {
	method       *Method
	pc           int
	slots        []savedSlot
	monitor      Value
	freezeTarget heap.Ref
	// epilogue is not nil if method is native.
	epilogue func(*Thread, error) error
}

// savedSlot is a live slot. A value that depends on the environment is in cell, where that is tracked.
type savedSlot struct {
	index int
	bits  uint64
	cell  *Location
}

// ContinuationOptions are the parameters of SaveContinuation.
type ContinuationOptions struct {
	// EntryMethodName must be the name of the outermost method.
	EntryMethodName string
	// FindEpilogue returns what native does with the error of its void callee, or nil if it
	// does more than that and return null.
	FindEpilogue func(native, callee *Method) func(*Thread, error) error
	// NewCell allocates a variable of kind Long in initial memory.
	NewCell func() Location
}

// SaveContinuation returns what t does after the running void native method, or nil if that depends on
// the state of Go code. It releases the monitors of t, so the native must return an error that no handler catches.
func (t *Thread) SaveContinuation(options ContinuationOptions) *Continuation {
	c := &Continuation{thread: t.Object, heldLocks: slices.Clone(t.heldLocks)}
	t.visitHandles(func(object heap.Ref) { c.roots = append(c.roots, object) })
	for callee, f := t.top, t.top.caller; f != &t.bottom; callee, f = f, f.caller {
		saved := savedFrame{method: f.method, pc: f.pc, monitor: f.monitor, freezeTarget: f.freezeTarget}
		if f.kind == native && callee.method.Result == Void {
			saved.epilogue = options.FindEpilogue(f.method, callee.method)
		}
		if callee.calledFromGo && saved.epilogue == nil || f.caller == &t.bottom && f.method.Name != options.EntryMethodName {
			return nil
		}
		if f.kind != native {
			saved.slots = t.saveSlots(f, c, options.NewCell)
		}
		c.frames = append(c.frames, saved)
	}
	slices.Reverse(c.frames)
	for _, lock := range c.heldLocks {
		if _, err := t.ReleaseMonitor(Value{Bits: lock.object}); err != nil {
			return nil
		}
	}
	t.vm.suspendedRoots = c.roots
	return c
}

func (t *Thread) saveSlots(f *frame, c *Continuation, newCell func() Location) (slots []savedSlot) {
	kinds := f.listSlotKinds(true)
	for _, index := range f.method.flow.ListLiveSlots(f.pc) {
		if index >= len(kinds) {
			break
		}
		slot, v := savedSlot{index: index}, t.stack[f.getStackIndex(f.pc, index)]
		if kinds[index] == verify.Reference || kinds[index] == verify.Ambiguous {
			if v = program.NewConst(t.Branch(v)); t.vm.heap.IsObject(v.Bits) {
				c.roots = append(c.roots, v.Bits)
			}
		}
		if slot.bits = v.Bits; v.SymbolID != 0 {
			slot.cell = new(newCell())
			t.Store(*slot.cell, Order{}, v)
		}
		slots = append(slots, slot)
	}
	return slots
}

// Resume runs c on the instrumented thread t, whose stack must be empty, until the outermost method ends.
func (t *Thread) Resume(c *Continuation) error {
	if t.stateTracker != nil {
		t.entryPosition, t.entryActivation = t.stateTracker.GetPosition(), t.activationCount
	}
	t.Object = c.thread
	restored := make([]*frame, len(c.frames))
	for i := range c.frames {
		if err := t.restoreFrame(&c.frames[i]); err != nil {
			return err
		}
		restored[i] = t.top
	}
	var err error
	for _, lock := range c.heldLocks {
		err = cmp.Or(err, t.ReenterMonitor(Value{Bits: lock.object}, lock.count))
	}
	t.resumeCaller(t.top, Void, Value{})
	for i, f := range slices.Backward(restored) {
		if epilogue := c.frames[i].epilogue; epilogue != nil {
			if err = epilogue(t, t.runFrames(f, err)); err == nil {
				err = t.returnFromFrame(f, Value{})
			}
		}
	}
	return t.runFrames(&t.bottom, err)
}

func (t *Thread) restoreFrame(saved *savedFrame) error {
	m, caller := saved.method, t.top
	if err := t.prepareCall(m); err != nil {
		return err
	}
	f, err := t.pushFrame(m, t.selectFrameKind(m), caller.getEndSlot())
	if err != nil {
		return err
	}
	f.pc, f.monitor, f.freezeTarget = saved.pc, saved.monitor, saved.freezeTarget
	f.calledFromGo, f.slowExit = caller == &t.bottom || caller.kind == native, true
	if f.freezeTarget != 0 {
		t.emitBarrier(t.getTieredSite(policy.Constructor), program.Before)
	}
	clear(t.stack[f.base:f.getEndSlot()])
	for _, slot := range saved.slots {
		v := Value{Bits: slot.bits}
		if slot.cell != nil {
			v = t.Load(*slot.cell, Order{})
		}
		t.stack[f.getStackIndex(f.pc, slot.index)] = v
	}
	switch t.clearZeroRegister(f); f.kind {
	case interpreted:
		f.next, f.sp = m.body.GetOpIndex(f.pc)+1, f.getStackBase()+len(f.listSlotKinds(true))-m.localCount
	case compiled:
		f.next = m.compiled.GetIndexAfterCall(f.pc)
	case native:
	}
	return nil
}
