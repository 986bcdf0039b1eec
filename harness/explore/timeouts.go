package explore

import (
	"errors"
	"slices"
	"time"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A long timeout counts down only in a complete graph in which no thread can continue. The
// search then resumes every blocked thread, and extends that graph with events that follow
// all of its stores in co.

// findNextExpiry returns the shortest remaining timeout in a terminal execution. It returns
// zero if the execution is final: no timeout is pending, every pending one only repeats an
// effect-free iteration, only daemons are left, the program has exited, or a thread that could
// continue has been truncated.
func (w *worker) findNextExpiry() time.Duration {
	var shortest time.Duration
	var hasNonDaemon, mayMakeProgress bool
	for _, t := range w.blockedThreads {
		thread := &w.threads[t]
		hasNonDaemon = hasNonDaemon || !thread.segment.MayStayBlocked()
		wait := thread.segment.End.Wait
		if wait == nil || wait.Timeout == 0 {
			continue
		}
		if shortest == 0 || wait.Timeout < shortest {
			shortest = wait.Timeout
		}
		mayMakeProgress = mayMakeProgress || wait.IdleFirstNode == symexec.None || !w.readsFinalValues(thread.nodes[wait.IdleFirstNode:])
	}
	if !hasNonDaemon || !mayMakeProgress || w.FindUninitializedRead() != models.NoNode || w.hasExitedOrTruncatedThread() {
		return 0
	}
	return shortest
}

func (w *worker) hasExitedOrTruncatedThread() bool {
	return slices.ContainsFunc(w.threads, func(t thread) bool {
		_, isFault := errors.AsType[*program.FaultError](t.segment.End.Err)
		return errors.Is(t.segment.End.Err, program.ErrExit) || t.segment.End.Err != nil && !isFault
	})
}

// advanceClock explores the executions that continue a terminal one after elapsed.
func (w *worker) advanceClock(elapsed time.Duration) {
	blockedThreads, remainingReads, locations := w.blockedThreads, w.remainingReads, slices.Clone(w.locations)
	w.blockedThreads, w.remainingReads = nil, nil
	for loc := range w.locations {
		w.locations[loc].minCoIndex = len(w.graph.CO[loc])
	}
	w.resumeThreads(blockedThreads, elapsed, models.NodeID(len(w.nodes)))
	for loc := range w.locations {
		w.locations[loc].minCoIndex = locations[loc].minCoIndex
	}
	w.blockedThreads, w.remainingReads = blockedThreads, remainingReads
	w.skeletonVersion++
}

// resumeThreads adds the next segment of each of threads, and explores from firstNode.
func (w *worker) resumeThreads(threads []int, elapsed time.Duration, firstNode models.NodeID) {
	if len(threads) == 0 {
		w.enumerateCoPositions(firstNode)
		return
	}
	var result uint64
	if wait := w.threads[threads[0]].segment.End.Wait; wait != nil && wait.Timeout != 0 {
		result = uint64(elapsed)
	}
	w.extendThread(threads[0], result, func(models.NodeID) { w.resumeThreads(threads[1:], elapsed, firstNode) })
}
