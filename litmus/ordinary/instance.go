package ordinary

import (
	"cmp"
	"errors"
	"time"

	"jmmcheck/interp"
	"jmmcheck/interp/natives"
	"jmmcheck/litmus"
	"jmmcheck/litmus/internal/jvm"
	"jmmcheck/models/program"
)

// The outcomes of a test that does not fail. The outcome of System.exit(0) is program.ErrExit's text.
const (
	outcomePassed     = "passed"
	outcomeAborted    = "aborted by an assumption"
	outcomeSequential = "passed without starting a thread"
)

// defaultMaxStall is shorter than that of a jcstress test, because ordinary tests guard against
// a hang with timeouts of a few seconds, and fail if one expires. Their other timeouts may expire early.
const defaultMaxStall = time.Second

type instance struct {
	*jvm.Machine
	spec *testSpec
	// hasDefaultMaxStall is set unless the user has selected one for all timeouts.
	hasDefaultMaxStall bool
	// setUpStepCount is the number of leading steps that run during set-up.
	setUpStepCount int
	// afterSetUp is the state in which the initial thread starts, and failure the error with which it then ends.
	afterSetUp run
	failure    error
	// abortFlag is set if an assumption has failed.
	abortFlag interp.Location
}

// createInstance runs the steps during set-up until the first thread starts. If the step that starts
// it has no continuation, a second VM runs only the earlier steps.
func createInstance(spec *testSpec, code jvm.Code, setup litmus.Setup) (litmus.Instance, error) {
	hasDefaultMaxStall := setup.MaxStall == 0
	code.TestClass, setup.MaxStall = spec.class.Name, cmp.Or(setup.MaxStall, defaultMaxStall)
	for stepCount := len(spec.steps); ; {
		in := &instance{spec: spec, afterSetUp: run{abortExceptions: spec.abortExceptions}, hasDefaultMaxStall: hasDefaultMaxStall, setUpStepCount: stepCount}
		switch err := jvm.Start(setup, code, in.initializeState); {
		case err == nil:
			return in, nil
		case !errors.Is(err, natives.ErrSetUpNeedsThreads) || in.afterSetUp.nextIndex == stepCount:
			return nil, err
		}
		stepCount = in.afterSetUp.nextIndex
	}
}

func (in *instance) initializeState(m *jvm.Machine, main *interp.Thread) (err error) {
	if in.Machine != nil { // a warm-up has modified only caches, so the steps must not run again
		m.Actors = in.listActors()
		return nil
	}
	in.Machine, in.afterSetUp.thread = m, main
	m.Actors = in.listActors()
	natives.SetTestKind(main, in.spec.kind)
	if in.hasDefaultMaxStall {
		natives.DetectHangGuards(main)
	}
	if in.spec.assumption != "" {
		m.VM.RecordAssumption(in.spec.assumption)
	}
	if in.abortFlag, err = natives.NewCell(main, interp.Boolean); err != nil {
		return err
	}
	// The main thread's handles keep the test instances and an exception alive.
	in.failure = in.afterSetUp.executeSteps(in.spec.steps[:in.setUpStepCount])
	if in.afterSetUp.continuation != nil {
		in.failure, in.setUpStepCount = nil, in.afterSetUp.nextIndex
	}
	if _, isFault := errors.AsType[*program.FaultError](m.VM.ToProgramError(in.failure)); in.failure != nil && !isFault && !errors.Is(in.failure, program.ErrExit) {
		return in.failure
	}
	return natives.TransferMainThread(main, 0)
}

func (in *instance) listActors() []jvm.Actor {
	return []jvm.Actor{{Name: "main", Body: in.runInitialThread}}
}

func (in *instance) runInitialThread(t *interp.Thread) error {
	if in.failure != nil {
		return in.failure
	}
	r := in.afterSetUp
	r.thread = t
	if err := r.executeSteps(in.spec.steps); err != nil {
		return err
	}
	if r.isAborted {
		t.Store(in.abortFlag, interp.Order{}, interp.Value{Bits: 1})
	}
	if in.spec.kind == natives.MainProgram {
		return natives.MarkActorTerminated(t)
	}
	return nil
}

func (in *instance) Observer() litmus.Observer {
	state := outcomePassed
	if in.setUpStepCount == len(in.spec.steps) {
		state = outcomeSequential
	}
	return &litmus.CodeObserver{
		ComputeOutcome: func(readFinal func(program.Cell) uint64) (string, error) {
			if readFinal(in.abortFlag.Cell()) != 0 {
				return outcomeAborted, nil
			}
			return state, nil
		},
		GradeOutcome: func(string) (bool, string) { return false, "" },
	}
}

func newUnsupportedError(reason string) error { return &program.UnsupportedError{Reason: reason} }
