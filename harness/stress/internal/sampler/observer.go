package sampler

import (
	"errors"

	"jmmcheck/harness/internal/decisiontree"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/litmus"
	"jmmcheck/models/program"
)

// Slot locates a cell's word in each sample of a batch.
type Slot struct{ Offset, Stride int }

// GetWordIndex returns the index of the cell's word in the sample at sampleIndex.
func (s Slot) GetWordIndex(sampleIndex int) int { return s.Offset + sampleIndex*s.Stride }

// Observer maps the final memory of samples to outcomes in Histogram.
//
// A test's observer is a function of the cells that it reads, and can be slow. Its
// results are therefore cached in a decision tree, so most samples need only a lookup.
type Observer struct {
	Histogram *Histogram
	Instance  litmus.Instance
	// FindSlot returns the slot of a cell that some thread writes. If its results
	// change, the Observer must be recreated.
	FindSlot func(program.Cell) (Slot, bool)
	// LastReadValues has the values that the test's observer read in its last run.
	LastReadValues []uint64

	outcomeCache decisiontree.Tree[Slot, *Outcome] // the outcome is nil for a sample that the filter rejects
}

// FindCachedOutcome is ObserveFinalState if that need not run the test's observer.
func (o *Observer) FindCachedOutcome(words []uint64, sampleIndex int) (_ *Outcome, isCached bool) {
	for n := o.outcomeCache.Root(); n != nil; n = n.FindChild(words[n.Key.GetWordIndex(sampleIndex)]) {
		if n.Leaf {
			return n.Result, true
		}
	}
	return nil, false
}

// ObserveFinalState returns the outcome of a sample whose threads all terminated normally.
func (o *Observer) ObserveFinalState(words []uint64, sampleIndex int) (*Outcome, error) {
	if cached, ok := o.FindCachedOutcome(words, sampleIndex); ok {
		return cached, nil
	}
	var lookups []decisiontree.Lookup[Slot]
	o.LastReadValues = o.LastReadValues[:0]
	outcome, err := o.Run(func(cell program.Cell) uint64 {
		var bits uint64
		if slot, ok := o.FindSlot(cell); ok {
			word := words[slot.GetWordIndex(sampleIndex)]
			bits, lookups = word&cell.GetMask(), append(lookups, decisiontree.Lookup[Slot]{Key: slot, Value: word})
		} else if _, allocated := program.FindArenaOwner(cell.Addr); !allocated {
			bits = o.Instance.GetInitialValue(cell)
		}
		o.LastReadValues = append(o.LastReadValues, bits)
		return bits
	})
	if err == nil {
		o.outcomeCache.Insert(lookups, outcome)
	}
	return outcome, err
}

// Run runs the test's observer, which reads final memory through readFinal.
func (o *Observer) Run(readFinal func(program.Cell) uint64) (_ *Outcome, err error) {
	defer RecoverAbort(&err)
	return o.internEvaluation(outcome.Evaluate(o.Instance.Observer(), readFinal))
}

// ObserveError returns the outcome of a sample in which a thread terminated with err.
// It returns err if that error corresponds to no outcome. If another thread was truncated,
// it returns both the outcome and the exceeded bound.
func (o *Observer) ObserveError(err error) (*Outcome, error) {
	observed, observeErr := o.internEvaluation(outcome.ClassifyTermination(o.Instance.Observer(), err))
	if truncated, ok := errors.AsType[*truncatedSampleError](err); ok && observed != nil {
		return observed, truncated.boundErr
	}
	return observed, observeErr
}

func (o *Observer) internEvaluation(evaluation outcome.Evaluation) (*Outcome, error) {
	if evaluation.Key == nil {
		return nil, evaluation.Err
	}
	observer := o.Instance.Observer()
	formatted := evaluation.Key.Format(observer.GetFormatter())
	return o.Histogram.internOutcome(Outcome{
		State: formatted.State, Satisfies: formatted.Satisfies, ViolationReason: evaluation.FormatViolation(observer),
	}), nil
}
