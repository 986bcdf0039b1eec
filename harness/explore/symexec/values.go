package symexec

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// symbolicValue is the value that a symbol ID denotes. A constant can still depend on a load
// of an unshared cell, which barriers order like any other load.
type symbolicValue struct {
	operand    Operand
	dependency int32         // index of the load or dependency union that produced the value
	originLoad models.NodeID // the shared load that produced the value, or the reference through which it was loaded
}

// resolveSymbol branches on a counter value.
func (r *recorder) resolveSymbol(v program.Value) symbolicValue {
	resolved := r.sampleSymbol(v)
	if len(r.counters.symbols) > 0 && r.counters.symbols[v.SymbolID] != nil {
		resolved.operand = newConstant(r.concretizeCounter(r.counters.symbols[v.SymbolID]))
	}
	return resolved
}

// sampleSymbol is resolveSymbol, but returns only a sample of a counter value.
func (r *recorder) sampleSymbol(v program.Value) symbolicValue {
	if v.SymbolID == 0 {
		return symbolicValue{newConstant(v.Bits), None, models.NoNode}
	}
	resolved := r.values[v.SymbolID]
	resolved.operand = r.substituteKnown(resolved.operand)
	return resolved
}

func (r *recorder) newSymbol(v symbolicValue) program.Value {
	r.values = append(r.values, v)
	return program.Value{Bits: v.operand.Bits, SymbolID: program.SymbolID(len(r.values) - 1)}
}

// substituteKnown replaces o by a constant if the path condition determines its value.
func (r *recorder) substituteKnown(o Operand) Operand {
	if o.Expr == None {
		return o
	}
	return r.knownValues[o.Expr]
}

func (r *recorder) appendExpr(e Expr) Operand {
	if len(r.exprs) >= maxThreadOps {
		r.abortOnBound("a thread performs more than %d operations", maxThreadOps)
	}
	o := Operand{Expr: ExprID(len(r.exprs))}
	r.exprs, r.knownValues = append(r.exprs, e), append(r.knownValues, o)
	return o
}

func (r *recorder) applyFunc(f program.Func, a, b Operand) Operand {
	if a.Expr == None && b.Expr == None {
		return newConstant(f(a.Bits, b.Bits))
	}
	return r.appendExpr(Expr{Kind: ExprApply, F: f, A: a, B: b})
}

func (r *recorder) truncateToSize(o Operand, size uint8) Operand {
	if size == 8 {
		return o
	}
	return r.applyFunc(computeAnd, o, newConstant(program.Cell{Size: size}.GetMask()))
}

func computeAnd(a, b uint64) uint64 { return a & b }

func computeEqual(a, b uint64) uint64 {
	if a == b {
		return 1
	}
	return 0
}

// unionDependencies returns a dependency on both a and b.
func (r *recorder) unionDependencies(a, b int32) int32 {
	if a == None || a == b {
		return b
	}
	if b == None {
		return a
	}
	r.checkBounds(1)
	op, index := r.emitOp(OpDependencyUnion, 0)
	op.AddressDependency, op.DataDependency = a, b
	return index
}

func (r *recorder) Compute(f program.Func, a, b program.Value) program.Value {
	if a.SymbolID|b.SymbolID == 0 {
		return program.NewConst(f(a.Bits, b.Bits))
	}
	if len(r.counters.symbols) > 0 {
		if result, ok := r.computeOnCounters(f, a, b); ok {
			return result
		}
	}
	x, y := r.resolveSymbol(a), r.resolveSymbol(b)
	return r.newSymbol(symbolicValue{r.applyFunc(f, x.operand, y.operand), r.unionDependencies(x.dependency, y.dependency), x.originLoad})
}

func (r *recorder) Branch(v program.Value) uint64 {
	if v.SymbolID == 0 {
		return v.Bits
	}
	resolved := r.resolveSymbol(v)
	if resolved.dependency != None && !r.isControlDependency[resolved.dependency] {
		r.checkBounds(1)
		op, _ := r.emitOp(OpControl, 0)
		op.AddressDependency = resolved.dependency
		r.markControlDependency(resolved.dependency)
	}
	return r.concretize(resolved.operand, nil)
}

// markControlDependency records that later ops are control-dependent on the op at
// dependency and, if that is a dependency union, on its operands.
func (r *recorder) markControlDependency(dependency int32) {
	for ; !r.isControlDependency[dependency]; dependency = r.ops[dependency].AddressDependency {
		r.isControlDependency[dependency] = true
		if r.ops[dependency].Kind != OpDependencyUnion {
			return
		}
		r.markControlDependency(r.ops[dependency].DataDependency)
	}
}

// concretize returns the value of o. If o is symbolic, it branches on it. spinCheck is nil for a real branch.
func (r *recorder) concretize(o Operand, spinCheck *SpinCheck) uint64 {
	if o.Expr == None {
		return o.Bits
	}
	bits := r.resolveBranch(End{Kind: EndBranch, Expr: o.Expr, SpinCheck: spinCheck})
	r.inferCASResult(o, bits)
	r.knownValues[o.Expr] = newConstant(bits)
	return bits
}

// inferCASResult records whether a conditional store succeeded, if o depends only on
// that store and result distinguishes the two cases.
func (r *recorder) inferCASResult(o Operand, result uint64) {
	store, ifFailed, ifStored := r.evaluateCASCases(o)
	if store == None || ifFailed == ifStored {
		return
	}
	r.knownValues[store] = newConstant(computeEqual(result, ifStored))
}

// evaluateCASCases returns the ExprStored expression that alone determines o, or None,
// and the values of o if that store fails and if it succeeds.
func (r *recorder) evaluateCASCases(o Operand) (store ExprID, ifFailed, ifStored uint64) {
	if o = r.substituteKnown(o); o.Expr == None {
		return None, 0, 0
	}
	switch e := &r.exprs[o.Expr]; {
	case e.Kind == ExprStored:
		return o.Expr, 0, 1
	case e.Kind == ExprApply && e.B.Expr == None:
		store, ifFailed, ifStored = r.evaluateCASCases(e.A)
		return store, e.F(ifFailed, e.B.Bits), e.F(ifStored, e.B.Bits)
	}
	return None, 0, 0
}
