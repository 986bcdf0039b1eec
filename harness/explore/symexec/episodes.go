package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// episode is a thread's consecutive accesses to one range, with no barrier and no other shared
// access between them. Every model orders them alike with respect to other threads. It starts
// with a load of the range's proxy. Its stores lie between two stores to that proxy.
type episode struct {
	*rangeUse
	snapshotID uint64
	// root is the shared load on which the address of each access depends, or None.
	root int32
	// changes has the stores so far. Its map is nil if there are none.
	changes snapshot
	// mode is that of the stores to the proxy: Init while the episode has only allocated.
	mode     models.Mode
	sourceID program.SourceID
	hasGuard bool
}

// rangeUse summarises a thread's episodes of one range.
type rangeUse struct {
	*cellRange
	// lastRoot is the root of the latest episode.
	lastRoot int32
	// loadedAddr is the address of the latest load that had a guard, or 0.
	loadedAddr models.Addr
}

// episodeTracker is the part of a recorder that serves ranges.
type episodeTracker struct {
	open []*episode
	// uses has an element for each range that the thread has accessed.
	uses []*rangeUse
	// barrierCount is the number of barriers so far.
	barrierCount int32
	// isAccessingProxy is set during an access to a proxy, which ends no episode.
	isAccessingProxy bool
	// firstRace is zero, or evaluates to 1 + the index of one of guards that has read a busy proxy.
	guards    []guard
	firstRace Operand
}

// guard is a second load of a proxy, in an episode that loads. The thread branches on the first one,
// which keeps its later stores out of the graph until then. So only a guard can read a store that
// depends on those. The thread branches on its guards when it ends or blocks.
//
// A store to the proxy follows the earlier guards, while a store to a cell need not follow the loads of
// other cells. So once a thread has loaded from a range, each episode that stores also ends with a guard.
type guard struct {
	cells  *cellRange
	addr   models.Addr
	loaded Operand
}

// abortAfterRangeChange ends a run whose earlier ops belong to other ranges. The cache is stale.
func (r *recorder) abortAfterRangeChange() {
	r.results = r.results[:0]
	r.abortThread(End{Kind: EndRedundant})
}

func isPlainAccess(a *program.Access) bool {
	return a.Site == 0 && a.Form == 0 && (a.Mode == models.Plain || a.Mode == models.Final || a.Mode == models.Init)
}

// prepareAccess precedes each access. It returns the episode of a plain access to a range, or nil.
func (r *recorder) prepareAccess(a *program.Access, isPlain bool) *episode {
	if len(r.trees.ranges.ranges) == 0 || r.episodes.isAccessingProxy {
		return nil
	}
	cells := r.trees.ranges.findRange(a.Addr)
	switch {
	case cells == nil:
		if state, found := r.cells[a.Addr]; found && state.loc != None || !found && r.trees.isShared(a.Addr) {
			r.closeEpisodes()
		}
		return nil
	case !isPlain:
		r.trees.excludeCell(a.Addr)
		r.abortAfterRangeChange()
	}
	return r.openEpisode(cells, a)
}

// countRepeatedAccess makes the shared cell of a a range, if the thread accesses it often between two barriers.
func (r *recorder) countRepeatedAccess(a *program.Access, state *cellState) {
	if state.loc == None {
		return
	}
	if state.barrierCount != r.episodes.barrierCount || !isPlainAccess(a) {
		state.barrierCount, state.repeatCount = r.episodes.barrierCount, 0
	}
	state.repeatCount++
	if state.repeatCount == minRepeatedAccesses && !IsProxy(a.Addr) && r.trees.addRange(extent{a.Addr, a.Addr + models.Addr(a.Size)}, a.Addr) {
		r.abortAfterRangeChange()
	}
}

// findRoot returns the shared load from which the address of a derives, through unshared loads, or None.
func (r *recorder) findRoot(a *program.Access) int32 {
	const maxChainLength = 8
	dependency := r.resolveSymbol(program.Value{SymbolID: a.AddressDependency}).dependency
	for i := 0; i < maxChainLength && dependency != None; i++ {
		switch op := &r.ops[dependency]; {
		case op.Kind == OpLoad && op.Node != None && !op.Atomic:
			return dependency
		case op.Kind == OpLoad && !op.Atomic || op.Kind == OpDependencyUnion:
			dependency = op.AddressDependency
		default:
			return None
		}
	}
	return None
}

// openEpisode returns the open episode of cells that covers the access a.
func (r *recorder) openEpisode(cells *cellRange, a *program.Access) *episode {
	root := int32(None)
	if !cells.ignoresRoots {
		root = r.findRoot(a)
	}
	if index := slices.IndexFunc(r.episodes.open, func(e *episode) bool { return e.cellRange == cells }); index >= 0 {
		e := r.episodes.open[index]
		if e.root == None || e.root == root {
			return e
		}
		r.closeEpisode(e)
		r.episodes.open = slices.Delete(r.episodes.open, index, index+1)
	}
	e := &episode{rangeUse: r.getRangeUse(cells), root: root, sourceID: a.SourceID}
	if e.lastRoot != None && e.lastRoot != root {
		cells.ignoresRoots, r.trees.dropsSegments, r.trees.isStale = true, true, true
		r.abortAfterRangeChange()
	}
	e.lastRoot = root
	_, hasAccessed := r.cells[cells.proxy.Addr]
	if owner, isOwned := program.FindArenaOwner(a.Addr); isOwned && owner == r.thread && !hasAccessed && a.Mode == models.Init {
		e.mode = models.Init // no other thread can have stored to the range yet
	} else {
		var loaded program.Value
		r.accessProxy(e, func(proxy program.Access) { loaded = r.Load(proxy) })
		if e.snapshotID = r.concretize(r.resolveSymbol(loaded).operand, nil); e.snapshotID&busyFlag != 0 {
			r.trees.splitRange(cells, a.Addr, models.Addr(e.snapshotID&^busyFlag))
			r.abortAfterRangeChange()
		}
	}
	r.episodes.open = append(r.episodes.open, e)
	return e
}

func (r *recorder) getRangeUse(cells *cellRange) *rangeUse {
	index := slices.IndexFunc(r.episodes.uses, func(use *rangeUse) bool { return use.cellRange == cells })
	if index < 0 {
		index, r.episodes.uses = len(r.episodes.uses), append(r.episodes.uses, &rangeUse{cellRange: cells, lastRoot: None})
	}
	return r.episodes.uses[index]
}

func (r *recorder) accessProxy(e *episode, perform func(program.Access)) {
	proxy := program.Access{Cell: e.proxy, Mode: e.mode, SourceID: e.sourceID}
	if e.root != None {
		proxy.AddressDependency = r.newSymbol(symbolicValue{newConstant(0), e.root, models.NodeID(r.ops[e.root].Node)}).SymbolID
	}
	r.episodes.isAccessingProxy = true
	perform(proxy)
	r.episodes.isAccessingProxy = false
}

// beginStores precedes each store of e, which is to addr.
func (r *recorder) beginStores(e *episode, addr models.Addr, mode models.Mode) {
	if mode != models.Init {
		defer func() { e.mode = models.Plain }()
	}
	if e.changes.stores == nil {
		e.changes.stores = map[models.Addr]uint64{}
		r.accessProxy(e, func(proxy program.Access) { r.Store(proxy, program.NewConst(busyFlag|uint64(addr))) })
	}
}

func (r *recorder) closeEpisode(e *episode) {
	if e.changes.stores == nil {
		return
	}
	id := r.trees.ranges.internSnapshot(e.snapshotID, e.changes.zeroed, e.changes.stores)
	r.accessProxy(e, func(proxy program.Access) { r.Store(proxy, program.NewConst(id)) })
	if e.loadedAddr != 0 {
		r.addGuard(e, e.loadedAddr)
	}
}

// closeEpisodes precedes each operation that can order the thread's accesses with those of another thread.
func (r *recorder) closeEpisodes() {
	for _, e := range r.episodes.open {
		r.closeEpisode(e)
	}
	r.episodes.open = r.episodes.open[:0]
}

// prepareBarrier precedes each barrier.
func (r *recorder) prepareBarrier() {
	r.episodes.barrierCount++
	r.closeEpisodes()
}

// getRangeCellState is getCellState for a cell of a range.
func (r *recorder) getRangeCellState(addr models.Addr) cellState {
	state, found := r.cells[addr]
	if !found {
		zeroOp := r.findZeroOp(addr, 0)
		state = cellState{loc: None, lastAccess: zeroOp, lastStore: zeroOp, originLoad: models.NoNode}
	}
	return state
}

func (r *recorder) addGuard(e *episode, addr models.Addr) {
	tracker := &r.episodes
	if e.hasGuard, e.loadedAddr = true, addr; len(tracker.guards) == 0 {
		tracker.firstRace = newConstant(0)
	}
	r.accessProxy(e, func(proxy program.Access) {
		proxy.Mode = models.Plain
		tracker.guards = append(tracker.guards, guard{e.cellRange, addr, r.resolveSymbol(r.Load(proxy)).operand})
	})
	race := r.applyFunc(selectIfBusy, tracker.guards[len(tracker.guards)-1].loaded, newConstant(uint64(len(tracker.guards))))
	tracker.firstRace = r.applyFunc(computeMax, tracker.firstRace, race)
}

func selectIfBusy(proxyValue, result uint64) uint64 { return proxyValue / busyFlag * result }

func computeMax(a, b uint64) uint64 { return max(a, b) }

// checkGuards precedes the end of a thread, and each point at which it blocks.
func (r *recorder) checkGuards() {
	guards := r.episodes.guards
	if r.episodes.guards = nil; len(guards) == 0 {
		return
	}
	if number := r.concretize(r.episodes.firstRace, nil); number != 0 {
		g := guards[number-1]
		r.trees.splitRange(g.cells, g.addr, models.Addr(r.concretize(g.loaded, nil)&^busyFlag))
		r.abortAfterRangeChange()
	}
}

func (r *recorder) loadFromRange(e *episode, a program.Access) program.Value {
	if !e.hasGuard {
		r.addGuard(e, a.Addr)
	}
	e.changes.previous = r.trees.ranges.getSnapshot(e.snapshotID)
	bits, found := e.changes.findValue(a.Addr)
	if !found && a.Addr >= program.ArenaSize { // the load may read uninitialised memory
		r.trees.splitRange(e.cellRange, a.Addr, a.Addr)
		r.abortAfterRangeChange()
	} else if !found {
		bits = r.trees.getInitialValue(a.Cell)
	}
	state := r.getRangeCellState(a.Addr)
	loaded := r.emitLoad(a, false, &state)
	op := &r.ops[state.lastAccess]
	op.Value, op.IsInRange, loaded.operand = newConstant(bits), true, newConstant(bits)
	r.cells[a.Addr] = state
	return r.newSymbol(loaded)
}

func (r *recorder) storeToRange(e *episode, a program.Access, v program.Value) {
	value := r.resolveSymbol(v)
	if value.operand.Expr != None {
		r.trees.excludeCell(a.Addr)
		r.abortAfterRangeChange()
	}
	r.beginStores(e, a.Addr, a.Mode)
	e.changes.stores[a.Addr] = value.operand.Bits & a.GetMask()
	state := r.getRangeCellState(a.Addr)
	op, _ := r.emitStore(a, false, &state, value)
	op.IsInRange = true
	r.cells[a.Addr] = state
}

// zeroRanges precedes the OpZero of zeroed.
func (r *recorder) zeroRanges(zeroed extent, sourceID program.SourceID) {
	table := &r.trees.ranges
	table.recordAllocation(zeroed)
	for index, _ := table.searchRanges(zeroed.start); index < len(table.ranges) && table.ranges[index].start < zeroed.end; index++ {
		if cells := table.ranges[index]; !cells.isDissolved {
			addr := max(cells.start, zeroed.start)
			e := r.openEpisode(cells, &program.Access{Cell: program.Cell{Addr: addr}, Mode: models.Init, SourceID: sourceID})
			r.beginStores(e, addr, models.Init)
			e.changes.zeroed = append(e.changes.zeroed, zeroed)
		}
	}
}
