package explore

import (
	"context"
	"errors"
	"time"

	"jmmcheck/harness/explore/statespace"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models/program"
)

// Strategy selects the search of RunForOutcomes. On a model that the state search does not
// support, every strategy is GraphOnly.
type Strategy uint8

// The strategies.
const (
	// GraphFirst switches to StatesFirst if the graph search exceeds a bound, or takes many steps for each outcome.
	GraphFirst Strategy = iota
	// GraphOnly visits every execution. It is the unreduced search.
	GraphOnly
	// StatesFirst runs the state search, and then the graph search if that is inconclusive.
	StatesFirst
	// StatesOnly returns a *statespace.InconclusiveError instead.
	StatesOnly
)

// GraphFirst abandons the graph search once it has taken minStepsPerOutcome steps for each outcome,
// and either one pass or all passes together have made enough polls.
const (
	minStepsPerOutcome = 512
	minPassPolls       = 8
	minTotalPolls      = 32
)

// GraphFirst also abandons it once the paths to the segments that its passes have used have
// maxOpsPerOutcome ops for each outcome. A path counts only within the other two limits.
const (
	maxOpsPerOutcome             = 1 << 18
	minChargedOps, maxChargedOps = 1 << 9, 1 << 13
)

// maxLitmusOps is the length of a thread beyond which the graph search is not expected to outrun the state search.
const maxLitmusOps = 256

var errManyStepsPerOutcome = errors.New("the graph search takes many steps for each outcome")

// ErrBudgetExhausted ends a search that has used its Budget.
var ErrBudgetExhausted = &program.BoundExceededError{Reason: "the search has used its budget of steps"}

// Budget bounds the steps of consecutive searches. Counting steps and not time keeps their results reproducible.
type Budget struct{ remainingPolls int }

// NewBudget returns a budget of about stepCount steps.
func NewBudget(stepCount int) *Budget { return &Budget{stepCount / pollInterval} }

// IsExhausted reports whether no step is left. A nil budget is unlimited.
func (b *Budget) IsExhausted() bool { return b != nil && b.remainingPolls <= 0 }

// chargePoll returns ErrBudgetExhausted if that poll was the last.
func (b *Budget) chargePoll() error {
	if b == nil {
		return nil
	}
	if b.remainingPolls--; b.IsExhausted() {
		return ErrBudgetExhausted
	}
	return nil
}

// RunForOutcomes is Run for a caller whose visitors are OutcomeVisitors. It visits at least one
// execution for each outcome. usedStates reports whether the state search gave the result.
func (s *Search) RunForOutcomes(ctx context.Context, strategy Strategy) (usedStates bool, err error) {
	if strategy == GraphOnly || !statespace.SupportsModel(s.Axioms) {
		return false, s.Run(ctx)
	}
	var boundError error
	if strategy == GraphFirst {
		s.probe = &probe{}
		err, s.probe = s.Run(ctx), nil
		if isStructuralBound(err) {
			boundError = err
		} else if !errors.Is(err, errManyStepsPerOutcome) {
			return false, err
		}
	}
	// The graph search can be the faster one if the threads are short, so it then keeps a share of the time.
	share := 0.75
	if s.Trees.GetMaxPathLength() > maxLitmusOps {
		share = 1
	}
	stateCtx, cancel := LimitToShareOfTime(ctx, share)
	defer cancel()
	err = s.runStateSearch(stateCtx)
	_, isInconclusive := errors.AsType[*statespace.InconclusiveError](err)
	if hasUsedShare := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil; !isInconclusive && !hasUsedShare || strategy == StatesOnly {
		return true, err
	}
	if boundError != nil {
		return false, boundError
	}
	s.Trees.ResetSilentStoreFlags()
	return false, s.Run(ctx)
}

// isStructuralBound reports whether err is a bound that an unbounded loop can cause, and that the caller has not set.
func isStructuralBound(err error) bool {
	_, isBound := errors.AsType[*program.BoundExceededError](err)
	return isBound && !errors.Is(err, symexec.ErrUnrollBound) && !errors.Is(err, ErrBudgetExhausted)
}

// probe is the state of a graph search that may be abandoned. It is guarded by pass.mu.
type probe struct{ pollCount, opCount int }

// checkProbe is called at each poll of w. It reports whether the search may use more processors.
// While it may be abandoned it does not, so that this decision does not depend on timing.
func (p *pass) checkProbe(w *worker) (mayParallelize bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probe.pollCount++
	// Each worker counts only its own outcomes.
	if p.probe.pollCount*pollInterval < minStepsPerOutcome*w.visitor.(OutcomeVisitor).CountOutcomes()*p.workerCount {
		return p.pollCount > 1
	}
	if (p.pollCount >= minPassPolls || p.probe.pollCount >= minTotalPolls) && w.exploredOptionCount >= min(minPassPolls, p.pollCount)*pollInterval {
		p.requestStop(stopProbe)
	}
	return false
}

// chargeProbe accounts for the recording of segment, which can cost more than all steps.
func (w *worker) chargeProbe(segment *symexec.Segment) {
	if segment.ID < len(w.ppoBySegment) && w.ppoBySegment[segment.ID] != nil {
		return
	}
	p := w.pass
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probe.opCount += min(int(segment.FirstOp), maxChargedOps)
	if p.probe.opCount > maxOpsPerOutcome*(2+w.visitor.(OutcomeVisitor).CountOutcomes()) {
		p.requestStop(stopProbe)
	}
}

// LimitToShareOfTime returns a context that expires after share of the time that ctx has left.
func LimitToShareOfTime(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}
