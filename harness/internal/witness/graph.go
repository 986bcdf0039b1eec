package witness

import (
	"slices"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Details selects the optional parts of a witness.
type Details struct {
	// Trees, if not nil, runs the threads again for the stacks of their events.
	Trees *symexec.TreeCache
	// Termination is the error that ends the execution, or nil.
	Termination error
}

// ExpandGraph returns x as the hardware executes it: with its unshared accesses, and
// with the barriers that target has under assignment. The caller must hold the lock of x's trees.
func ExpandGraph(x *explore.Execution, target *barriers.Target, assignment barriers.Assignment, names litmus.DebugInfo, details Details) *verdict.Witness {
	refs := map[models.NodeID]models.Ref{models.InitialNode: models.Initial}
	var threads []*Thread
	var unordered []models.UnorderedRange
	casChoices, _ := new(explore.ConsistencyRechecker).FindCASChoices(x, ppo.New(target.Model.Axioms(), assignment.GetBarriers()))
	for index := range x.ThreadCount() {
		expander := threadExpander{
			x: x, target: target, assignment: assignment, refs: refs,
			threadIndex: index, thread: &Thread{ID: x.GetLastSegment(index).Thread.ID}, privateStores: map[models.Addr][]int{},
			storedSources: map[models.Addr]valueSources{}, loadedSources: map[int][]int{}, siteLoads: map[int32][]int32{},
			exchangeLoads: map[int32][]int{}, stacks: captureStacks(details.Trees, x.GetLastSegment(index), names),
		}
		if casChoices != nil {
			expander.casChoices = casChoices[index]
		}
		expander.expandOps()
		threads, unordered = append(threads, expander.thread), append(unordered, expander.unordered...)
	}
	w := Build(names, threads, details.Termination)
	for index := range x.ThreadCount() {
		w.Delays = append(w.Delays, describeDelays(details.Trees, x.GetLastSegment(index), names)...)
	}
	for id, node := range x.Graph().Nodes {
		if node.Kind == models.Load && !symexec.IsProxy(node.Addr) {
			w.Execution.GetEvent(refs[models.NodeID(id)]).From = refs[node.From]
		}
	}
	if target.Model.Axioms().IsLanguage {
		describeOptimizations(w, x, refs)
	}
	sequenceUnorderedRanges(w, target.Model, unordered)
	return w
}

// threadExpander converts the operations of one thread to events.
type threadExpander struct {
	x          *explore.Execution
	target     *barriers.Target
	assignment barriers.Assignment
	refs       map[models.NodeID]models.Ref // of all threads

	threadIndex   int
	thread        *Thread
	ops           []symexec.Op
	eventIndexes  []int                 // parallel to ops
	privateStores map[models.Addr][]int // the events that write each unshared cell
	unordered     []models.UnorderedRange
	stacks        map[int32]litmus.Stack // by op index
	currentStack  litmus.Stack           // of the op being expanded
	proxyCoIndex  int                    // of the latest store to a proxy

	casChoices []ppo.CASChoice
	// storedSources passes from the last store to a cell to the value of a later load.
	// loadedSources has the direct part of that for each load event.
	storedSources map[models.Addr]valueSources
	loadedSources map[int][]int
	siteLoads     map[int32][]int32 // the load ops of each site instance
	// exchangeLoads has the load event of each site instance whose store is an atomic.
	exchangeLoads map[int32][]int
}

func (e *threadExpander) expandOps() {
	for _, segment := range e.x.GetLastSegment(e.threadIndex).Path() {
		e.ops = append(e.ops, segment.Ops...)
	}
	e.eventIndexes = make([]int, len(e.ops))
	zeroedCells := map[int32][]models.Addr{} // the accessed unshared cells of each OpZero
	hasSharedStore := map[int32]bool{}       // for each OpZero
	for i := range e.ops {
		switch op := &e.ops[i]; {
		case op.PreviousAccess == symexec.None || e.ops[op.PreviousAccess].Kind != symexec.OpZero:
		case op.Node != symexec.None:
			hasSharedStore[op.PreviousAccess] = true
		case !op.IsInRange:
			zeroedCells[op.PreviousAccess] = append(zeroedCells[op.PreviousAccess], op.Addr)
		}
	}
	for i := range e.ops {
		e.currentStack = e.stacks[int32(i)]
		switch op := &e.ops[i]; op.Kind {
		case symexec.OpLoad, symexec.OpStore:
			if !isOmitted(op) {
				e.eventIndexes[i] = len(e.thread.Events)
				e.addAccess(op, int32(i))
			} else if op.Kind == symexec.OpStore {
				e.addOmittedStore(op)
			}
		case symexec.OpZero:
			e.addZeroingStores(i, zeroedCells[int32(i)], hasSharedStore[int32(i)])
		case symexec.OpBarrier:
			e.addSiteFences(op)
		case symexec.OpFence:
			e.addFence(op.Order, EventContext{Source: op.SourceID})
		case symexec.OpMembar:
			_, context := e.resolveSite(op)
			e.addFence(e.target.LowerMembar(op.Order), context)
		case symexec.OpControl:
			e.thread.AddControlDependency(e.findSources(op.AddressDependency).listAll())
		case symexec.OpBeginUnordered:
			e.unordered = append(e.unordered, models.UnorderedRange{Thread: e.threadIndex, Start: len(e.thread.Events), End: -1})
		case symexec.OpEndUnordered:
			e.closeUnorderedRange()
		case symexec.OpLanguageFence:
			if e.target.Model.Axioms().IsLanguage {
				e.addFence(op.Mode.GetFenceOrder(), EventContext{Source: op.SourceID, Stack: e.currentStack})
			}
		case symexec.OpDependencyUnion, symexec.OpSelect:
		}
	}
	e.closeUnorderedRange() // a fault may end the thread inside a range
}

// isOmitted reports whether op accesses a range or its proxy. No thread races on those.
func isOmitted(op *symexec.Op) bool { return op.IsInRange || symexec.IsProxy(op.Addr) }

// addOmittedStore keeps the value of a store to a range, such as a string's bytes. The stores
// of different threads are ordered as those to the proxy that precede them.
func (e *threadExpander) addOmittedStore(op *symexec.Op) {
	if !symexec.IsProxy(op.Addr) {
		store := program.CompletedAccess{Addr: op.Addr, SourceID: op.SourceID, Value: e.x.GetValue(e.threadIndex, op.Value), CoIndex: 1 + e.proxyCoIndex}
		e.thread.omittedStores = append(e.thread.omittedStores, store)
	} else if op.Node != symexec.None {
		e.proxyCoIndex = int(e.x.Graph().Nodes[e.x.GetNodeID(e.threadIndex, op.Node)].CoIndex)
	}
}

func (e *threadExpander) closeUnorderedRange() {
	if last := len(e.unordered) - 1; last >= 0 && e.unordered[last].End < 0 {
		e.unordered[last].End = len(e.thread.Events)
	}
}

func (e *threadExpander) resolveSite(op *symexec.Op) (models.Placement, EventContext) {
	context := EventContext{Source: op.SourceID, Stack: e.currentStack}
	if op.Site == 0 {
		return models.Placement{}, context
	}
	choice := e.getChoice(op)
	context.Site = e.assignment.GetLabel(choice)
	return choice.Placement, context
}

func (e *threadExpander) getChoice(op *symexec.Op) barriers.Choice {
	return e.assignment.GetChoice(barriers.SiteInstance{Thread: e.thread.ID, FirstOp: op.SiteInstance}, op.Site)
}

// addSiteFences adds an event for each instruction on one side of a site.
func (e *threadExpander) addSiteFences(op *symexec.Op) {
	if op.Site == 0 {
		return
	}
	_, context := e.resolveSite(op)
	context.IsAfter = op.Side == program.After
	for _, fence := range e.target.ListFences(e.getChoice(op).Site, op.Side) {
		if fence.Barrier&models.ControlDependency != 0 {
			for _, load := range e.siteLoads[op.SiteInstance] {
				e.thread.AddControlDependency(e.findSources(load).listAll())
			}
			e.thread.AddControlDependency(e.exchangeLoads[op.SiteInstance])
		}
		e.addFence(fence.Barrier, context)
	}
}

func (e *threadExpander) addFence(mask models.Barrier, context EventContext) {
	if mask != 0 {
		e.thread.AddEvent(models.Event{Kind: models.Fence, Barrier: mask}, context)
	}
}

// addZeroingStores expands the OpZero at index to a store for each of cells. If there is
// none, and no store to a shared cell follows, one store represents the range.
func (e *threadExpander) addZeroingStores(index int, cells []models.Addr, hasSharedStore bool) {
	op := e.ops[index]
	if len(cells) == 0 && !hasSharedStore {
		cells = []models.Addr{op.Addr}
	}
	slices.Sort(cells)
	for _, addr := range cells {
		op.Kind, op.Addr, op.Size, op.Value = symexec.OpStore, addr, 8, symexec.Operand{Expr: symexec.None}
		e.addAccess(&op, int32(index))
	}
}

// addExchangeLoad adds the load of a store that placement makes an atomic, and returns that store.
func (e *threadExpander) addExchangeLoad(store symexec.Op, placement models.Placement, context EventContext) *symexec.Op {
	store.Atomic, store.Form = true, store.Form|models.FormSwap
	load := models.Event{Kind: models.Load, Loc: store.Addr, Addr: e.findSources(store.AddressDependency).direct}
	load.SetForm(store.Form | placement.GetForm(models.Load, true))
	for index := range e.thread.Events {
		if event := &e.thread.Events[index]; event.IsWrite() && event.Loc == store.Addr {
			load.From, load.Value = models.Ref{Thread: e.threadIndex, Index: index}, event.Value
		}
	}
	e.exchangeLoads[store.SiteInstance] = []int{len(e.thread.Events)}
	e.thread.AddEvent(load, context)
	return &store
}

// isUnusedDefault reports whether the shared op zeroes a cell that no other event of the execution
// accesses. Reports omit it, or a new array would fill them.
func (e *threadExpander) isUnusedDefault(op *symexec.Op) bool {
	if op.Mode != models.Init || op.Value != (symexec.Operand{Expr: symexec.None}) {
		return false
	}
	nodes := e.x.Graph().Nodes
	store := &nodes[e.x.GetNodeID(e.threadIndex, op.Node)]
	return len(e.x.Graph().CO[store.Loc]) == 1 && !slices.ContainsFunc(nodes, func(n models.Node) bool { return n.Kind == models.Load && n.Loc == store.Loc })
}

func (e *threadExpander) addAccess(op *symexec.Op, opIndex int32) {
	placement, context := e.resolveSite(op)
	context.Shared = op.Node != symexec.None && !e.isUnusedDefault(op)
	if placement.IsAtomicStore {
		op = e.addExchangeLoad(*op, placement, context)
	}
	index := len(e.thread.Events)
	event := models.Event{
		Kind: models.Kind(op.Kind), Mode: op.Mode, Loc: op.Addr, From: models.Initial, Failed: op.Failed,
		Value: e.x.GetValue(e.threadIndex, op.Value) & program.Cell{Size: op.Size}.GetMask(),
	}
	event.SetForm(op.Form | placement.GetForm(event.Kind, op.Atomic))
	if event.Kind == models.Load && placement.After&models.ControlDependency != 0 {
		e.siteLoads[op.SiteInstance] = append(e.siteLoads[op.SiteInstance], opIndex)
	}
	switch earlier := e.privateStores[op.Addr]; {
	case op.Node != symexec.None:
		id := e.x.GetNodeID(e.threadIndex, op.Node)
		node := &e.x.Graph().Nodes[id]
		e.refs[id] = models.Ref{Thread: e.threadIndex, Index: index}
		event.CoIndex, event.Failed = int(node.CoIndex), op.Conditional && node.CoIndex == 0
		_, allocated := program.FindArenaOwner(op.Addr)
		context.uninitialized = allocated && node.From == models.InitialNode
	case event.IsWrite():
		e.privateStores[op.Addr], event.CoIndex = append(earlier, index), len(earlier)+1
	case event.Kind == models.Load && op.PreviousStore != symexec.None && e.ops[op.PreviousStore].Node != symexec.None:
		event.From = models.Ref{Thread: e.threadIndex, Index: e.eventIndexes[op.PreviousStore]} // no other thread stores to the cell
	case event.Kind == models.Load && len(earlier) > 0:
		event.From = models.Ref{Thread: e.threadIndex, Index: earlier[len(earlier)-1]}
	}
	e.setDependencies(&event, op)
	e.thread.AddEvent(event, context)
}
