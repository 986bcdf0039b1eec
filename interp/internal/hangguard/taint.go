package hangguard

import (
	"slices"
	"strings"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/internal/bytecode"
	"jmmcheck/interp/internal/dataflow"
)

// maxTaintedLocal is the highest local that state.locals has a bit for.
const maxTaintedLocal = 63

// state says which values before the instruction at pc are tainted: they show that the wait has timed out.
type state struct {
	pc int
	// operands has a bit for each stack slot, from the top.
	operands, locals uint64
	// isZero is set if the tainted values are false, null or 0, and is clear if they are none of those.
	isZero bool
}

// analysis follows tainted values through the method of callers[0].
type analysis struct {
	callers []Frame
	body    *bytecode.Body
	pool    cf.Pool
	visited map[state]bool
	// failures caches alwaysFails.
	failures map[int]bool
}

func newAnalysis(callers []Frame) *analysis {
	m := callers[0].Method
	return &analysis{callers, bytecode.DecodeBody(m), m.Class.Pool, map[state]bool{}, map[int]bool{}}
}

// isResultChecked reports whether the result of the call in callers[0] can reach a check. isZero is as in state.
func isResultChecked(callers []Frame, isZero bool) bool {
	if len(callers) == 0 || !callers[0].IsApplication {
		return true
	}
	call := callers[0].getOp()
	return newAnalysis(callers).reachesCheck(state{pc: call.NextPC(), operands: 1<<call.PushedSlots - 1, isZero: isZero})
}

// reachesCheck reports whether, on some path from s, a tainted value selects a failure, or
// escapes to code that may check it.
func (a *analysis) reachesCheck(s state) bool {
	if s.operands|s.locals == 0 || a.visited[s] {
		return false
	}
	a.visited[s] = true
	op := a.body.GetOp(s.pc)
	isTainted := s.operands&(1<<op.PoppedSlots-1) != 0
	s.operands >>= op.PoppedSlots
	switch code := op.Code; {
	case code >= cf.Iload && code <= cf.Aload:
		isTainted = s.locals>>op.Index&1 != 0
	case code >= cf.Istore && code <= cf.Astore && op.Index <= maxTaintedLocal:
		if s.locals &^= 1 << op.Index; isTainted {
			s.locals |= 1 << op.Index
		}
	case !isTainted:
	case code.IsReturn():
		return isResultChecked(a.callers[1:], s.isZero)
	case code >= cf.Ifeq && code <= cf.Ifle, code == cf.Ifnull, code == cf.Ifnonnull:
		isTakenAtZero := slices.Contains([]cf.Opcode{cf.Ifeq, cf.Ifge, cf.Ifle, cf.Ifnull}, code)
		if s.pc = op.NextPC(); isTakenAtZero == s.isZero {
			s.pc = op.Target
		}
		return a.followTimeoutArm(s)
	case !a.isTransparent(op):
		return true
	}
	if s.operands <<= op.PushedSlots; isTainted {
		s.operands |= 1<<op.PushedSlots - 1
	}
	return slices.ContainsFunc(dataflow.ListSuccessors(op.Instruction), func(pc int) bool {
		s.pc = pc
		return a.reachesCheck(s)
	})
}

// isTransparent reports whether op only discards, copies, converts or prints its operands.
func (a *analysis) isTransparent(op *bytecode.Op) bool {
	switch code := op.Code; {
	case code == cf.Invokedynamic:
		return a.pool.Dynamic(op.Index).Name == "makeConcatWithConstants"
	case isCall(op):
		callee := a.pool.Member(op.Index)
		return callee.Class == "java/io/PrintStream" || callee.Name == "printStackTrace"
	}
	return op.Code >= cf.Pop && op.Code <= cf.Swap || op.Code == cf.Checkcast || op.Code == cf.Lcmp
}

// followTimeoutArm is reachesCheck for the successor of a branch that a tainted value has selected.
// A constant that stands for the condition, as in "return false", is tainted too.
func (a *analysis) followTimeoutArm(s state) bool {
	if a.alwaysFails(s.pc) || a.reachesCheck(s) {
		return true
	}
	first := a.body.GetOp(s.pc)
	if !slices.Contains([]cf.Opcode{cf.AconstNull, cf.Iconst0, cf.Iconst1}, first.Code) {
		return false
	}
	next, previous := a.body.GetOp(first.NextPC()).Code, a.body.Ops[max(a.body.GetOpIndex(s.pc)-1, 0)]
	isConditionValue := next == cf.Goto || next.IsReturn() || next == cf.Istore || next == cf.Astore || previous.Code == cf.Goto && previous.Target == first.NextPC()
	return isConditionValue && a.reachesCheck(state{pc: first.NextPC(), operands: 1, isZero: first.Code != cf.Iconst1})
}

// alwaysFails reports whether each path from pc reports a failure before it returns or loops.
func (a *analysis) alwaysFails(pc int) bool {
	if fails, isKnown := a.failures[pc]; isKnown {
		return fails
	}
	a.failures[pc] = false
	op := a.body.GetOp(pc)
	a.failures[pc] = a.isFailure(op) ||
		!op.Code.IsReturn() && !slices.ContainsFunc(dataflow.ListSuccessors(op.Instruction), func(next int) bool { return !a.alwaysFails(next) })
	return a.failures[pc]
}

// isFailure reports whether op creates or throws an exception, or calls a method such as fail or exit.
func (a *analysis) isFailure(op *bytecode.Op) bool {
	switch {
	case op.Code == cf.New:
		name := a.pool.ClassName(op.Index)
		return strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
	case isCall(op):
		name := a.pool.Member(op.Index).Name
		return strings.HasPrefix(name, "fail") || name == "exit" || name == "halt"
	}
	return op.Code == cf.Athrow
}
