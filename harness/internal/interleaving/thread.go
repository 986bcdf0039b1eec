package interleaving

import (
	"slices"
	"time"

	"jmmcheck/harness/internal/blocking"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// timeSlice is the number of loop iterations after which a thread always yields.
const timeSlice = 64

// AccessKind is the type of an access.
type AccessKind uint8

// The kinds of access.
const (
	Load AccessKind = iota
	Store
	Update
	CompareAndSwap
	WeakCompareAndSwap
)

// Memory holds the cells of a run, and observes one of its threads.
type Memory interface {
	// BeginAccess precedes each access, and reports whether the thread may be preempted there.
	BeginAccess(a program.Access, kind AccessKind) (mayPreempt bool)
	// ReadCell returns the value that an access of that kind loads.
	ReadCell(a program.Access, kind AccessKind) uint64
	WriteCell(a program.Access, bits uint64) (isChanged bool)
	// RecordAllocation is called for the cells that program.MemoryInterface.Zero clears.
	RecordAllocation(addr models.Addr, size uint64)
	RecordBarrier(sourceID program.SourceID)
	RecordSpawn()
	// MarkUnfinished is called if the thread fails, or the run ends before the thread does.
	MarkUnfinished()
}

// thread is the memory interface of one thread of a run.
type thread struct {
	blocking.Events
	run    *Run
	memory Memory
	id     program.ThreadID
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	err    error

	spawnCount     int
	iterationCount int
	lastLoop       uint64
	lastLive       []program.Value
}

func (t *thread) yieldToScheduler() {
	if !t.yield(struct{}{}) {
		panic(abortSignal{})
	}
}

func (t *thread) beginAccess(a program.Access, kind AccessKind) {
	r, mayPreempt := t.run, t.memory.BeginAccess(a, kind)
	// The seed varies the mean time between preemptions from 2 to 64 accesses.
	if r.StepCount++; r.StepCount >= maxSteps || mayPreempt && r.IsRandom && r.Random.IntN(2<<(r.Seed%6)) == 0 {
		t.yieldToScheduler()
	}
}

func (t *thread) writeCell(a program.Access, bits uint64) {
	if t.memory.WriteCell(a, bits&a.GetMask()) {
		t.run.idleCount = 0
	}
}

func (t *thread) Load(a program.Access) program.Value {
	t.beginAccess(a, Load)
	return program.NewConst(t.memory.ReadCell(a, Load))
}

func (t *thread) Store(a program.Access, v program.Value) {
	t.beginAccess(a, Store)
	t.writeCell(a, v.Bits)
}

func (t *thread) Update(a program.Access, f program.Func, v program.Value) program.Value {
	t.beginAccess(a, Update)
	old := t.memory.ReadCell(a, Update)
	if f != nil {
		v.Bits = f(old, v.Bits)
	}
	t.writeCell(a, v.Bits)
	return program.NewConst(old)
}

func (t *thread) CompareAndSwap(a program.Access, expected, v program.Value, weak bool) (old, stored program.Value) {
	kind := CompareAndSwap
	if weak {
		kind = WeakCompareAndSwap
	}
	t.beginAccess(a, kind)
	if old.Bits = t.memory.ReadCell(a, kind); old.Bits == expected.Bits&a.GetMask() {
		t.writeCell(a, v.Bits)
		stored.Bits = 1
	}
	return old, stored
}

func (t *thread) Zero(addr models.Addr, size uint64, _ program.SourceID) {
	t.memory.RecordAllocation(addr, size)
}

func (t *thread) Barrier(_ program.Site, _ program.Side, sourceID program.SourceID) {
	t.memory.RecordBarrier(sourceID)
}

func (*thread) RequestSiteAddresses()                        {}
func (*thread) Membar(models.Barrier, program.SourceID)      {}
func (*thread) Fence(models.Mode, program.SourceID)          {}
func (*thread) Freeze(models.Addr, uint64, program.SourceID) {}

func (*thread) Compute(f program.Func, a, b program.Value) program.Value {
	return program.NewConst(f(a.Bits, b.Bits))
}

func (*thread) Branch(v program.Value) uint64 { return v.Bits }

func (t *thread) Choose(n int) int {
	if !t.run.IsRandom || n <= 1 {
		return 0
	}
	return t.run.Random.IntN(n)
}

func (t *thread) EnterLoopHeader(loop uint64, live []program.Value) {
	r := t.run
	isSpinning := loop == t.lastLoop && slices.Equal(live, t.lastLive)
	t.lastLoop, t.lastLive = loop, append(t.lastLive[:0], live...)
	r.StepCount++
	t.iterationCount++
	if r.idleCount++; !isSpinning {
		r.idleCount = 0
	}
	if isSpinning || t.iterationCount%timeSlice == 0 {
		t.yieldToScheduler()
	}
}

func (t *thread) Spawn(arg uint64) program.ThreadID {
	id, ok := t.id.GetChildID(t.spawnCount)
	if !ok {
		panic(abortSignal{}) // the search reports this bound
	}
	t.spawnCount++
	t.memory.RecordSpawn()
	t.run.startThread(program.Thread{ID: id, Arg: arg})
	return id
}

// Suspend implements blocking.Runtime. A timeout expires once all threads have been idle for a while.
func (t *thread) Suspend(s blocking.Suspension) time.Duration {
	t.run.StepCount++
	if t.run.idleCount++; s.Timeout > 0 && t.run.idleCount > maxIdleIterations/2 {
		t.run.idleCount = 0
		return s.Timeout
	}
	t.yieldToScheduler()
	return 0
}

// AbortRun implements blocking.Runtime. The search reports the error.
func (*thread) AbortRun(error) { panic(abortSignal{}) }
