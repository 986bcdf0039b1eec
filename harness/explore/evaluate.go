package explore

import (
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// evaluation is the result of evaluating an expression.
type evaluation struct {
	bits uint64
	// decisionIndex is the latest decision that bits depends on. Decisions are undone
	// in LIFO order, so bits is valid until that decision is undone.
	decisionIndex int16
	status        evaluationStatus
}

// evaluationStatus says whether an evaluation produced a value.
type evaluationStatus uint8

const (
	statusKnown         evaluationStatus = iota
	statusPending                        // depends on Execution.pendingNode, which is unresolved
	statusUninitialized                  // depends on a read of uninitialised memory
)

// cachedExpr is an expression with the result of its last evaluation.
type cachedExpr struct {
	*symexec.Expr
	bits          uint64
	decisionID    uint64 // ID of the decision at decisionIndex when bits was computed
	decisionIndex int16
	// node is Expr.Node as a graph-wide ID.
	node models.NodeID
}

// pushDecision records a new decision and returns its index in x.decisionIDs.
func (x *Execution) pushDecision() int16 {
	x.lastDecisionID++
	x.decisionIDs = append(x.decisionIDs, x.lastDecisionID)
	return int16(len(x.decisionIDs) - 1)
}

func (x *Execution) popDecision() { x.decisionIDs = x.decisionIDs[:len(x.decisionIDs)-1] }

func (x *Execution) evaluateOperand(t *thread, o symexec.Operand) evaluation {
	if o.Expr == symexec.None {
		return evaluation{bits: o.Bits}
	}
	return x.evaluateExpr(t, o.Expr)
}

func (x *Execution) evaluateExpr(t *thread, id symexec.ExprID) (v evaluation) {
	e := &t.exprs[id]
	if uint(e.decisionIndex) < uint(len(x.decisionIDs)) && x.decisionIDs[e.decisionIndex] == e.decisionID {
		return evaluation{bits: e.bits, decisionIndex: e.decisionIndex}
	}
	switch e.Kind {
	case symexec.ExprRead:
		// Until its behaviour is resolved, a compare-and-swap can hide a cycle of data flow.
		// No behaviour allows that cycle, so any value will do.
		if x.evaluationDepth++; x.evaluationDepth <= 2*len(x.nodes) {
			v = x.evaluateLoad(e.node)
		}
		x.evaluationDepth--
	case symexec.ExprApply:
		a, b := evaluation{bits: e.A.Bits}, evaluation{bits: e.B.Bits}
		if e.A.Expr != symexec.None {
			if a = x.evaluateExpr(t, e.A.Expr); a.status != statusKnown {
				return a
			}
		}
		if e.B.Expr != symexec.None {
			if b = x.evaluateExpr(t, e.B.Expr); b.status != statusKnown {
				return b
			}
		}
		v.bits, v.decisionIndex = e.F(a.bits, b.bits), max(a.decisionIndex, b.decisionIndex)
	case symexec.ExprAnd:
		v = x.evaluateAnd(t, e)
	case symexec.ExprStored:
		v.decisionIndex = x.nodes[e.node].decisionIndex
		switch x.nodes[e.node].casResult {
		case casUndecided:
			x.pendingNode, v.status = e.node, statusPending
		case casSucceeded:
			v.bits = 1
		case casFailed:
			// Propagate an uninitialised operand. If it counted as an ordinary failure, a
			// retry loop would eliminate the iteration as effect-free.
			if x.trees.HasUninitializedLocations() {
				_, v.status = x.evaluateComparison(e.node)
			}
		case casFailedSpuriously:
		}
	}
	if v.status == statusKnown {
		e.bits, e.decisionIndex, e.decisionID = v.bits, v.decisionIndex, x.decisionIDs[v.decisionIndex]
	}
	return v
}

// evaluateAnd evaluates a conjunction. If both operands are pending, it prefers
// to set x.pendingNode to a load that can be resolved now.
func (x *Execution) evaluateAnd(t *thread, e *cachedExpr) evaluation {
	a := x.evaluateOperand(t, e.A)
	if a.status == statusKnown && a.bits == 0 {
		return a
	}
	pendingNodeOfA := x.pendingNode
	b := x.evaluateOperand(t, e.B)
	switch {
	case b.status == statusKnown && b.bits == 0:
		return b
	case a.status == statusPending && (b.status != statusPending || x.canResolveRead(pendingNodeOfA)):
		x.pendingNode = pendingNodeOfA
		return a
	case a.status == statusUninitialized && b.status == statusKnown:
		return a
	}
	b.decisionIndex = max(a.decisionIndex, b.decisionIndex)
	return b
}

func (x *Execution) evaluateLoad(load models.NodeID) evaluation {
	n, state := &x.graph.Nodes[load], &x.nodes[load]
	if number := state.speculationNumber; number != 0 {
		return evaluation{bits: x.speculations[number-1].Value, decisionIndex: x.speculations[number-1].decisionIndex}
	}
	if n.From == models.NoNode {
		x.pendingNode = load
		return evaluation{status: statusPending}
	}
	v := x.evaluateStore(n.Loc, n.From)
	v.decisionIndex = max(v.decisionIndex, state.decisionIndex)
	return v
}

func (x *Execution) evaluateStore(loc int32, store models.NodeID) evaluation {
	if store == models.InitialNode {
		location := &x.trees.Locations[loc]
		if location.IsUninitialized {
			return evaluation{status: statusUninitialized}
		}
		return evaluation{bits: location.Initial}
	}
	n := x.nodes[store].Node
	v := evaluation{bits: n.Value.Bits}
	if n.Value.Expr != symexec.None {
		v = x.evaluateExpr(&x.threads[x.graph.Nodes[store].Thread], n.Value.Expr)
	}
	v.bits &= n.Mask
	return v
}

// evaluateComparison reports whether the load of a conditional store read the expected value.
func (x *Execution) evaluateComparison(store models.NodeID) (isEqual bool, status evaluationStatus) {
	old := x.evaluateLoad(store - 1)
	if old.status != statusKnown {
		return false, old.status
	}
	n := x.nodes[store].Node
	expected := x.evaluateOperand(&x.threads[x.graph.Nodes[store].Thread], n.Expected)
	return expected.status == statusKnown && old.bits == expected.bits&n.Mask, expected.status
}
