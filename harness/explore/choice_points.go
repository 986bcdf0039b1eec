package explore

// choicePoint is a nondeterministic choice between the root of the search tree and
// the current graph. option is being explored, and the options from option+1 up to
// but excluding optionEnd remain.
type choicePoint struct {
	option, optionEnd int32
	// wrapEnd is zero unless a sample has skipped the options below it, which then come last.
	wrapEnd int32
}

// choiceStack holds the choice points that lead to the current graph. task is the
// prefix to replay: each of its choice points but the last has one option, and the
// last has the range of options that this worker explores.
type choiceStack struct {
	choicePoints        []choicePoint
	task                []choicePoint
	exploredOptionCount int
}

// pollInterval is the number of options that a worker explores between checks for
// cancellation and for idle processors.
const pollInterval = 2048

// pushChoicePoint adds a choice point with optionCount options and returns its depth.
// Use it as
//
//	for depth := w.pushChoicePoint(n); w.selectNextOption(depth); { ... w.getOption(depth) ... }
func (w *worker) pushChoicePoint(optionCount int) int {
	depth := len(w.choicePoints)
	point := choicePoint{option: -1, optionEnd: int32(optionCount)}
	if depth < len(w.task) {
		point = w.task[depth]
	} else if w.pass.sampler != nil {
		w.pass.sampler.rotateOptions(&point)
	}
	w.choicePoints = append(w.choicePoints, point)
	return depth
}

func (w *worker) getOption(depth int) int { return int(w.choicePoints[depth].option) }

func (w *worker) selectNextOption(depth int) bool {
	point := &w.choicePoints[depth]
	if point.option++; point.option >= point.optionEnd && point.wrapEnd != 0 {
		*point = choicePoint{optionEnd: point.wrapEnd}
	}
	if point.option >= point.optionEnd || w.pass.stopReason.Load() != notStopped {
		w.choicePoints = w.choicePoints[:depth]
		return false
	}
	w.countStep()
	return true
}

// countStep is called for each option, also where it is the only one and has no choice point.
func (w *worker) countStep() {
	if w.exploredOptionCount++; w.exploredOptionCount&(pollInterval-1) == 0 {
		w.pass.runPeriodicChecks(w)
	}
}

// findSplitDepth returns the depth of the shallowest choice point that has unexplored options.
func (c *choiceStack) findSplitDepth() (depth int, ok bool) {
	for depth, point := range c.choicePoints {
		if point.option+1 < point.optionEnd {
			return depth, true
		}
	}
	return 0, false
}

// splitTask removes the upper half of the unexplored options of the choice point at
// depth, and returns them as a task for another worker.
func (c *choiceStack) splitTask(depth int) []choicePoint {
	task := make([]choicePoint, depth+1)
	for i, point := range c.choicePoints[:depth] {
		task[i] = choicePoint{option: point.option - 1, optionEnd: point.option + 1}
	}
	point := &c.choicePoints[depth]
	middle := (point.option + 1 + point.optionEnd) / 2
	task[depth] = choicePoint{option: middle - 1, optionEnd: point.optionEnd}
	point.optionEnd = middle
	return task
}
