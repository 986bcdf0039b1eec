// Package hangguard decides from bytecode whether a timed wait is a hang guard: one whose
// expiry the caller reports as a failure, as in assertTrue(latch.await(5, SECONDS)).
//
// The answer only selects how the search treats the timeout. A wait that the analysis does not
// understand is a hang guard, for which the result lists an assumption. See docs/time.md.
package hangguard

import (
	"slices"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/internal/bytecode"
)

const timeoutException = "java/util/concurrent/TimeoutException"

// Frame is a method that is suspended at the call at PC.
type Frame struct {
	Method        *cf.Method
	PC            int
	IsApplication bool
}

// statusQueries has, for each waiting method, the methods that tell afterwards whether it timed out.
var statusQueries = map[string][]string{
	"join": {"isAlive", "getState"}, "timedJoin": {"isAlive", "getState"}, "awaitTermination": {"isTerminated"}, "await": {"getCount"},
}

// IsHangGuard reports whether the wait of a thread with stack, innermost first, is a hang guard.
// So is each timer of the JDK itself.
func IsHangGuard(stack []Frame) bool {
	index := slices.IndexFunc(stack, func(f Frame) bool { return f.IsApplication })
	if index < 0 || !isCall(stack[index].getOp()) {
		return true
	}
	callers, callee := stack[index:], stack[index].getCallee()
	switch {
	case index > 0 && declaresTimeoutException(stack[index-1].Method):
		return isExceptionChecked(callers)
	case isStatusChecked(callers, statusQueries[callee.Name]):
		return true
	case callers[0].isInDeadlineLoop():
		return isEnclosingWaitChecked(callers)
	case callers[0].getOp().PushedSlots > 0:
		return isResultChecked(callers, true)
	case callee.Name == "join" || callee.Name == "timedJoin":
		return false
	}
	return isEnclosingWaitChecked(callers) // such as Object.wait, which has no result
}

// isEnclosingWaitChecked treats the method of callers[0] as the timed wait, if its signature can report a timeout.
func isEnclosingWaitChecked(callers []Frame) bool {
	switch method := callers[0].Method; {
	case declaresTimeoutException(method):
		return isExceptionChecked(callers[1:])
	case method.Type.Return == "Z":
		return isResultChecked(callers[1:], true)
	}
	return true
}

func declaresTimeoutException(m *cf.Method) bool {
	return slices.Contains(m.Class.ParseReflectionData(m.Attributes).Exceptions, timeoutException)
}

// isExceptionChecked reports whether a TimeoutException from the call in callers[0] is uncaught, or is reported by its handler.
func isExceptionChecked(callers []Frame) bool {
	for index, f := range callers {
		if !f.IsApplication {
			break
		}
		for _, handler := range f.Method.Code.Handlers {
			if handler.Start <= f.PC && f.PC < handler.End && handler.CatchType != 0 &&
				slices.Contains([]string{timeoutException, "java/lang/Exception", "java/lang/Throwable"}, f.Method.Class.Pool.ClassName(handler.CatchType)) {
				a := newAnalysis(callers[index:])
				return a.alwaysFails(handler.Target) || a.reachesCheck(state{pc: handler.Target, operands: 1})
			}
		}
	}
	return true
}

// isStatusChecked reports whether one of callers goes on to check the result of one of queries,
// or calls a method of its own class that makes such a query.
func isStatusChecked(callers []Frame, queries []string) bool {
	for index, f := range callers {
		if !f.IsApplication || len(queries) == 0 {
			break
		}
		for _, call := range listCalls(f.Method, f.PC+1) {
			callee := call.getCallee()
			if slices.Contains(queries, callee.Name) && isResultChecked(append([]Frame{call}, callers[index+1:]...), callee.Name == "isTerminated") {
				return true
			}
			if helper := f.Method.Class.FindMethod(callee.Name, callee.Descriptor); helper != nil && callee.Class == f.Method.Class.Name &&
				slices.ContainsFunc(listCalls(helper, 0), func(inner Frame) bool { return slices.Contains(queries, inner.getCallee().Name) }) {
				return true
			}
		}
	}
	return false
}

// isInDeadlineLoop reports whether the call is in a loop that also reads the clock.
func (f Frame) isInDeadlineLoop() bool {
	return slices.ContainsFunc(bytecode.DecodeBody(f.Method).Ops, func(jump bytecode.Op) bool {
		return jump.Code.IsBranch() && jump.Target <= f.PC && f.PC < jump.PC && slices.ContainsFunc(listCalls(f.Method, jump.Target), func(call Frame) bool {
			return call.PC < jump.PC && slices.Contains([]string{"nanoTime", "currentTimeMillis", "now"}, call.getCallee().Name)
		})
	})
}

// listCalls returns the calls that the application method m has from firstPC on.
func listCalls(m *cf.Method, firstPC int) (calls []Frame) {
	if m.Code == nil {
		return nil
	}
	ops := bytecode.DecodeBody(m).Ops
	for i := range ops {
		if ops[i].PC >= firstPC && isCall(&ops[i]) {
			calls = append(calls, Frame{m, ops[i].PC, true})
		}
	}
	return calls
}

func isCall(op *bytecode.Op) bool {
	return op.Code >= cf.Invokevirtual && op.Code <= cf.Invokeinterface
}

func (f Frame) getOp() *bytecode.Op { return bytecode.DecodeBody(f.Method).GetOp(f.PC) }

func (f Frame) getCallee() cf.Member { return f.Method.Class.Pool.Member(f.getOp().Index) }
