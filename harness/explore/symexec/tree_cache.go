package symexec

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Bounds on recording. A thread that exceeds one ends with a *program.BoundExceededError.
const (
	// MaxNodes bounds the shared accesses of one execution.
	MaxNodes = 2048
	// maxThreadOps bounds one run of a thread, and maxCachedOps all cached segments together.
	maxThreadOps = 1 << 20
	maxCachedOps = 1 << 22
	// maxThreadCells bounds the distinct cells of one run. A cell uses more memory than an op.
	maxThreadCells = 1 << 19
	maxRestarts    = 1000
	// segmentCost is the memory overhead of a segment, measured in ops.
	segmentCost = 4
)

// TreeCache holds the execution trees of one program's threads, and tracks which cells are
// shared. GetChild, LocateCell and WithLock are safe for concurrent use. Rebuild must not be
// called during a search.
type TreeCache struct {
	// Roots, Locations and TornLocations change only in Rebuild.
	Roots     []*Segment
	Locations []Location
	// TornLocations has the locations whose stores may be torn: see SetTearing.
	TornLocations []int32
	// Generation is incremented each time that stale segments are dropped.
	Generation int

	program                   program.Program
	tiers                     []TierRunner
	hasUninitializedLocations bool
	unrollBound               int // zero if there is none
	loopMode                  LoopMode

	mu             sync.Mutex
	suspendedRuns  map[program.ThreadID]*suspendedRun // nil if runs are not suspended
	cellUsages     map[models.Addr]cellUsage
	locations      []Location
	allocatedCells []program.Cell // the shared cells in the threads' arenas, sorted by address
	tearing        tearingState
	counterLoops   []*counterLoop
	ranges         rangeTable
	guesses        guessTable
	discovery      discoveryState
	// workCount is the number of ops that have been executed since the last Rebuild.
	workCount, knownLocationCount int
	hasUncheckedPaths             bool // see CheckTiers
	dropsSegments                 bool // every segment is stale
	isStale                       bool
	invalidatedAddresses          []models.Addr // the cells whose segments are stale
	needsRestart                  bool
	restartCount                  int
	maxPathLength                 int
	segmentCount                  int
	opCount                       int
	invalidatedAssumptionCount    atomic.Uint64
	sites                         []program.Site // reached in any generation
}

// New returns a stale cache for p. Call Rebuild before using it.
func New(p program.Program, tiers ...TierRunner) *TreeCache {
	c := &TreeCache{program: p, tiers: tiers}
	c.resetCache()
	return c
}

// IsStale reports whether the cache needs a Rebuild.
func (c *TreeCache) IsStale() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refineMarkedLoops()
	return c.isStale
}

// HasUninitializedLocations reports whether any location starts uninitialised.
func (c *TreeCache) HasUninitializedLocations() bool { return c.hasUninitializedLocations }

// GetMaxPathLength returns the number of ops of the longest path so far. It may be called only while no search runs.
func (c *TreeCache) GetMaxPathLength() int { return c.maxPathLength }

// GetChild returns the segment that follows s for result, recording it if necessary.
// It returns nil if the child is not cached and the cache is or becomes stale.
func (c *TreeCache) GetChild(s *Segment, result uint64) *Segment {
	if child, _ := s.findChild(result); child != nil {
		return child
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	child, index := s.findChild(result)
	if child != nil || c.isStale {
		return child
	}
	child = s.newChild(result)
	if c.recordSegment(child); c.isStale {
		return nil
	}
	s.insertChild(child, index)
	return child
}

// WithLock calls callback while no thread is being recorded. If callback returns
// program.ErrRestart, the cache becomes stale.
func (c *TreeCache) WithLock(callback func() error) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = NewInternalError("%v", cause)
		}
		c.handleRestart(err)
	}()
	return callback()
}

// MustWithLock is WithLock for a callback that cannot fail. It propagates a panic.
func (c *TreeCache) MustWithLock(callback func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	callback()
}

func (c *TreeCache) handleRestart(err error) {
	// After maxRestarts, ErrRestart ends the thread like any other error.
	if errors.Is(err, program.ErrRestart) && c.restartCount < maxRestarts {
		c.isStale, c.needsRestart = true, true
	}
}

// recordSegment fills in s, whose position in the tree is already set, and the root
// segments of the threads that it spawns.
func (c *TreeCache) recordSegment(s *Segment) {
	if c.opCount > maxCachedOps {
		c.registerSegment(s)
		s.End = newFailedEnd(&program.BoundExceededError{Reason: fmt.Sprintf("the threads' distinct paths contain more than %d operations", maxCachedOps)})
		return
	}
	r, isSuspended := c.runToEnd(s)
	r.fillSegment(s)
	c.maxPathLength = max(c.maxPathLength, int(s.FirstOp)+len(s.Ops))
	c.workCount += 2*len(s.Ops) + 8*segmentCost
	// Skip a segment that Rebuild will drop: the set of shared cells changed while it was recorded.
	if !c.isStale || !c.dropsSegments && !s.accessesAny(slices.Sorted(slices.Values(c.invalidatedAddresses))) {
		c.checkTierEquivalence(s, r)
	}
	defer c.checkSpeculation(s, r.counters.speculation)
	if !isSuspended {
		recorderPool.Put(r)
	}
	c.handleRestart(s.End.Err)
	c.registerSegment(s)
	c.propagateWrites(s)
	c.recordSites(s)
	for _, spawned := range s.Spawns {
		spawned.spawner = s
		c.recordSegment(spawned)
	}
}

func newFailedEnd(err error) End { return End{Kind: EndFailed, Err: err} }

// NewInternalError returns an error for a bug in jmmcheck itself. It makes the verdict unsupported.
func NewInternalError(format string, args ...any) error {
	return &program.UnsupportedError{Reason: "internal error: " + fmt.Sprintf(format, args...)}
}
