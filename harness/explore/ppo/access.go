package ppo

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// getForm returns the form of op under placement p. For AtomicEither it has the weaker data flow.
func (t *Table) getForm(op *symexec.Op, p models.Placement) models.AccessForm {
	if p.Atomic == models.AtomicEither && t.hasPickRule {
		p.Atomic = models.AtomicSingle
	}
	return op.Form | p.GetForm(getKind(op), op.Atomic)
}

func getKind(op *symexec.Op) models.Kind {
	if op.Kind == symexec.OpLoad {
		return models.Load
	}
	return models.Store
}

func (t *Table) classifyAccess(kind models.Kind, form models.AccessForm) models.EventSet {
	event := models.Event{Kind: kind}
	event.SetForm(form)
	return t.axioms.ClassifyEvent(&event)
}

// getEventSets returns the event sets that contain op under placement p, whatever its result.
func (t *Table) getEventSets(op *symexec.Op, p models.Placement) models.EventSet {
	form := t.getForm(op, p)
	eventSets := t.classifyAccess(getKind(op), form)
	if op.Atomic && t.axioms.IsIndivisible(form, form.GetOperation() == models.FormCompareAndSwap) {
		eventSets = t.classifyAccess(models.Load, form) | t.classifyAccess(models.Store, form)
	}
	if p.Atomic == models.AtomicEither {
		eventSets &^= models.AcquireReleaseStores
	}
	return eventSets
}

// applyAccess applies the rules to the op at index i. An atomic's load also handles its store.
func (w *walker) applyAccess(i int) {
	op := &w.source.Ops[i]
	if op.Atomic && op.Kind == symexec.OpStore {
		return
	}
	placement := w.getCommonPlacement(op)
	switch {
	case op.Atomic:
		w.applyAtomic(i, placement)
	case placement.IsAtomicStore:
		w.applyAtomicStore(i, placement)
	default:
		w.applyNode(i, op, op, w.getForm(op, placement), w.getEventSets(op, placement))
	}
	if placement.After&models.ControlDependency != 0 && (op.Kind == symexec.OpLoad || placement.IsAtomicStore) {
		if w.state.loadSiteInstance != op.SiteInstance {
			w.state.loadSiteInstance, w.state.siteLoads = op.SiteInstance, 0
		}
		w.state.siteLoads = w.sets.computeUnion(w.state.siteLoads, w.sets.getAllSources(w.ops[i].result))
	}
}

// applyAtomic applies the rules to the load at index i and to the store after it.
func (w *walker) applyAtomic(i int, placement models.Placement) {
	load, store := &w.source.Ops[i], &w.source.Ops[i+1]
	form, loadSets := w.getForm(load, placement), w.getEventSets(load, placement)
	isIndivisible := w.isIndivisible(i+1, form)
	if isIndivisible {
		w.applyNode(i, load, store, form, loadSets|w.classifyAccess(models.Store, form))
		w.ops[i+1] = w.ops[i]
		if store.Failed {
			w.ops[i+1].stored = w.getOpState(load.PreviousAccess).stored
		}
	} else {
		w.applyNode(i, load, load, form, loadSets)
		if w.ops[i+1] = w.ops[i]; !store.Failed {
			w.applyNode(i+1, store, store, form, w.getEventSets(store, placement))
		}
		w.applyAtomicDataFlow(i+1, form, &w.ops[i+1].stored)
	}
	if store.Node == symexec.None {
		return
	}
	node := w.getNode(store.Node)
	node.IsIndivisible = isIndivisible
	node.CanFailSpuriously = w.axioms.SpuriousFailure && (!form.Has(models.FormSingle) || placement.Atomic == models.AtomicEither)
}

// applyAtomicStore applies the rules to the store at index i as an exchange. Its load always
// reads the thread's previous store, so it needs no node. The op's result is that of the load.
func (w *walker) applyAtomicStore(i int, placement models.Placement) {
	store := w.source.Ops[i]
	store.Atomic, store.Form = true, store.Form|models.FormSwap
	form, state := w.getForm(&store, placement), &w.ops[i]
	if w.axioms.IsIndivisible(form, false) {
		w.applyNode(i, &store, &store, form, w.getEventSets(&store, placement))
		state.result = valueSources{direct: state.predecessors}
		return
	}
	load := store
	load.Kind, load.Node, load.DataDependency = symexec.OpLoad, symexec.None, symexec.None
	w.applyNode(i, &load, &load, form, w.getEventSets(&load, placement))
	loaded := state.result
	store.PreviousAccess, store.PairedLoad = w.firstOp+int32(i), w.firstOp+int32(i)
	w.applyNode(i, &store, &store, form, w.getEventSets(&store, placement))
	state.result = loaded
}

// applyNode applies the rules to one node of the global order, which consists of op, at
// index i, and lastOp.
func (w *walker) applyNode(i int, op, lastOp *symexec.Op, form models.AccessForm, eventSets models.EventSet) {
	state := &w.ops[i]
	previous := w.getOpState(op.PreviousAccess)
	state.sameCell, state.stored = previous.sameCell, storedValue{}
	predecessors := w.sets.collectEventSets(w.getCommonPredecessors(op), w.state.orderedBefore[:], eventSets)
	if op.Kind == symexec.OpLoad && symexec.IsProxy(op.Addr) {
		// The program lacks this load, so it must not extend a fence that orders only loads to later stores.
		predecessors = w.sets.computeIntersection(predecessors, w.getStorePredecessors())
	}
	predecessors = w.sets.collectEventSets(predecessors, state.sameCell[:], eventSets)
	deps := w.getDependencies(op, lastOp, form)
	var result valueSources
	if op.Kind == symexec.OpLoad {
		predecessors = w.sets.computeUnion(predecessors, w.getForwardedPredecessors(op, &previous.stored, eventSets))
		result = w.sets.mergeSources(previous.stored.sources, valueSources{picks: deps.picks})
		deps.picks = w.sets.getAllSources(result)
		w.NeedsResolution = w.NeedsResolution || previous.stored.isUnresolved
	}
	w.NeedsResolution = w.NeedsResolution || deps.picks != 0 && len(w.UnresolvedStores) > 0
	if lastOp.Kind == symexec.OpLoad {
		state.stored = previous.stored
	} else {
		state.stored.sources.picks = deps.picks
	}
	predecessors = w.sets.computeUnion(predecessors, w.applyDependencyRules(state, eventSets, &deps))
	predecessors = w.sets.computeUnion(predecessors, w.getGroupPredecessors(op, eventSets, &deps))

	state.predecessors = predecessors
	if op.Node != symexec.None {
		state.predecessors = w.sets.newSingleton(op.Node)
		w.fillNode(op, state.predecessors, eventSets, predecessors)
		if w.axioms.IsLanguage && op.Kind == symexec.OpLoad && op.Mode >= models.Acquire && op.Mode != models.Release {
			w.state.languageAcquires = w.sets.computeUnion(w.state.languageAcquires, state.predecessors)
		}
	}
	if op.Kind == symexec.OpLoad || w.axioms.StoreResultDependencies {
		result.direct = w.sets.computeUnion(result.direct, state.predecessors)
	}
	state.result = result
	w.applySuccessorRules(state, eventSets)
	w.applyProgramOrderRules(op, eventSets, state.predecessors)
	if lastOp.Kind == symexec.OpStore && lastOp.Node != symexec.None {
		node := w.getNode(lastOp.Node)
		node.ForwardedToLoad, _ = w.findMaximalNodes(w.sets.collectEventSets(0, state.stored.readers[:], models.Loads))
		node.ForwardedToAcquire, _ = w.findMaximalNodes(w.sets.collectEventSets(0, state.stored.readers[:], models.Loads|models.Acquires))
	}
}

// getStorePredecessors returns the nodes that precede every later store.
func (w *walker) getStorePredecessors() setID {
	predecessors := w.getCommonPredecessors(&symexec.Op{Kind: symexec.OpStore, SiteInstance: symexec.None})
	return w.sets.collectEventSets(w.sets.computeUnion(predecessors, w.state.control), w.state.orderedBefore[:], models.Stores)
}

// getForwardedPredecessors returns the nodes that precede load because of the thread's last
// store to its cell, unless the explorer adds them with the load's rf edge.
func (w *walker) getForwardedPredecessors(load *symexec.Op, stored *storedValue, eventSets models.EventSet) (predecessors setID) {
	if load.Node == symexec.None && w.axioms.GlobalRelations&models.RFI != 0 {
		predecessors = w.getOpState(load.PreviousStore).predecessors
	}
	if load.Node == symexec.None {
		predecessors = w.sets.collectEventSets(predecessors, stored.readers[:], eventSets)
	}
	return predecessors
}

// fillNode fills the node of op. singleton contains just that node.
func (w *walker) fillNode(op *symexec.Op, singleton setID, eventSets models.EventSet, predecessors setID) {
	node := w.getNode(op.Node)
	node.Predecessors, predecessors = w.findMaximalNodes(predecessors)
	node.IsAcquire = eventSets&models.Acquires != 0
	// A conditional store may fail, so transitivity through it cannot be assumed.
	if node.closure = singleton; !op.Conditional {
		node.closure = w.sets.computeUnion(predecessors, singleton)
	}
	w.IsRelaxed = w.IsRelaxed || op.Conditional || w.sets.computeUnion(predecessors, w.state.lastSharedAccess) != predecessors
	w.state.lastSharedAccess = singleton
}

// applySuccessorRules applies the other rules that order an access before later accesses.
func (w *walker) applySuccessorRules(state *opState, eventSets models.EventSet) {
	w.sets.addToEventSets(w.state.earlierAccesses[:], eventSets, state.predecessors)
	for i := range w.axioms.PPORules {
		switch rule := &w.axioms.PPORules[i]; {
		case eventSets&rule.From == 0:
		case rule.Relation == models.SameLocation:
			w.sets.addToEventSets(state.sameCell[:], rule.To, state.predecessors)
		case rule.Relation == models.Forwarded && eventSets&models.Stores != 0:
			w.sets.addToEventSets(state.stored.readers[:], rule.To, state.predecessors)
		}
	}
}
