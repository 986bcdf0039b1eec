package simulate

import (
	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// memoryInterface is the view of a core that its thread calls.
type memoryInterface core

// appendAccess appends an instruction for the load or the store of a.
func (c *core) appendAccess(a *program.Access, kind models.Kind) (*models.Instruction, *operation) {
	instruction, o := c.appendInstruction()
	o.form = a.Form
	if a.Site != 0 {
		o.form |= c.barrierResolver.GetPlacement(a.Site).GetForm(kind, a.Form.GetOperation() != 0)
	}
	event := models.Event{Kind: kind, Loc: a.Addr}
	event.SetForm(o.form)
	instruction.AddEvent(&event)
	o.atomic = event.Atomic
	isWrite := kind == models.Store || o.atomic
	o.cell, o.mask, o.addressDependency = c.recordAccess(a.Cell, c.thread.ID, isWrite), a.GetMask(), a.AddressDependency
	o.isSideEffect = isWrite && c.spinDetector.IsSideEffect(a)
	if o.cell.shared {
		o.priority = c.drawPriority(&c.threadPriority, isWrite)
	}
	return instruction, o
}

func (c *core) appendLoad(a *program.Access) (*models.Instruction, *operation) {
	c.spinDetector.RecordRead()
	instruction, o := c.appendAccess(a, models.Load)
	o.result = c.addSymbol(symbol{resolvedAt: models.Pending, loadEventIndex: o.eventIndex})
	if a.Site != 0 {
		c.siteLoads = append(c.siteLoads, o.result)
	}
	return instruction, o
}

func (c *core) appendStore(a *program.Access, v program.Value) (*models.Instruction, *operation) {
	instruction, o := c.appendAccess(a, models.Store)
	o.data = v
	return instruction, o
}

// simplifySymbol returns a constant if symbolID can no longer delay any instruction, so that
// the program avoids its slower symbolic code. It does so during recording too, because
// a thread's later loads can depend on whether a value is symbolic.
func (c *core) simplifySymbol(symbolID program.SymbolID) program.Value {
	if v := &c.symbols[symbolID]; v.resolvedAt <= c.minTime {
		return program.NewConst(v.bits)
	}
	return program.Value{SymbolID: symbolID}
}

func (p *memoryInterface) Load(a program.Access) program.Value {
	c := (*core)(p)
	c.ensureCapacity()
	_, o := c.appendLoad(&a)
	result := o.result
	c.issueInstructions(1, a.Site, a.SourceID)
	return c.simplifySymbol(result)
}

func (p *memoryInterface) Store(a program.Access, v program.Value) {
	if a.Site != 0 && p.barrierResolver.GetPlacement(a.Site).IsAtomicStore {
		p.Update(a, nil, v)
		return
	}
	c := (*core)(p)
	c.ensureCapacity()
	c.appendStore(&a, v)
	c.issueInstructions(1, a.Site, a.SourceID)
}

func (p *memoryInterface) Update(a program.Access, f program.Func, v program.Value) program.Value {
	if f == nil {
		a.Form |= models.FormSwap
	} else {
		a.Form |= models.FormFetchAndOp
	}
	old, _ := (*core)(p).issueAtomic(&a, atomicUpdate{f: f}, v)
	return old
}

func (p *memoryInterface) CompareAndSwap(a program.Access, expected, v program.Value, weak bool) (old, stored program.Value) {
	a.Form |= models.FormCompareAndSwap
	return (*core)(p).issueAtomic(&a, atomicUpdate{isCAS: true, weak: weak, expected: expected}, v)
}

func (c *core) issueAtomic(a *program.Access, u atomicUpdate, v program.Value) (old, stored program.Value) {
	c.ensureCapacity()
	instruction, o := c.appendLoad(a)
	old = program.Value{SymbolID: o.result}
	if u.isCAS {
		u.successSymbol = c.addSymbol(symbol{resolvedAt: models.Pending, a: old, b: u.expected})
	}
	u.weak = u.weak && !o.form.Has(models.FormSingle)
	o.atomicUpdate = u
	if !c.IsIndivisible(o.form, false) {
		if u.f != nil {
			v = c.addComputation(u.f, old, v)
		}
		_, store := c.appendStore(a, v)
		store.undecided, store.expected = true, u.expected
		c.issueInstructions(2, a.Site, a.SourceID)
	} else {
		instruction.IsStore, instruction.Release, o.data = true, o.form.Has(models.FormRelease), v
		c.eventCount++ // the atomic's store event
		c.issueInstructions(1, a.Site, a.SourceID)
	}
	return c.simplifySymbol(old.SymbolID), c.simplifySymbol(u.successSymbol)
}

// Zero stores 0 to each cell in the range that some sample has accessed.
func (p *memoryInterface) Zero(addr models.Addr, size uint64, sourceID program.SourceID) {
	p.spinDetector.RecordAllocation(addr, size)
	for end := addr + models.Addr(size); ; addr++ {
		// Other threads may add cells while this thread waits for window capacity.
		i := p.findAllocatedIndex(addr)
		if i == len(p.allocatedCells) || p.allocatedCells[i].addr >= end {
			return
		}
		addr = p.allocatedCells[i].addr
		p.Store(program.Access{Cell: program.Cell{Addr: addr, Size: 8}, Mode: models.Init, SourceID: sourceID}, program.NewConst(0))
	}
}

func (p *memoryInterface) Barrier(site program.Site, side program.Side, sourceID program.SourceID) {
	c, mask := (*core)(p), p.barrierResolver.ResolveBarrier(site, side)
	c.issueFence(mask&models.FullBarrier, site, sourceID)
	if mask&models.ControlSync == 0 {
		c.issueFence(mask&models.InstructionSync, site, sourceID)
	}
	for i := 0; mask&models.ControlDependency != 0 && i < len(c.siteLoads); i++ {
		p.Branch(program.Value{SymbolID: c.siteLoads[i]})
	}
	if mask&models.ControlSync != 0 {
		c.issueFence(models.InstructionSync, site, sourceID)
	}
	c.siteLoads = c.siteLoads[:0]
}

func (p *memoryInterface) Membar(order models.Barrier, sourceID program.SourceID) {
	(*core)(p).issueFence(p.barrierResolver.LowerMembar(order), 0, sourceID)
}

func (c *core) issueFence(mask models.Barrier, site program.Site, sourceID program.SourceID) {
	if mask != 0 {
		c.ensureCapacity()
		instruction, _ := c.appendInstruction()
		instruction.Barrier = mask
		c.issueInstructions(1, site, sourceID)
	}
}

func (*memoryInterface) Fence(models.Mode, program.SourceID) {}

func (*memoryInterface) Freeze(models.Addr, uint64, program.SourceID) {}

func (p *memoryInterface) Compute(f program.Func, a, b program.Value) program.Value {
	if a.SymbolID|b.SymbolID == 0 {
		return program.NewConst(f(a.Bits, b.Bits))
	}
	(*core)(p).ensureCapacity()
	return p.addComputation(f, a, b)
}

func (p *memoryInterface) Branch(v program.Value) uint64 {
	if v.SymbolID == 0 {
		return v.Bits
	}
	(*core)(p).awaitValue(v)
	p.lastBranchTime = max(p.lastBranchTime, p.getResolvedTime(v.SymbolID))
	if p.isRecording {
		p.log.AddControlDependency(p.findSourceLoads(v.SymbolID, p.log.branchSymbols))
	}
	return p.getBits(v)
}

// awaitValue suspends the thread until v is resolved.
func (c *core) awaitValue(v program.Value) {
	c.awaitedValue = v
	c.suspendThread(stateAwaitingValue)
}

func (p *memoryInterface) Choose(n int) int { return p.spinDetector.DrawChoice(&p.random, n) }

func (p *memoryInterface) Spawn(arg uint64) program.ThreadID {
	id := sampler.GetChildID(p.thread.ID, p.spawnCount)
	p.spawnCount++
	p.spinDetector.RecordSideEffect()
	p.startThread(program.Thread{ID: id, Arg: arg})
	return id
}
