package explore

import (
	"context"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/statespace"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// OutcomeVisitor is a Visitor that needs only one execution for each outcome.
type OutcomeVisitor interface {
	Visitor
	// IdentifyOutcome is that of statespace.Visitor.
	IdentifyOutcome(state *statespace.FinalState) (key string, err error)
	// AcceptsExecution reports whether Visit would count x, whose barriers may be approximate.
	AcceptsExecution(x *Execution) bool
	// CountOutcomes returns the number of distinct outcomes that the visitor has received.
	CountOutcomes() int
}

// runStateSearch visits one execution for each outcome. It returns the errors of statespace.Search.Run.
func (s *Search) runStateSearch(ctx context.Context) error {
	s.Trees.SetLoopMode(symexec.TrackStates)
	s.Trees.SetTearing(false)
	confirmer := &traceConfirmer{pass: &pass{Search: s, ctx: ctx}}
	return (&statespace.Search{Trees: s.Trees, Axioms: s.Axioms, Barriers: s.Barriers, Visitor: confirmer, Poll: s.Budget.chargePoll}).Run(ctx)
}

// traceConfirmer builds the graph of a trace, so that the axioms check it and a visitor receives it.
type traceConfirmer struct {
	worker
	OutcomeVisitor
	pass                        *pass
	isConfirmed, shouldContinue bool
}

func (c *traceConfirmer) StartPass(table *ppo.Table) {
	c.pass.OnPassStart()
	c.pass.ppoTable, c.OutcomeVisitor = table, c.pass.GetVisitor(0).(OutcomeVisitor)
}

// Visit receives the executions that extend a trace, until one is accepted.
func (c *traceConfirmer) Visit(x *Execution) bool {
	if c.isConfirmed = c.AcceptsExecution(x); c.isConfirmed {
		c.shouldContinue = c.OutcomeVisitor.Visit(x)
	}
	return !c.isConfirmed
}

func (c *traceConfirmer) VisitTrace(trace *statespace.Trace) (isConfirmed, shouldContinue bool) {
	nodeCount := 0
	for _, segment := range trace.LastSegments {
		nodeCount += int(segment.CountNodes())
	}
	if trace.IsPrefix {
		nodeCount += maxCompletionNodes
	}
	p := &pass{Search: c.pass.Search, ctx: c.pass.ctx, ppoTable: c.pass.ppoTable, wordsPerRow: min(nodeCount/64+1, symexec.MaxNodes/64)}
	w := &c.worker
	w.resetGraph(p.Trees, p.Axioms, p.ppoTable, p.wordsPerRow)
	w.pass, w.visitor, w.conditionalStores, w.blockedThreads = p, c, nil, nil
	c.isConfirmed, c.shouldContinue = false, true
	if w.addTrace(trace) {
		w.extendGraph()
	}
	return c.isConfirmed, c.shouldContinue
}

// maxCompletionNodes bounds the nodes that complete a trace after a read of uninitialised memory.
const maxCompletionNodes = 1024

// addTrace builds the graph of trace, and reports whether it is consistent.
func (w *worker) addTrace(trace *statespace.Trace) bool {
	threadIndexes, ok := w.addTracePaths(trace)
	if !ok {
		return false
	}
	getID := func(ref statespace.NodeRef) models.NodeID {
		if ref.Index == symexec.None {
			return models.InitialNode
		}
		return w.threads[threadIndexes[ref.Thread]].nodes[ref.Index]
	}
	for result, stores := range [...][]statespace.NodeRef{casSucceeded: trace.Stores, casFailed: trace.Failures, casFailedSpuriously: trace.SpuriousFailures} {
		for _, store := range stores {
			w.nodes[getID(store)].casResult = casResult(result)
		}
	}
	for _, ref := range trace.Stores {
		store := getID(ref)
		coIndex := len(w.graph.CO[w.graph.Nodes[store].Loc])
		successor, ok := w.canInsertStore(store, coIndex)
		if !ok {
			return false
		}
		w.closure.addEdges(w.nodes[store].vertex, successor, len(w.nodes))
		w.insertStore(store, coIndex)
	}
	for _, read := range trace.Reads {
		load, coIndex := getID(read.Load), w.getCoIndex(getID(read.Source))
		low, high := w.getRfRange(load)
		_, successor, ok := w.canReadFrom(load, coIndex)
		if !ok || coIndex < low || coIndex > high {
			return false
		}
		w.closure.addEdges(load, successor, len(w.nodes))
		w.setRf(load, getID(read.Source))
	}
	return w.matchesBranchResults()
}

// addTracePaths adds the events of trace, and returns the index of each thread.
func (w *worker) addTracePaths(trace *statespace.Trace) (threadIndexes map[program.ThreadID]int, ok bool) {
	for _, root := range w.trees.Roots {
		if !w.addThread(root) {
			return nil, false
		}
	}
	threadIndexes = map[program.ThreadID]int{}
	for t := 0; t < len(w.threads); t++ {
		id := w.threads[t].segment.Thread.ID
		threadIndexes[id] = t
		for _, segment := range trace.LastSegments[id].Path()[1:] {
			if !w.addSegmentEvents(t, segment) {
				return nil, false
			}
		}
	}
	// A thread continues after each EndSpin but its last.
	w.blockedThreads = w.blockedThreads[:0]
	for t := range w.threads {
		if w.threads[t].segment.IsBlocked() {
			w.blockedThreads = append(w.blockedThreads, t)
		}
	}
	return threadIndexes, true
}

// matchesBranchResults reports whether the rf edges give each branch and each decided comparison
// the result that the graph has for it.
func (w *worker) matchesBranchResults() bool {
	for t := range w.threads {
		thread := &w.threads[t]
		for segment := thread.segment; segment.Parent != nil; segment = segment.Parent {
			if end := &segment.Parent.End; end.Kind == symexec.EndBranch {
				if v := w.evaluateOperand(thread, symexec.Operand{Expr: end.Expr}); v.status != statusKnown || v.bits != segment.Result {
					return false
				}
			}
		}
	}
	for _, store := range w.conditionalStores {
		if n := &w.nodes[store]; n.casResult != casUndecided {
			if isEqual, _ := w.evaluateComparison(store); isEqual != (n.casResult != casFailed && !n.WritesBack) {
				return false
			}
		}
	}
	return true
}
