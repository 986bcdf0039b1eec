package harness

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/outcome"
	"jmmcheck/litmus"
	"jmmcheck/models/jmm"
	"jmmcheck/models/program"
)

// javaOutcomeCache has the outcomes that searches of the Java model have found. They
// depend on no policy or hardware model, so all targets share them.
type javaOutcomeCache struct {
	found    outcome.Set
	complete bool
}

// classifyOutcomes finds the variant's outcomes on target, and marks the forbidden ones.
// capture may be nil.
func (v *variantInstance) classifyOutcomes(ctx context.Context, target *barriers.Target, pool *explore.WorkerPool, capture *witnessCapture) (*outcome.Set, error) {
	if v.setupErr != nil {
		return &outcome.Set{}, v.setupErr
	}
	v.trees.ResetSilentStoreFlags()
	v.trees.RestoreRanges()
	hasOracle := v.hasJavaOracle(target)
	cellObserver, readsCells := v.observer.(*litmus.CellObserver)
	allowsEveryState := readsCells && cellObserver.IsForbidden == nil && v.maxExecutions == 0
	var visitCount atomic.Uint64
	search := explore.Search{Pool: pool, NewInspector: capture.getInspectorFactory(v)}
	outcomes, err := v.searchTarget(ctx, target, search, v.getStrategy(), func(x *explore.Execution, evaluation outcome.Evaluation, worker *visitor) bool {
		if allowsEveryState && !evaluation.Key.IsFault() && (!hasOracle || x.IsKnownToBeJavaConsistent()) {
			worker.outcomes.CountAllowed(evaluation.Key)
			return true
		}
		entry := worker.outcomes.Add(evaluation.Key)
		if entry.Executions++; entry.Executions == 1 {
			entry.Forbidden, entry.JavaAllows = evaluation.Key.IsForbiddenBy(v.observer), entry.JavaAllows || !hasOracle
		}
		if !entry.JavaAllows && !entry.Forbidden {
			entry.JavaAllows = x.IsKnownToBeJavaConsistent() || x.IsSequentiallyConsistent() || worker.javaChecker.IsConsistent(x.Graph()) && !x.HasWriteBack()
		}
		if entry.Executions == 1 && (entry.Forbidden || !entry.JavaAllows) {
			capture.recordExecution(x, evaluation, worker, entry.Forbidden)
		}
		return v.maxExecutions == 0 || visitCount.Add(1) < v.maxExecutions
	})
	if err == nil && outcomes.Len() == 0 && !hasFilter(v.observer) {
		err = &program.BoundExceededError{Reason: "no execution comes to an end"}
	} else if errors.Is(err, symexec.ErrUnrollBound) && outcomes.Len() == 0 {
		err = &program.BoundExceededError{Reason: "no execution comes to an end within the bound"}
	}
	var unconfirmed []outcome.Key
	for key, entry := range outcomes.All() {
		if !entry.Forbidden && !entry.JavaAllows {
			unconfirmed = append(unconfirmed, key)
		}
	}
	if javaErr := v.searchJavaModel(ctx, unconfirmed, pool); isWithinBound(err) && javaErr != nil {
		err = fmt.Errorf("cannot tell whether Java allows every outcome: %w", javaErr)
	}
	for _, key := range unconfirmed {
		entry := outcomes.Find(key)
		entry.JavaAllows = v.javaOutcomes.found.Find(key) != nil
		entry.Forbidden = v.javaOutcomes.complete && !entry.JavaAllows
	}
	return outcomes, err
}

// getStrategy returns the strategy of a search that needs only the outcomes. An assembly
// test counts its executions, and so does a search that maxExecutions truncates.
func (v *variantInstance) getStrategy() explore.Strategy {
	if v.maxExecutions != 0 || v.kind == barriers.Native && v.settings.strategy == explore.GraphFirst {
		return explore.GraphOnly
	}
	return v.settings.strategy
}

// hasJavaOracle reports whether the variant's outcomes on target must be allowed by package jmm.
func (v *variantInstance) hasJavaOracle(target *barriers.Target) bool {
	return v.kind != barriers.Native && !target.Model.Axioms().IsLanguage
}

func hasFilter(observer litmus.Observer) bool {
	cellObserver, ok := observer.(*litmus.CellObserver)
	return ok && cellObserver.MatchesFilter != nil
}

// searchJavaModel extends v.javaOutcomes until it has every key, or is complete.
func (v *variantInstance) searchJavaModel(ctx context.Context, keys []outcome.Key, pool *explore.WorkerPool) error {
	missing := map[string]*atomic.Bool{} // each is set once its outcome is found
	for _, key := range keys {
		if v.javaOutcomes.found.Find(key) == nil {
			missing[string(key)] = new(atomic.Bool)
		}
	}
	if len(missing) == 0 || v.javaOutcomes.complete {
		return nil
	}
	defer func(usesStates bool) { v.usesStates = usesStates }(v.usesStates)
	var foundCount atomic.Int64
	search := explore.Search{Axioms: jmm.Axioms(), Pool: pool}
	found, err := v.runSearch(ctx, search, searchPhase{budget: v.settings.budget}, explore.GraphOnly, nil, func(_ *explore.Execution, evaluation outcome.Evaluation, worker *visitor) bool {
		worker.outcomes.Add(evaluation.Key)
		if isFound := missing[string(evaluation.Key)]; isFound != nil && !isFound.Swap(true) {
			foundCount.Add(1)
		}
		return int(foundCount.Load()) < len(missing)
	})
	v.javaOutcomes.found.AddSet(found)
	if int(foundCount.Load()) == len(missing) {
		return nil
	}
	v.javaOutcomes.complete = err == nil
	return err
}
