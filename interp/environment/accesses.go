package environment

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// LoadInitialValue returns the value of a cell of initial memory, which holds bits. It serves
// the loads that bypass the memory interface: those of set-up, and of constants.
func (t *Thread) LoadInitialValue(cell program.Cell, bits uint64) program.Value {
	if t.isSetUp() {
		t.tracker.setUpLoadCount++
	}
	e := t.tracker.findInitialValue(cell)
	if e != nil && e.bits != bits { // the collector has reused the cell
		e = nil
	}
	return t.newSymbol(symbol{underlying: program.NewConst(bits), expression: e})
}

// StoreInitialValue records that set-up stores v to cell.
func (t *Thread) StoreInitialValue(cell program.Cell, v program.Value) {
	t.tracker.setInitialValue(cell, t.resolveSymbol(v).expression)
}

// UpdateInitialValue records a read-modify-write by set-up. Its result is not propagated.
func (t *Thread) UpdateInitialValue(cell program.Cell, operands ...program.Value) {
	t.observeValue(symbol{expression: t.tracker.findInitialValue(cell)}, observation{})
	for _, v := range operands {
		t.observeValue(t.resolveSymbol(v), observation{})
	}
	t.tracker.setInitialValue(cell, nil)
}

func (t *Thread) unwrapAccess(a program.Access) program.Access {
	a.AddressDependency = t.resolveSymbol(program.Value{SymbolID: a.AddressDependency}).underlying.SymbolID
	return a
}

// wrapLoaded records a load of cell, and attaches an expression to the loaded value.
func (t *Thread) wrapLoaded(cell program.Cell, loaded program.Value) program.Value {
	t.tracker.loadedCells[cell.Addr] = true
	e := t.tracker.findInitialValue(cell)
	if e == nil {
		return t.newSymbol(symbol{underlying: loaded, expression: t.tracker.hints[cell], isHint: true})
	}
	if _, isStored := t.tracker.storedValues[cell.Addr]; isStored {
		t.tracker.markInexact(e)
	}
	return t.newSymbol(symbol{underlying: loaded, expression: e})
}

// unwrapStored records a store of v to cell, and returns the underlying value.
func (t *Thread) unwrapStored(cell program.Cell, v program.Value) program.Value {
	if initial := t.tracker.findInitialValue(cell); initial != nil {
		// Loads of cell are still taken to read initial, which is now only one possibility.
		t.tracker.recordObservation(observation{expression: initial, site: t.getSite(), storedAt: cell.Addr})
		if t.tracker.loadedCells[cell.Addr] {
			t.tracker.markInexact(initial)
		}
	}
	if cell.Addr < program.ArenaSize || t.tracker.watchesAllocatedObjects {
		t.tracker.recordStore(cell.Addr, v)
	}
	s := t.resolveSymbol(v)
	// On another path, a thread may allocate a reference at the same address.
	if mayHoldReference := cell.Size == 8 && cell.Addr >= program.ArenaSize; s.expression != nil && !s.expression.hasLoad && !mayHoldReference {
		t.tracker.hints[cell] = s.expression.truncateToSize(cell.Size)
	}
	return t.observeValue(s, observation{storedAt: cell.Addr})
}

// Load implements program.MemoryInterface.
func (t *Thread) Load(a program.Access) program.Value {
	return t.wrapLoaded(a.Cell, t.MemoryInterface.Load(t.unwrapAccess(a)))
}

// Store implements program.MemoryInterface.
func (t *Thread) Store(a program.Access, v program.Value) {
	if a.Mode != models.Init {
		t.storeCount++
	}
	t.MemoryInterface.Store(t.unwrapAccess(a), t.unwrapStored(a.Cell, v))
}

// Update implements program.MemoryInterface.
func (t *Thread) Update(a program.Access, f program.Func, v program.Value) program.Value {
	t.storeCount++
	return t.wrapLoaded(a.Cell, t.MemoryInterface.Update(t.unwrapAccess(a), f, t.unwrapStored(a.Cell, v)))
}

// CompareAndSwap implements program.MemoryInterface.
func (t *Thread) CompareAndSwap(a program.Access, expected, v program.Value, weak bool) (old, stored program.Value) {
	t.casCount++
	expected = t.observeValue(t.resolveSymbol(expected), observation{})
	old, stored = t.MemoryInterface.CompareAndSwap(t.unwrapAccess(a), expected, t.unwrapStored(a.Cell, v), weak)
	return t.wrapLoaded(a.Cell, old), stored
}
