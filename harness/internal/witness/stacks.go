package witness

import (
	"slices"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/litmus"
)

// captureStacks runs the thread of last again, and returns the stack at each of its shared
// accesses and barriers outside user code, by op index. The search itself records no stacks.
func captureStacks(trees *symexec.TreeCache, last *symexec.Segment, names litmus.DebugInfo) map[int32]litmus.Stack {
	javaNames, isJava := names.(litmus.JavaDebugInfo)
	if trees == nil || !isJava {
		return nil
	}
	var opIndexes []int32
	for _, segment := range last.Path() {
		for i := range segment.Ops {
			op := &segment.Ops[i]
			isVisible := op.Node != symexec.None || op.Kind == symexec.OpBarrier || op.Kind == symexec.OpMembar
			if isVisible && names.Source(op.SourceID).Owner != litmus.UserCode {
				opIndexes = append(opIndexes, segment.FirstOp+int32(i))
			}
		}
	}
	stacks := map[int32]litmus.Stack{}
	trees.ReplayOpsLocked(last, opIndexes, func(opIndex int32) { stacks[opIndex] = javaNames.CaptureStack(last.Thread.ID) })
	return stacks
}

// describeDelays runs the thread of last again, and returns the first few of its expired timeouts, sleeps and stalls.
func describeDelays(trees *symexec.TreeCache, last *symexec.Segment, names litmus.DebugInfo) []string {
	const maxDelayCount = 3
	javaNames, isJava := names.(litmus.JavaDebugInfo)
	if trees == nil || !isJava {
		return nil
	}
	delays := slices.Compact(javaNames.DescribeDelays(last.Thread.ID, func() { trees.ReplayOpsLocked(last, []int32{symexec.None}, nil) }))
	return delays[:min(len(delays), maxDelayCount)]
}
