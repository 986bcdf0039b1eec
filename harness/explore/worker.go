package explore

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// worker explores a subtree of the search tree. Each step modifies the graph, recurses,
// and undoes the modification.
type worker struct {
	Execution
	choiceStack
	pass         *pass
	visitor      Visitor
	inspector    Inspector // may be nil
	extraChecker models.Checker

	deferredReads  []models.NodeID // loads that were deferred, including those resolved since
	blockedThreads []int           // indexes of the threads that are blocked
	predictions    []prediction
	rechecker      ConsistencyRechecker
}

// exploreFromRoots adds one thread for each segment in roots, and explores from there.
func (w *worker) exploreFromRoots(roots []*symexec.Segment) {
	before := w.takeSnapshot()
	hasCapacity := true
	for _, root := range roots {
		hasCapacity = hasCapacity && w.addThread(root)
	}
	if hasCapacity {
		w.enumerateCoPositions(0)
	}
	w.restoreSnapshot(before)
}

// exploreChild adds the segment that follows result in thread t, and explores from there.
func (w *worker) exploreChild(t int, result uint64) {
	w.extendThread(t, result, w.enumerateCoPositions)
}

// extendThread adds the segment that follows result in thread t, calls explore with the ID of
// its first node, and removes the segment again.
func (w *worker) extendThread(t int, result uint64, explore func(firstNode models.NodeID)) {
	// Check for cancellation here too: recording one segment can take as long as many other steps.
	if w.pass.ctx.Err() != nil {
		w.pass.requestStop(stopCancelled)
		return
	}
	thread := &w.threads[t]
	parent, order, nodeCount, exprCount := thread.segment, thread.order, len(thread.nodes), len(thread.exprs)
	segment := w.trees.GetChild(parent, result)
	if segment == nil {
		w.pass.requestStop(stopRestart)
		return
	}
	before := w.takeSnapshot()
	if w.addSegmentEvents(t, segment) {
		explore(models.NodeID(before.nodeCount))
	}
	w.restoreSnapshot(before)
	thread = &w.threads[t] // addThread may have reallocated w.threads
	thread.segment, thread.order, thread.nodes, thread.exprs = parent, order, thread.nodes[:nodeCount], thread.exprs[:exprCount]
}

func (w *worker) satisfiesExtraAxioms() bool {
	return w.extraChecker == nil || w.extraChecker.IsConsistent(&w.graph)
}

// extendGraph performs the first applicable step. The step is a function of the graph,
// and its options are mutually exclusive, so no execution is visited twice.
func (w *worker) extendGraph() {
	if w.shouldPruneBlocked() || len(w.speculations) > 0 && w.hasUselessSpeculation() {
		return
	}
	for _, load := range w.deferredReads {
		switch {
		case w.graph.Nodes[load].From != models.NoNode:
		case w.hasNewCandidate(load):
			w.enumerateRf(load)
			return
		case !w.canDeferRead(load):
			return
		}
	}
	if load := w.findPromiseInput(); load != models.NoNode && !w.canDeferRead(load) {
		w.enumerateRf(load)
		return
	}
	isHandled, hasPendingNode := w.verifyPredictions()
	if isHandled {
		return
	}
	for _, store := range w.conditionalStores {
		if w.nodes[store].casResult != casUndecided {
			continue
		}
		if isEqual, status := w.evaluateComparison(store); status != statusPending {
			w.resolveConditionalStore(store, isEqual)
			return
		}
		if w.resolvePendingRead() {
			return
		}
		hasPendingNode = true
	}
	for t := range w.threads {
		if !w.threads[t].isRunning() {
			continue
		}
		if w.advanceThread(t) {
			return
		}
		hasPendingNode = true
	}
	if !hasPendingNode {
		w.resolveRemainingReads()
		return
	}
	if w.mayHaveCycle = true; w.isBlockedBySpinCheck() {
		w.pass.recordFailure(errStoresBypassSpinCheck)
	}
	if w.pass.hasSpeculations {
		w.speculateDeferredReads()
	}
}

// advanceThread performs a step towards the next segment of thread t. It returns false
// if the branch condition depends on a node that cannot be resolved yet.
func (w *worker) advanceThread(t int) bool {
	thread := &w.threads[t]
	end := &thread.segment.End
	if end.Kind == symexec.EndChoice {
		for depth := w.pushChoicePoint(end.ChoiceCount); w.selectNextOption(depth); {
			w.exploreChild(t, uint64(w.getOption(depth)))
		}
		return true
	}
	switch result := w.evaluateOperand(thread, symexec.Operand{Expr: end.Expr}); result.status {
	case statusPending:
		if !end.IsPredictable || w.canResolveRead(w.pendingNode) {
			return w.resolvePendingRead()
		}
		w.predictBranch(t)
	case statusUninitialized:
		thread.halted = true
		w.extendGraph()
		w.threads[t].halted = false
	case statusKnown:
		w.exploreChild(t, result.bits)
	}
	return true
}

func (w *worker) visitExecution() {
	if w.properties&needsCASResolution != 0 && !w.rechecker.IsConsistent(&w.Execution, w.ppoTable) {
		return
	}
	if w.axioms.IsLanguage && (!w.incrementalChecker.IsCompleteGraphConsistent() || !w.satisfiesCausality()) {
		return
	}
	isTerminal := w.isTerminalExecution()
	if !isTerminal && w.inspector == nil || !w.satisfiesExtraAxioms() {
		return
	}
	if w.inspector != nil {
		w.inspector.Inspect(&w.Execution)
	}
	if !isTerminal {
		return
	}
	if elapsed := w.findNextExpiry(); elapsed > 0 {
		w.advanceClock(elapsed)
	} else {
		w.visitFinalStates(w.trees.TornLocations)
	}
}
