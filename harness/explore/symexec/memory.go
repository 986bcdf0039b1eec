package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// cellState is the state of one cell in one run of a thread.
type cellState struct {
	loc                   int32
	lastAccess, lastStore int32 // op indexes
	nodeCount             int32 // of the thread, up to its last node on the cell
	isWritten             bool
	// repeatCount is the number of plain accesses to a shared cell since barrier number barrierCount.
	repeatCount  uint16
	barrierCount int32
	// originLoad is the shared load that the value of an unshared cell derives from.
	originLoad models.NodeID
}

// getCellState returns the state of cell. It reports the run's first access and first
// write to the cell to the tree cache.
func (r *recorder) getCellState(cell program.Cell, isWrite bool) cellState {
	state, found := r.cells[cell.Addr]
	if !found {
		zeroOp := r.findZeroOp(cell.Addr, 0)
		state = cellState{lastAccess: zeroOp, lastStore: zeroOp, originLoad: models.NoNode}
	}
	if !found && !isWrite && r.trees.guessValue(cell, r.thread) {
		state.loc = None
	} else if !found || isWrite && !state.isWritten {
		if state.loc, state.isWritten = r.trees.recordUsage(cell, r.thread, isWrite), isWrite; r.trees.dropsSegments {
			r.abortAfterRangeChange()
		}
	}
	return state
}

// findZeroOp returns the index of the OpZero that covers addr, or None if there is none at or after firstOp.
func (r *recorder) findZeroOp(addr models.Addr, firstOp int32) int32 {
	if owner, owned := program.FindArenaOwner(addr); !owned || owner != r.thread {
		return None
	}
	i, found := r.searchZeroOps(addr)
	if !found || r.zeroOps[i].index < firstOp {
		return None
	}
	return r.zeroOps[i].index
}

// zeroOp is an OpZero, and the addresses that it clears.
type zeroOp struct {
	extent
	index int32
}

func (r *recorder) searchZeroOps(addr models.Addr) (index int, found bool) {
	return slices.BinarySearchFunc(r.zeroOps, addr, zeroOp.compareAddress)
}

// emitAccess appends a load or a store. It returns the op, and its node if the cell is shared.
func (r *recorder) emitAccess(kind OpKind, a program.Access, atomic bool, state *cellState) (*Op, *Node) {
	if isSecondHalf := atomic && kind == OpStore; r.trees.unrollBound > 0 && state.loc != None && !isSecondHalf && !r.episodes.isAccessingProxy {
		r.checkUnrollBound(kind, a.SourceID, state.lastAccess)
	}
	address := r.resolveSymbol(program.Value{SymbolID: a.AddressDependency})
	op, index := r.emitOp(kind, a.SourceID)
	op.Mode, op.Size, op.Addr, op.Atomic, op.AddressDependency = a.Mode, a.Size, a.Addr, atomic, address.dependency
	op.Form = a.Form
	if a.Site != 0 {
		op.Site, op.SiteInstance = a.Site, r.siteInstance
	}
	op.PreviousAccess, op.PreviousStore, state.lastAccess = state.lastAccess, state.lastStore, index
	if state.loc == None {
		return op, nil
	}
	node := r.emitNode(op, models.Kind(kind), uint64(a.Size))
	node.Loc, node.Mask, node.AddrFrom = state.loc, a.GetMask(), address.originLoad
	if state.nodeCount > 0 {
		node.PrevSameLocation = models.NodeID(state.nodeCount - 1)
	}
	state.nodeCount = op.Node + 1
	return op, node
}

func (r *recorder) emitLoad(a program.Access, atomic bool, state *cellState) symbolicValue {
	if atomic {
		r.requireExactStore(state.lastStore)
	}
	r.readCount++
	op, node := r.emitAccess(OpLoad, a, atomic, state)
	originLoad := state.originLoad
	switch {
	case node != nil:
		op.Value, originLoad = r.appendExpr(Expr{Kind: ExprRead, Node: op.Node}), models.NodeID(op.Node)
	case originLoad == models.NoNode:
		originLoad = r.resolveSymbol(program.Value{SymbolID: a.AddressDependency}).originLoad
		fallthrough
	default:
		op.Value = r.getStoredValue(a.Cell, state.lastStore)
	}
	return symbolicValue{op.Value, state.lastAccess, originLoad}
}

// getStoredValue returns the value that the op at storeIndex left in the unshared cell.
func (r *recorder) getStoredValue(cell program.Cell, storeIndex int32) Operand {
	if storeIndex == None {
		if bits, isGuessed := r.trees.guesses.values[cell.Addr]; isGuessed {
			return newConstant(bits)
		}
	}
	if storeIndex == None || r.ops[storeIndex].Kind == OpZero {
		return newConstant(r.trees.getInitialValue(cell))
	}
	return r.truncateToSize(r.substituteKnown(r.ops[storeIndex].Value), cell.Size)
}

func (r *recorder) emitStore(a program.Access, atomic bool, state *cellState, v symbolicValue) (*Op, *Node) {
	op, node := r.emitAccess(OpStore, a, atomic, state)
	op.Value, op.DataDependency = v.operand, v.dependency
	if atomic {
		op.PairedLoad, r.reservation.spansAtomic = state.lastAccess-1, true
	}
	state.lastStore, state.originLoad = state.lastAccess, v.originLoad
	if node != nil {
		node.Value, node.ValueFrom = v.operand, v.originLoad
	}
	return op, node
}

func (r *recorder) Load(a program.Access) program.Value {
	r.checkBounds(1)
	if e := r.prepareAccess(&a, isPlainAccess(&a)); e != nil {
		return r.loadFromRange(e, a)
	}
	state := r.getCellState(a.Cell, false)
	loc := state.loc
	if loc != None && r.assumeOnlyWriter(&a, &state) {
		state.loc = None
	}
	r.countRepeatedAccess(&a, &state)
	loaded := r.emitLoad(a, false, &state)
	if a.IsDivisible && state.loc != None {
		loaded = r.loadHighHalf(a, &state, loaded)
	}
	state.loc = loc
	r.cells[a.Addr] = state
	if len(r.counters.stores) > 0 && r.counters.stores[state.lastStore] != nil {
		return r.newCounterSymbol(loaded, r.loadCounter(r.counters.stores[state.lastStore], a.Size))
	}
	return r.newSymbol(loaded)
}

func (r *recorder) Store(a program.Access, v program.Value) {
	r.checkBounds(1)
	if e := r.prepareAccess(&a, isPlainAccess(&a)); e != nil {
		r.storeToRange(e, a, v)
		return
	}
	state := r.getCellState(a.Cell, true)
	r.countRepeatedAccess(&a, &state)
	if a.IsDivisible && a.Mode == models.Plain && state.loc != None {
		r.trees.recordDivisibleStore(state.loc)
	}
	if len(r.counters.symbols) == 0 || !r.storeCounter(a, &state, v) {
		r.emitStore(a, false, &state, r.resolveSymbol(v))
	}
	r.cells[a.Addr] = state
}

func (r *recorder) Update(a program.Access, f program.Func, v program.Value) program.Value {
	r.checkBounds(2)
	r.prepareAccess(&a, false)
	state := r.getCellState(a.Cell, true)
	if f == nil {
		a.Form |= models.FormSwap
	} else {
		a.Form |= models.FormFetchAndOp
	}
	old, updated := r.emitLoad(a, true, &state), r.resolveSymbol(v)
	if f != nil {
		updated.operand = r.applyFunc(f, old.operand, updated.operand)
	}
	op, _ := r.emitStore(a, true, &state, updated)
	op.UsesLoadedValue = f != nil
	r.cells[a.Addr] = state
	return r.newSymbol(old)
}

func (r *recorder) CompareAndSwap(a program.Access, expected, v program.Value, weak bool) (old, stored program.Value) {
	r.checkBounds(2)
	r.prepareAccess(&a, false)
	state, expectedValue := r.getCellState(a.Cell, true), r.resolveSymbol(expected)
	// Only the search can decide whether a weak or symbolic compare-and-swap succeeds.
	if state.loc == None && (weak || expectedValue.operand.Expr != None || r.getStoredValue(a.Cell, state.lastStore).Expr != None) {
		state.loc = r.trees.markShared(a.Cell)
	}
	a.Form |= models.FormCompareAndSwap
	if r.chooseWriteBack(a.Addr) {
		return r.emitWriteBack(a, state, expectedValue)
	}
	loaded := r.emitLoad(a, true, &state)
	before := state
	op, node := r.emitStore(a, true, &state, r.resolveSymbol(v))
	op.CompareDependency = expectedValue.dependency
	casResult := newConstant(computeEqual(loaded.operand.Bits, expectedValue.operand.Bits&a.GetMask()))
	if node != nil {
		op.Conditional, node.Conditional, node.Weak, node.Expected = true, true, weak, expectedValue.operand
		casResult = r.appendExpr(Expr{Kind: ExprStored, Node: op.Node})
	} else if casResult.Bits == 0 {
		op.Failed, state.lastStore, state.originLoad = true, before.lastStore, before.originLoad
	}
	r.cells[a.Addr] = state
	return r.newSymbol(loaded), r.newSymbol(symbolicValue{casResult, r.unionDependencies(loaded.dependency, expectedValue.dependency), models.NoNode})
}

func (r *recorder) Zero(addr models.Addr, size uint64, sourceID program.SourceID) {
	if size == 0 {
		return
	}
	r.checkBounds(1)
	r.zeroRanges(extent{addr, addr + models.Addr(size)}, sourceID)
	op, index := r.emitOp(OpZero, sourceID)
	op.Mode, op.Addr, op.Value = models.Init, addr, newConstant(size)
	insertIndex, _ := r.searchZeroOps(addr)
	r.zeroOps = slices.Insert(r.zeroOps, insertIndex, zeroOp{extent{addr, addr + models.Addr(size)}, index})
	for _, cell := range r.trees.allocatedCells[r.trees.findAllocatedIndex(addr):r.trees.findAllocatedIndex(addr+models.Addr(size))] {
		if r.trees.ranges.findRange(cell.Addr) == nil {
			r.Store(program.Access{Cell: cell, Mode: models.Init, SourceID: sourceID}, program.NewConst(0))
		}
	}
}
