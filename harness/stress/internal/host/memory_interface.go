package host

import (
	"slices"

	"jmmcheck/harness/stress/internal/cpu"
	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// languageEventStubs ignores the events that only the Java memory model uses.
type languageEventStubs struct{}

func (languageEventStubs) Fence(models.Mode, program.SourceID)          {}
func (languageEventStubs) Freeze(models.Addr, uint64, program.SourceID) {}

// memoryInterface is the view of a worker that its thread calls. All its values are concrete.
type memoryInterface worker

func (*memoryInterface) Compute(f program.Func, a, b program.Value) program.Value {
	return program.NewConst(f(a.Bits, b.Bits))
}

func (*memoryInterface) Branch(v program.Value) uint64 { return v.Bits }

// unmappedCell is temporary storage for a cell that has no slot yet.
type unmappedCell struct {
	word    uint64
	written bool
}

func (p *memoryInterface) resolveWord(cell program.Cell, isWrite bool) *uint64 {
	slot, mapped := p.slots[cell.Addr]
	if !mapped || slot.Stride == 0 && (isWrite || p.unmappedCells != nil) {
		return p.handleUnmappedCell(cell, isWrite)
	}
	return &p.words[slot.GetWordIndex(p.sampleIndex)]
}

// handleUnmappedCell discards the batch, but lets the thread continue so that its other
// accesses are discovered.
func (p *memoryInterface) handleUnmappedCell(cell program.Cell, isWrite bool) *uint64 {
	p.batchDiscarded.Store(true)
	if p.unmappedCells == nil {
		p.unmappedCells = map[program.Cell]*unmappedCell{}
	}
	owner, allocated := program.FindArenaOwner(cell.Addr)
	s := p.unmappedCells[cell]
	if s == nil {
		s = &unmappedCell{}
		p.unmappedCells[cell] = s
		if !allocated {
			s.word = p.instance.GetInitialValue(cell)
		}
	}
	s.written = s.written || isWrite
	if slot, mapped := p.findSlot(cell); mapped {
		return &p.words[slot.GetWordIndex(p.sampleIndex)]
	}
	// The contents of an object that another thread allocated are unknown.
	if allocated && owner != p.thread.ID || len(p.unmappedCells) > sampler.MaxCells {
		sampler.AbortThread(sampler.ErrDiscarded)
	}
	return &s.word
}

func (p *memoryInterface) recordRead(addr models.Addr, bits uint64) uint64 {
	p.spinDetector.RecordRead()
	p.inputLog = append(p.inputLog, checkInitialized(addr, bits))
	return bits
}

func (p *memoryInterface) Load(a program.Access) program.Value {
	return program.NewConst(p.recordRead(a.Addr, p.loadWord(p.resolveWord(a.Cell, false), a.Site)))
}

func (p *memoryInterface) Store(a program.Access, v program.Value) {
	word, bits := p.resolveWord(a.Cell, true), v.Bits&a.GetMask()
	if p.spinDetector.HasEnteredLoop() {
		p.recordOverwrite(&a, cpu.Load(word), bits)
	}
	p.storeWord(word, bits, a.Site)
}

func (p *memoryInterface) recordOverwrite(a *program.Access, old, bits uint64) {
	if old != bits && p.spinDetector.IsSideEffect(a) {
		p.spinDetector.RecordSideEffect()
	}
}

func (p *memoryInterface) Update(a program.Access, f program.Func, v program.Value) program.Value {
	old, bits := p.updateWord(p.resolveWord(a.Cell, true), f, v.Bits, a.GetMask(), a.Site)
	p.recordOverwrite(&a, old, bits)
	return program.NewConst(p.recordRead(a.Addr, old))
}

func (p *memoryInterface) CompareAndSwap(a program.Access, expected, v program.Value, _ bool) (old, stored program.Value) {
	expectedBits, bits := expected.Bits&a.GetMask(), v.Bits&a.GetMask()
	actual := cpu.CompareAndExchange(p.resolveWord(a.Cell, true), expectedBits, bits, p.barrierResolver.GetPlacement(a.Site))
	if actual == expectedBits {
		p.recordOverwrite(&a, actual, bits)
	}
	return buildCASResult(p.recordRead(a.Addr, actual), expectedBits)
}

func buildCASResult(actual, expected uint64) (old, stored program.Value) {
	if actual == expected {
		stored.Bits = 1
	}
	return program.NewConst(actual), stored
}

// Zero stores 0 to each cell in the range that some sample has accessed.
func (p *memoryInterface) Zero(addr models.Addr, size uint64, _ program.SourceID) {
	p.spinDetector.RecordAllocation(addr, size)
	for _, cell := range p.findAllocatedAddrs(addr, size) {
		cpu.Store(p.resolveWord(program.Cell{Addr: cell}, true), 0)
	}
}

func (p *memoryInterface) findAllocatedAddrs(addr models.Addr, size uint64) []models.Addr {
	from, _ := slices.BinarySearch(p.allocatedAddrs, addr)
	to, _ := slices.BinarySearch(p.allocatedAddrs, addr+models.Addr(size))
	return p.allocatedAddrs[from:to]
}

func (p *memoryInterface) Barrier(site program.Site, side program.Side, _ program.SourceID) {
	issueFence(p.barrierResolver.ResolveBarrier(site, side))
}

func (p *memoryInterface) Membar(order models.Barrier, _ program.SourceID) {
	issueFence(p.barrierResolver.LowerMembar(order))
}

func (p *memoryInterface) Choose(n int) int {
	choice := p.spinDetector.DrawChoice(&p.random, n)
	p.inputLog = append(p.inputLog, uint64(choice))
	return choice
}

func (p *memoryInterface) Spawn(arg uint64) program.ThreadID {
	id := sampler.GetChildID(p.thread.ID, p.spawnCount)
	if p.spawnCount < len(p.children) {
		s := &p.children[p.spawnCount].startSignals[p.sampleIndex]
		s.arg = arg
		s.state.Store(startConfirmed)
	} else {
		p.batchDiscarded.Store(true)
	}
	p.spawnCount++
	p.maxSpawnCount = max(p.maxSpawnCount, p.spawnCount)
	p.spinDetector.RecordSideEffect()
	return id
}
