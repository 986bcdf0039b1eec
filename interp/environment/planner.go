package environment

import (
	"fmt"
	"maps"
	"slices"

	"jmmcheck/models/program"
)

// Bounds on the searches of one test variant. They count assignments, the default included.
const (
	maxSearches = 256
	// maxSampledSearches applies to optional assignments once any of sampledKinds is set.
	maxSampledSearches = 64
	// maxLibrarySearches applies to optional assignments if only the JDK uses its own hashes and seeds.
	maxLibrarySearches = 8
	// maxTruncatedSearches applies once a search is incomplete, when only a violation can change the verdict.
	maxTruncatedSearches = 12
	// No optional assignment is searched after this many executions in total.
	maxExactExecutions, maxSampledExecutions = 50_000, 1_000
	// maxLibraryExecutions truncates each search that maxLibrarySearches counts.
	maxLibraryExecutions = 300
	// symbolsPerExecution converts the symbols that set-up computes to executions, for those bounds.
	symbolsPerExecution = 64
	// loadsPerExecution does the same for the loads of set-up.
	loadsPerExecution = 1024
	// maxSetUpLoads bounds the loads of all set-ups, after which no variable that only set-up uses is changed on its own.
	maxSetUpLoads  = 1 << 18
	maxQueueLength = 4096
)

// priority orders the pending assignments, highest first.
type priority uint8

const (
	// uniformPriority is for assignments that make all variables low, high or distinct.
	uniformPriority priority = iota
	// conditionPriority is for those that flip a condition in the application. The search is
	// incomplete unless all are searched.
	conditionPriority
	// pairPriority is for those that make two variables equal.
	pairPriority
	// smallRangePriority is for those that give one variable, or one expression, each of its few values.
	smallRangePriority
	// optionalPriority is for all others. The values are a sample unless all are searched.
	optionalPriority
	priorityCount
)

// proposal is an assignment that differs from an explored one.
type proposal struct {
	parent, changes Assignment
	// vmIndex selects the VM whose executions it is meant to change, or is allVMs.
	vmIndex int
	// flippedSites has the conditions that a proposal of conditionPriority flips.
	flippedSites []Site
	// newResult, if not nil, makes the proposal redundant once a search has had that result.
	newResult *conditionResult
	// isSetUpOnly is set if it changes a variable that only set-up uses.
	isSetUpOnly bool
}

const allVMs = -1

func (p proposal) getValue(leaf *expression) uint64 {
	if value, ok := p.changes[leaf.variable]; ok {
		return value
	}
	return p.parent.GetValue(leaf.variable)
}

// Planner selects the assignments under which one test variant is searched, after the default
// assignment. Calls of RecordSearch and SelectSearch alternate.
type Planner struct {
	queues [priorityCount][]proposal
	traces [][][]observation // indexed by search, and then by VM

	searchCount, evaluationCount   int
	executionCount, setUpLoadCount uint64
	isTruncated                    bool
	// isApplicationInvolved is set if the application generates or uses a variable that occurs in an observation.
	isApplicationInvolved       bool
	observedKinds, sampledKinds [kindCount]bool
	incompleteReason            string
	// searchedResults has the results of the application's conditions on the processor count.
	searchedResults map[conditionResult]bool
}

// RecordSearch adds the result of searching one assignment. trackers belong to the VMs that
// ran under it, and are active. There is none if set-up failed.
func (p *Planner) RecordSearch(trackers []*Tracker, executionCount uint64, isTruncated bool) {
	p.searchCount++
	p.executionCount, p.isTruncated = p.executionCount+executionCount, p.isTruncated || isTruncated
	if len(trackers) == 0 {
		return
	}
	var traces [][]observation
	for _, tracker := range trackers {
		traces = append(traces, p.readTrace(tracker))
	}
	p.traces = append(p.traces, traces)
	if p.searchCount == 1 {
		p.proposePatterns(trackers[0].assignment, slices.Concat(traces...))
	}
	for vmIndex, trace := range traces {
		p.proposeChanges(proposal{parent: trackers[0].assignment, vmIndex: vmIndex}, trace)
	}
}

// readTrace returns the observations of tracker, and records what they imply for the verdict.
func (p *Planner) readTrace(tracker *Tracker) []observation {
	trace := tracker.listObservations()
	p.executionCount += tracker.setUpSymbolCount/symbolsPerExecution + tracker.setUpLoadCount/loadsPerExecution
	p.setUpLoadCount += tracker.setUpLoadCount
	if reason := tracker.findUnmetRequirement(); reason != "" {
		p.incompleteReason, p.isTruncated = reason, true
		trace = append(trace, observation{expression: newVariable(collectionVariable, tracker.assignment), site: Site{IsApplication: true}, isCondition: true})
	}
	for kind, isInexact := range tracker.inexactKinds {
		p.sampledKinds[kind] = p.sampledKinds[kind] || isInexact
	}
	for _, o := range trace {
		o.visitVariables(func(v Variable) {
			p.observedKinds[v.Kind] = true
			p.isApplicationInvolved = p.isApplicationInvolved ||
				v.Kind != MethodClock && (o.site.IsApplication || v.Kind != IdentityHash && v.Kind != LibrarySeed && v.Kind != ProcessorCount)
		})
	}
	return trace
}

func (p *Planner) enqueueProposal(priority priority, next proposal) {
	if len(p.queues[priority]) < maxQueueLength {
		p.queues[priority] = append(p.queues[priority], next)
	} else {
		p.markAllSampled()
	}
}

func (p *Planner) markAllSampled() {
	for kind, isDeciding := range p.observedKinds {
		p.sampledKinds[kind] = p.sampledKinds[kind] || isDeciding
	}
}

// Search is a request to search a test under Assignment.
type Search struct {
	Assignment Assignment
	// MaxExecutions, if not zero, lets the search stop early. An assumption covers the rest.
	MaxExecutions uint64
}

// SelectSearch returns the next search, or false if there is none.
func (p *Planner) SelectSearch() (Search, bool) {
	for priority := range priorityCount {
		for len(p.queues[priority]) > 0 {
			next := p.queues[priority][0]
			p.queues[priority] = p.queues[priority][1:]
			if next.newResult != nil && p.searchedResults[*next.newResult] || p.isCovered(next) {
				continue
			}
			if next.isSetUpOnly && p.setUpLoadCount > maxSetUpLoads {
				p.markAllSampled()
				continue
			}
			if !p.hasBudget(priority) {
				if p.markAllSampled(); priority == conditionPriority && !p.isTruncated {
					p.incompleteReason = fmt.Sprintf("values from the environment decide the test's branches in more than %d ways", maxSearches)
				}
				return Search{}, false
			}
			search := Search{Assignment: Assignment{}}
			maps.Copy(search.Assignment, next.parent)
			maps.Copy(search.Assignment, next.changes)
			if priority == optionalPriority && !p.isApplicationInvolved {
				search.MaxExecutions = maxLibraryExecutions
				p.markAllSampled()
			}
			return search, true
		}
	}
	return Search{}, false
}

// isCovered reports whether an earlier search has the same executions as next would have. To
// flip a condition, it is enough that a search has reached it with the same results of all conditions.
func (p *Planner) isCovered(next proposal) bool {
	hasDifferentResult := func(o observation) bool { return o.evaluate(next.getValue) != o.bits }
	isDifferentCondition := func(o observation) bool { return o.isApplicationCondition() && hasDifferentResult(o) }
	isFlipped := func(o observation) (isChanged bool) {
		if o.isCondition && slices.Contains(next.flippedSites, o.site) {
			o.visitVariables(func(v Variable) {
				_, exists := next.changes[v]
				isChanged = isChanged || exists
			})
		}
		return isChanged
	}
	return slices.ContainsFunc(p.traces, func(traces [][]observation) bool {
		if next.vmIndex == allVMs {
			return !slices.ContainsFunc(slices.Concat(traces...), hasDifferentResult)
		}
		if next.vmIndex >= len(traces) {
			return false
		}
		trace := traces[next.vmIndex]
		return !slices.ContainsFunc(trace, hasDifferentResult) ||
			next.flippedSites != nil && !slices.ContainsFunc(trace, isDifferentCondition) && slices.ContainsFunc(trace, isFlipped)
	})
}

func (o observation) isApplicationCondition() bool { return o.isCondition && o.site.IsApplication }

func (p *Planner) hasBudget(priority priority) bool {
	switch {
	case p.isTruncated:
		return p.searchCount < maxTruncatedSearches
	case priority < smallRangePriority:
		return p.searchCount < maxSearches
	case priority == smallRangePriority, p.sampledKinds == [kindCount]bool{}:
		return p.searchCount < maxSearches && p.executionCount < maxExactExecutions
	case p.isApplicationInvolved:
		return p.searchCount < maxSampledSearches && p.executionCount < maxSampledExecutions
	}
	return p.searchCount < maxLibrarySearches && p.executionCount < maxSampledExecutions
}

// ListAssumptions returns a sentence for each kind of variable whose values were a sample.
func (p *Planner) ListAssumptions() []string {
	var assumptions []string
	for kind, isSampled := range p.sampledKinds {
		if text := kindProperties[kind].assumption; isSampled && text != "" {
			assumptions = append(assumptions, text)
		}
	}
	return assumptions
}

// CheckCompleteness returns a *program.BoundExceededError if the searches omit a required
// assignment, such as one of conditionPriority.
func (p *Planner) CheckCompleteness() error {
	if p.incompleteReason == "" {
		return nil
	}
	return &program.BoundExceededError{Reason: p.incompleteReason}
}
