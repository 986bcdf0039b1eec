package symexec

import (
	"iter"

	"jmmcheck/models/program"
)

// A search usually needs a child of the segment that it has just recorded. So each thread's latest
// run stays suspended at its branch, and recording a path takes linear and not quadratic time.

// minSuspendedOps is the length of a path below which running it again is cheaper than a coroutine.
const minSuspendedOps = 128

// suspendedRun is a run of a thread, as a coroutine, that has reached the end of segment.
type suspendedRun struct {
	recorder *recorder
	segment  *Segment
	resume   func() (struct{}, bool)
	stop     func()
}

// KeepRunsSuspended enables suspended runs until the returned function is called.
func (c *TreeCache) KeepRunsSuspended() (stop func()) {
	c.suspendedRuns = map[program.ThreadID]*suspendedRun{}
	return func() {
		c.stopSuspendedRuns()
		c.suspendedRuns = nil
	}
}

func (c *TreeCache) stopSuspendedRuns() {
	for id := range c.suspendedRuns {
		c.stopSuspendedRun(id)
	}
}

func (c *TreeCache) stopSuspendedRun(id program.ThreadID) {
	if run := c.suspendedRuns[id]; run != nil {
		delete(c.suspendedRuns, id)
		run.stop()
		recorderPool.Put(run.recorder)
	}
}

// runToEnd runs the thread of s to the end of s. Unless that run is suspended, the caller must
// return the recorder to its pool.
func (c *TreeCache) runToEnd(s *Segment) (r *recorder, isSuspended bool) {
	id := s.Thread.ID
	run := c.suspendedRuns[id]
	if run != nil && run.segment == s.Parent {
		run.recorder.results = append(run.recorder.results, s.Result)
		run.recorder.trackSegment(s)
	} else {
		c.stopSuspendedRun(id)
		c.workCount += int(s.FirstOp)
		r = recorderPool.Get().(*recorder)
		if c.suspendedRuns == nil || s.FirstOp < minSuspendedOps {
			r.runSegment(c, s, nil)
			return r, false
		}
		run = &suspendedRun{recorder: r}
		run.resume, run.stop = iter.Pull(func(yield func(struct{}) bool) { run.recorder.runSegment(c, s, yield) })
	}
	if _, isSuspended = run.resume(); isSuspended {
		run.segment, c.suspendedRuns[id] = s, run
	} else {
		delete(c.suspendedRuns, id)
	}
	return run.recorder, isSuspended
}

// runSegment is runThread for the run that records s. yield, if not nil, suspends that run.
func (r *recorder) runSegment(c *TreeCache, s *Segment, yield func(struct{}) bool) {
	r.runThread(c, s, func(thread program.Thread, memory program.MemoryInterface) error {
		r.yield = yield
		r.trackSegment(s)
		return c.program.Run(thread, memory)
	})
}

// endSegment ends the current segment with end. It returns only if the run is resumed, with one more result.
func (r *recorder) endSegment(end End) {
	// A decorator of the memory interface notices a blocked thread by the panic that aborts it.
	if r.yield == nil || end.Kind > EndChoice {
		r.abortThread(end)
	}
	if r.setEnd(end); !r.yield(struct{}{}) {
		panic(abortSignal{})
	}
}
