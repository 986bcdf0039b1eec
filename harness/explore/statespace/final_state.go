package statespace

import (
	"slices"

	"jmmcheck/harness/explore/symexec"
)

// FinalState is a state in which every thread has ended or is blocked. It is valid during one call.
type FinalState struct {
	pass    *pass
	threads []*threadState
}

// ThreadCount returns the number of threads, including spawned threads.
func (f *FinalState) ThreadCount() int { return len(f.threads) }

// GetLastSegment returns a last segment of thread that is equivalent to the one on its path.
func (f *FinalState) GetLastSegment(thread int) *symexec.Segment { return f.threads[thread].segment }

// GetValue evaluates an operand of that segment.
func (f *FinalState) GetValue(thread int, o symexec.Operand) uint64 {
	return (&view{automaton: f.pass.automaton, state: f.threads[thread]}).evaluateOperand(o).bits
}

// GetFinalValue returns the value of loc.
func (f *FinalState) GetFinalValue(loc int32) uint64 { return f.pass.values[loc][f.pass.getValue(loc)] }

// MayBeStoredBySpawnedThread reports whether a known path of a spawned thread that is not program.Joined stores to loc.
func (f *FinalState) MayBeStoredBySpawnedThread(loc int32) bool {
	for segment, root := range f.pass.roots {
		if !segment.Thread.IsJoined() && root.future.writes.hasElement(int(loc)) {
			return true
		}
	}
	return false
}

func (p *pass) visitFinalState() {
	if p.liveness.markFinal(p.source); p.trees.CountGuesses() > 0 {
		return
	}
	state := &FinalState{p, slices.DeleteFunc(slices.Clone(p.threads), func(s *threadState) bool { return s == nil })}
	var hasTimeout, isWaiting bool
	for _, s := range state.threads {
		hasTimeout = hasTimeout || s.segment.End.Wait != nil && s.segment.End.Wait.Timeout != 0
		isWaiting = isWaiting || s.segment.IsBlocked() && !s.segment.MayStayBlocked()
	}
	if hasTimeout && isWaiting {
		p.recordInconclusive("a long timeout expires")
		return
	}
	key, err := p.visitor.IdentifyOutcome(state)
	if p.trees.IsStale() {
		p.recordError(errStaleTrees)
	} else if err != nil {
		p.recordInconclusive(err.Error())
	}
	p.visitOutcome("outcome "+key, nil)
}
