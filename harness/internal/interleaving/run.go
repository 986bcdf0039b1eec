// Package interleaving runs a program's threads on coroutines, one access at a time, with concrete values.
package interleaving

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"

	"jmmcheck/models/program"
)

const (
	// maxSteps bounds the accesses and loop iterations of one run.
	maxSteps = 1 << 21
	// maxIdleIterations is the number of consecutive spin iterations that ends a run.
	maxIdleIterations = 1 << 10
)

// Schedule determines an interleaving.
type Schedule struct {
	FirstThread int
	Seed        uint64
	// IsRandom preempts threads and draws their choices. Otherwise each runs until it spins.
	IsRandom bool
}

// Run is one interleaving of all threads.
type Run struct {
	Schedule
	Random *rand.Rand
	// StepCount is the number of accesses and loop iterations so far.
	StepCount int

	program   program.Program
	newMemory func(program.ThreadID) Memory
	threads   []*thread // those that have not ended
	idleCount int
}

// NewRun returns a run of p. newMemory is called for each thread that starts.
func NewRun(p program.Program, schedule Schedule, newMemory func(program.ThreadID) Memory) *Run {
	return &Run{Schedule: schedule, Random: rand.New(rand.NewPCG(schedule.Seed, 0)), program: p, newMemory: newMemory}
}

// RunThreads performs the run. An exception, a deadlock or an exceeded bound only ends it.
func (r *Run) RunThreads() error {
	threadCount := r.program.ThreadCount()
	for i := range threadCount {
		r.startThread(program.Thread{ID: program.ThreadID((r.FirstThread + i) % threadCount)})
	}
	defer func() {
		for _, t := range r.threads {
			t.memory.MarkUnfinished()
			t.stop()
		}
	}()
	for index := 0; len(r.threads) > 0 && r.StepCount < maxSteps && r.idleCount < maxIdleIterations; {
		if r.IsRandom {
			index = r.Random.IntN(len(r.threads))
		}
		index %= len(r.threads)
		t := r.threads[index]
		if _, isRunning := t.resume(); isRunning {
			index++
			continue
		}
		r.threads = slices.Delete(r.threads, index, index+1)
		if t.err != nil {
			t.memory.MarkUnfinished()
		}
		if t.err != nil && !isThreadFailure(t.err) {
			return t.err
		}
	}
	return nil
}

// isThreadFailure reports whether err ends one thread, and leaves the program usable.
func isThreadFailure(err error) bool {
	_, isFault := errors.AsType[*program.FaultError](err)
	_, isUnsupported := errors.AsType[*program.UnsupportedError](err)
	_, exceedsBound := errors.AsType[*program.BoundExceededError](err)
	return isFault || isUnsupported || exceedsBound || errors.Is(err, program.ErrExit)
}

// abortSignal is the panic value that unwinds a thread when its run ends.
type abortSignal struct{}

func (r *Run) startThread(identity program.Thread) {
	t := &thread{run: r, id: identity.ID, memory: r.newMemory(identity.ID)}
	t.ResetEvents(t)
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (abortSignal{}) {
				panic(cause)
			}
		}()
		t.yield = yield
		t.err = r.program.Run(identity, t)
	})
	r.threads = append(r.threads, t)
}
