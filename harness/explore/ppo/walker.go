package ppo

import (
	"math/bits"
	"slices"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// nodesByEventSet holds one node set for each bit of a models.EventSet.
type nodesByEventSet [models.EventSetCount]setID

// nodesByCellSet is nodesByEventSet for Loads, Stores and Acquires, the only targets of
// the rules between two accesses to one cell.
type nodesByCellSet [3]setID

func (s *setArena) addToEventSets(nodes []setID, eventSets models.EventSet, id setID) {
	for ; eventSets != 0 && id != 0; eventSets &= eventSets - 1 {
		i := bits.TrailingZeros8(uint8(eventSets))
		nodes[i] = s.computeUnion(nodes[i], id)
	}
}

func (s *setArena) collectEventSets(into setID, nodes []setID, eventSets models.EventSet) setID {
	for eventSets &= models.EventSet(1<<len(nodes) - 1); eventSets != 0; eventSets &= eventSets - 1 {
		into = s.computeUnion(into, nodes[bits.TrailingZeros8(uint8(eventSets))])
	}
	return into
}

// threadState summarises the constraints that a thread's ops so far put on its later ops.
type threadState struct {
	earlierAccesses nodesByEventSet // the accesses that a fence here could order
	orderedBefore   nodesByEventSet // nodes that precede every later access in the event set
	control         setID           // loads that a branch depends on
	addresses       setID           // loads that an address depends on
	earlierPicks    setID           // the pick dependencies of the loads that a fence here could order
	// languageAcquires has the acquiring loads, on a language model. No compiler moves a store before one.
	languageAcquires setID
	// siteLoads holds what the site instance loadSiteInstance loaded.
	siteLoads        setID
	loadSiteInstance int32
	lastSharedAccess setID
	accessGroups     []accessGroup
	unordered        unorderedGroup
	order            orderState
}

func (s threadState) cloneState() threadState {
	s.accessGroups = slices.Clone(s.accessGroups)
	return s
}

type opState struct {
	// predecessors precede every successor of the op. For a shared op, the set is just its node.
	predecessors setID
	// result holds the sources of the value that the op produces.
	result valueSources
	// sameCell precedes later accesses to the op's cell.
	sameCell nodesByCellSet
	stored   storedValue
}

// walker applies the model's ppo rules to one segment.
type walker struct {
	*Table
	*Segment
	source  *symexec.Segment
	choices []CASChoice
}

var emptyOpState opState

func (w *walker) getOpState(index int32) *opState {
	if index == symexec.None {
		return &emptyOpState
	}
	s := w.Segment
	for index < s.firstOp {
		if index < s.jump.firstOp {
			s = s.jump
		} else {
			s = s.parent
		}
	}
	return &s.ops[index-s.firstOp]
}

func (w *walker) applyRules() {
	for i := range w.source.Ops {
		if w.opOrders != nil {
			w.updateNodeOrders(i)
		}
		switch op := &w.source.Ops[i]; op.Kind {
		case symexec.OpLoad, symexec.OpStore, symexec.OpZero:
			w.applyAccess(i)
		case symexec.OpBarrier:
			if placement := w.getCommonPlacement(op); op.Side == program.Before {
				w.applyFence(placement.Before)
			} else {
				w.applyTrailingBarrier(placement.After, op.SiteInstance)
			}
		case symexec.OpMembar:
			if w.barriers.LowerMembar != nil {
				w.applyFence(w.barriers.LowerMembar(op.Order))
			}
		case symexec.OpControl:
			w.addControlDependency(w.sets.getAllSources(w.getOpState(op.AddressDependency).result))
		case symexec.OpFence:
			w.applyFence(op.Order)
		case symexec.OpSelect:
			condition := valueSources{picks: w.sets.getAllSources(w.getOpState(op.DataDependency).result)}
			w.ops[i].result = w.sets.mergeSources(w.getOpState(op.AddressDependency).result, condition)
		case symexec.OpDependencyUnion:
			w.ops[i].result = w.sets.mergeSources(w.getOpState(op.AddressDependency).result, w.getOpState(op.DataDependency).result)
		case symexec.OpBeginUnordered:
			w.state.unordered.isOpen = true
		case symexec.OpEndUnordered:
			w.closeGroup()
		case symexec.OpLanguageFence:
			if w.axioms.IsLanguage {
				w.applyFence(op.Mode.GetFenceOrder())
			}
		}
	}
	if w.source.CanContinue() || len(w.source.End.Iteration.SilentStores) > 0 {
		var ordered setID
		predecessors := w.sets.collectEventSets(w.state.control, w.state.orderedBefore[:], models.Stores)
		if !w.state.unordered.isOpen {
			plainStore := symexec.Op{Kind: symexec.OpStore, SiteInstance: symexec.None}
			predecessors = w.sets.computeUnion(predecessors, w.getCommonPredecessors(&plainStore))
		}
		w.BeforeStores, ordered = w.findMaximalNodes(predecessors)
		if spinCheck := w.source.End.SpinCheck; spinCheck != nil {
			ordered = w.sets.computeUnion(ordered, w.state.languageAcquires)
			w.StoresMayBypassSpinCheck = slices.ContainsFunc(spinCheck.Loads, func(dependency int32) bool {
				return w.sets.computeUnion(ordered, w.sets.getAllSources(w.getOpState(dependency).result)) != ordered
			})
		}
	}
}

func (w *walker) applyFence(order models.Barrier) {
	if order == 0 {
		return
	}
	w.orderFence(order)
	hasSync := order&models.InstructionSync != 0
	for i := range w.axioms.PPORules {
		var sources setID
		switch rule := &w.axioms.PPORules[i]; {
		case rule.Relation == models.ControlThenSync && hasSync:
			sources = w.state.control
		case rule.Relation == models.AddressThenSync && hasSync:
			sources = w.state.addresses
		case rule.Relation != models.Fenced || rule.Fence&order != rule.Fence:
		case rule.FollowsPick:
			sources = w.state.earlierPicks
		default:
			sources = w.sets.collectEventSets(0, w.state.earlierAccesses[:], rule.From)
		}
		w.sets.addToEventSets(w.state.orderedBefore[:], w.axioms.PPORules[i].To, sources)
	}
}

// applyTrailingBarrier applies the barrier after a site instance, which may branch on the
// value that the instance loaded.
func (w *walker) applyTrailingBarrier(order models.Barrier, siteInstance int32) {
	w.applyFence(order)
	if order&models.ControlDependency != 0 && w.state.loadSiteInstance == siteInstance {
		w.addControlDependency(w.state.siteLoads)
		w.orderBranch(w.state.order.siteLoads)
	}
	if order&models.ControlSync != 0 {
		w.applyFence(models.InstructionSync)
	}
}
