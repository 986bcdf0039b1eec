package symexec

import (
	"context"
	"errors"

	"jmmcheck/models/program"
)

// TierRunner runs the program's threads in another execution tier. The tier must issue the
// same sequence of operations, so that one search covers both.
type TierRunner struct {
	Name string
	Run  func(program.Thread, program.MemoryInterface) error
	// MatchesSite reports whether the tier may issue actual where the program issued expected.
	MatchesSite func(expected, actual program.Site) bool
}

// checkTierEquivalence re-executes the thread in every other tier if s ends a path, which
// covers every segment on that path. On a mismatch, it makes s end with an internal error.
func (c *TreeCache) checkTierEquivalence(s *Segment, original *recorder) {
	// A search may drop a long path many times before its last pass.
	const minDeferredOps = 512
	switch {
	case len(c.tiers) == 0:
	case c.loopMode == TrackStates || len(original.ops) >= minDeferredOps:
		c.hasUncheckedPaths = true
	case !s.CanContinue() && !isInconclusive(s.End.Err):
		if err := c.compareTiers(s, original.ops); err != nil {
			s.End = newFailedEnd(err)
		}
		s.hasCheckedTiers = true
	}
}

// CheckTiers checks the paths that checkTierEquivalence has deferred. In the mode TrackStates, those
// include the paths that have not ended. It returns the first error, and may make the cache stale.
func (c *TreeCache) CheckTiers(ctx context.Context) error {
	if !c.hasUncheckedPaths {
		return nil
	}
	return c.WithLock(func() error {
		c.stopSuspendedRuns()
		err := (&tierCheck{TreeCache: c, sourceIDs: map[program.SourceID]bool{}}).checkTiersBelow(ctx, c.Roots, nil)
		c.hasUncheckedPaths = err != nil
		return err
	})
}

// maxRedundantTierOps bounds the ops of the checked paths that have no new instruction. The tiers differ in how
// they execute an instruction, and real code has thousands of paths through the same ones.
const maxRedundantTierOps = 1 << 16

// tierCheck is one call of CheckTiers.
type tierCheck struct {
	*TreeCache
	// sourceIDs has the instructions of the segments so far. hasNewSource is set until a path with each has been checked.
	sourceIDs        map[program.SourceID]bool
	hasNewSource     bool
	redundantOpCount int
}

// selectPath reports whether to check the path that the walk has reached, which has opCount ops.
func (c *tierCheck) selectPath(opCount int) bool {
	if c.hasNewSource {
		c.hasNewSource = false
		return true
	}
	c.redundantOpCount += opCount
	return c.redundantOpCount <= maxRedundantTierOps
}

// checkTiersBelow checks the paths through segments. prefix has the ops of their ancestors.
func (c *tierCheck) checkTiersBelow(ctx context.Context, segments []*Segment, prefix []Op) (err error) {
	for i := 0; i < len(segments) && err == nil && len(c.tiers) > 0; i++ {
		s := segments[i]
		if isInconclusive(s.End.Err) {
			continue
		}
		ops := append(prefix, s.Ops...) //nolint:gocritic // siblings reuse the array
		for j := range s.Ops {
			if sourceID := s.Ops[j].SourceID; !c.sourceIDs[sourceID] {
				c.sourceIDs[sourceID], c.hasNewSource = true, true
			}
		}
		if children := s.children.Load(); children != nil && len(*children) > 0 {
			err = c.checkTiersBelow(ctx, *children, ops)
		} else if (c.loopMode == TrackStates || !s.CanContinue()) && c.selectPath(len(ops)) && !s.hasCheckedTiers {
			if err = context.Cause(ctx); err == nil {
				err = c.compareTiers(s, ops)
			}
			s.hasCheckedTiers = err == nil
		}
		if err == nil {
			err = c.checkTiersBelow(ctx, s.Spawns, nil)
		}
	}
	return err
}

// compareTiers returns an error unless every other tier issues expected on the path to s.
func (c *TreeCache) compareTiers(s *Segment, expected []Op) error {
	r := recorderPool.Get().(*recorder)
	defer recorderPool.Put(r)
	for _, tier := range c.tiers {
		if r.runThread(c, s, tier.Run); c.dropsSegments {
			return nil
		}
		if isInconclusive(r.end.Err) {
			return r.end.Err
		}
		if index, same := compareOps(expected, r.ops, tier); !same || r.end.Kind != s.End.Kind {
			return NewInternalError("thread %d differs on the %s path, at its operation %d", s.Thread.ID, tier.Name, index)
		}
	}
	return nil
}

// isInconclusive reports whether err stopped a thread before the program itself ended.
func isInconclusive(err error) bool {
	if err == nil {
		return false
	}
	_, isFault := errors.AsType[*program.FaultError](err)
	return !isFault && !errors.Is(err, program.ErrExit)
}

func compareOps(expected, actual []Op, tier TierRunner) (index int, same bool) {
	for i := range min(len(expected), len(actual)) {
		op := actual[i]
		if op.Site != 0 && tier.MatchesSite(expected[i].Site, op.Site) {
			op.Site = expected[i].Site
		} else if op.Site != 0 {
			return i, false
		}
		if op.SourceID = expected[i].SourceID; op != expected[i] {
			return i, false
		}
	}
	return min(len(expected), len(actual)), len(expected) == len(actual)
}
