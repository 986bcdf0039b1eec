package host

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/stress/internal/cpu"
	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/interp/arith"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/litmus/herd"
	"jmmcheck/models/program"
)

// countingInstance counts the runs of the interpreter.
type countingInstance struct {
	litmus.Instance
	runCount int
}

func (c *countingInstance) Run(thread program.Thread, memory program.MemoryInterface) error {
	c.runCount++
	return c.Instance.Run(thread, memory)
}

// newWarmedUpWorker runs a one-thread test whose body writes x, so that its cells have slots,
// and returns its worker.
func newWarmedUpWorker(t *testing.T, body string) (*worker, *countingInstance) {
	t.Helper()
	test, err := herd.Parse("t.litmus", []byte("Java t\n{ x = 5; 0:X = x; 0:Y = y; }\nThread0 { "+body+" }\nlocations [x; y;]\n"))
	require.NoError(t, err)
	instance := &countingInstance{}
	r := newRunner(&sampler.Job{
		NewInstance: func() (_ litmus.Instance, err error) {
			instance.Instance, err = test.Start(litmus.Setup{})
			return instance, err
		},
		Target: barriers.NewTarget(cpu.Model(), policy.LoadDefault(), nil), Modes: []policy.SearchMode{policy.FirstOnly}, MaxSamples: 100,
	})
	require.NoError(t, r.runJob(t.Context()))
	t.Cleanup(func() { sampler.CloseInstance(instance.Instance) })
	return r.workers[0], instance
}

// runSampleWithX runs one sample in which x has the given initial value, and returns its outcome.
func runSampleWithX(t *testing.T, w *worker, x uint64) string {
	t.Helper()
	w.resetRows(&w.privateRegion, 0, 1)
	slot, _ := w.findSlot(w.instance.Observer().(*litmus.CellObserver).Cells[0])
	w.words[slot.Offset] = x
	w.runSamples(0, 1)
	require.Empty(t, w.terminationErrors)
	require.False(t, w.batchDiscarded.Load())
	outcome, err := w.observer.ObserveFinalState(w.words, 0)
	require.NoError(t, err)
	return outcome.State
}

func TestTraceCache_InterpretsEachBranchSequenceOnce(t *testing.T) {
	w, instance := newWarmedUpWorker(t, `
		int r0 = X.getAndAdd(2);
		int r1 = X.compareAndExchange(7, r0 * 3);
		Y.setRelease(Y.getAcquire() + 1);
		if (r0 == 5) { Y.set(Y.get() + 10); } else {
			X.setVolatile(X.getVolatile() - 1);
			if (r1 == 3) { Y.set(Y.get() + 20); }
		}`)
	for _, c := range []struct {
		x     uint64
		state string
		runs  int
	}{
		{5, "[x]=15; [y]=11;", 0},
		{9, "[x]=10; [y]=1;", 1},
		{8, "[x]=9; [y]=1;", 0},
		{1, "[x]=2; [y]=21;", 1},
		{1, "[x]=2; [y]=21;", 0},
		{5, "[x]=15; [y]=11;", 0},
	} {
		instance.runCount = 0
		assert.Equal(t, c.state, runSampleWithX(t, w, c.x), c.x)
		assert.Equal(t, c.runs, instance.runCount, c.x)
	}
}

func TestTraceCache_FallsBackToInterpreterWhenFull(t *testing.T) {
	w, instance := newWarmedUpWorker(t, "int r0 = X.getAndSet(0); if (r0 == 5) { Y.set(1); } else { Y.set(Y.get() + r0); }")
	w.traceCaches[policy.FirstOnly].stepCount = maxRecordedSteps - 1
	instance.runCount = 0
	for x := range uint64(3) {
		assert.Equal(t, fmt.Sprintf("[x]=0; [y]=%d;", x), runSampleWithX(t, w, x))
	}
	assert.Equal(t, 3, instance.runCount)
}

// An element's address depends on its index only through arith.SelectFirst. With results[0] set to
// all ones instead of zero, every operand bit that flows into a result is visible in it.
func TestReplayTrace_PreservesDependencyOnUnusedOperand(t *testing.T) {
	const array, index = 0b01, 0b10
	p := &memoryInterface{runner: &runner{}, results: []uint64{^uint64(0), array, index, 0}}
	p.replayTrace(&traceSegment{steps: []traceStep{{kind: stepCompute, f: arith.SelectFirst, a: operand{symbolID: 1}, b: operand{symbolID: 2}, result: 3}}}, p.sampleIndex+1)
	assert.EqualValues(t, array|index, p.results[3])
}
