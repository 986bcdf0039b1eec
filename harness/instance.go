package harness

import (
	"errors"
	"io"
	"slices"
	"strings"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/finalstate"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models/program"
)

// variantInstance is one variant of a test, set up, with its execution trees.
type variantInstance struct {
	variant  Variant
	kind     barriers.VariantKind
	settings *searchSettings
	// usesStates is set if the state search gave the latest outcomes.
	usesStates bool
	// A cold instance has warmStates, and each of those has a warmState.
	warmStates warmStates
	warmState  *warmState
	// base is nil unless the instance is a copy of base under another environment.Assignment.
	base *variantInstance
	// maxExecutions, if not zero, truncates the classification of such a copy.
	maxExecutions uint64
	// assumptions describes the assignments that the latest check has omitted.
	assumptions []string
	// setupErr says why the remaining fields are unset.
	setupErr error

	program        litmus.Instance
	observer       litmus.Observer
	trees          *symexec.TreeCache
	javaOutcomes   javaOutcomeCache
	observerCaches []*finalstate.ObserverCache // indexed by worker
}

func startInstance(test *litmus.Test, variant Variant, settings *searchSettings) (v *variantInstance) {
	v = &variantInstance{settings: settings, variant: variant, kind: variant.Kind}
	defer func() {
		if cause := recover(); cause != nil {
			v.setupErr = symexec.NewInternalError("%v", cause)
		}
	}()
	v.program, v.setupErr = test.Start(variant.Setup)
	if fault, ok := errors.AsType[*program.FaultError](v.setupErr); ok {
		v.setupErr = &program.UnsupportedError{Reason: "set-up failed: " + formatSetupFault(fault)}
	}
	if v.setupErr == nil {
		v.observer, v.trees = v.program.Observer(), newTreeCache(v.program, variant)
	}
	return v
}

// formatSetupFault returns the outcome of fault, with the message and the stack of an exception.
func formatSetupFault(fault *program.FaultError) string {
	if class, ok := strings.CutPrefix(fault.Outcome, "uncaught "); ok && strings.HasPrefix(fault.Detail, class) {
		return "uncaught " + fault.Detail
	}
	return fault.Outcome
}

// newTreeCache records the threads in the variant's first tier, and checks that its
// other modes perform the same operations.
func newTreeCache(instance litmus.Instance, variant Variant) *symexec.TreeCache {
	javaInstance, ok := instance.(litmus.JavaInstance)
	switch {
	case !ok || variant.Kind == barriers.Native:
		return symexec.New(instance)
	case variant.Setup.SharedMetadata:
		return symexec.New(modeProgram{javaInstance, policy.SharedMetadata})
	}
	var modes []policy.SearchMode
	for _, tier := range policy.ListSelectedTiers(variant.Modes) {
		modes = append(modes, tier.AsSearchMode().GetExecutionMode())
	}
	if slices.Contains(variant.Modes, policy.Mixed) {
		modes = append(modes, policy.Mixed)
	}
	var runners []symexec.TierRunner
	for _, mode := range slices.Compact(modes)[1:] {
		runners = append(runners, modeProgram{javaInstance, mode}.newRunner())
	}
	return symexec.New(modeProgram{javaInstance, modes[0]}, runners...)
}

func (v *variantInstance) close() {
	v.closeWarmStates()
	if closer, ok := v.program.(io.Closer); ok && v.setupErr == nil {
		_ = closer.Close() // it only frees memory
	}
}

// modeProgram is an instance whose threads run in one search mode.
type modeProgram struct {
	litmus.JavaInstance
	mode policy.SearchMode
}

func (p modeProgram) Run(thread program.Thread, memory program.MemoryInterface) error {
	p.SetSearchMode(p.mode)
	return p.JavaInstance.Run(thread, memory)
}

func (p modeProgram) newRunner() symexec.TierRunner {
	firstTier := policy.ListSelectedTiers([]policy.SearchMode{p.mode})[0]
	return symexec.TierRunner{Name: p.mode.String(), Run: p.Run, MatchesSite: func(expected, actual program.Site) bool {
		tier := firstTier
		if p.mode == policy.Mixed {
			tier = policy.UnpackSite(actual).Tier
		}
		return policy.UnpackSite(expected).WithTier(tier).Pack() == actual
	}}
}
