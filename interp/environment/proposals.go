package environment

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// Bounds on the proposals after one search.
const (
	// maxEvaluations bounds the expression nodes evaluated for one component or variable.
	maxEvaluations = 1 << 18
	// After maxTotalEvaluations for all sampled variables, each gets only its extremes and its sign boundary.
	maxTotalEvaluations = 1 << 24
	maxChangedVariables = 64
	// maxSampledProposals bounds the optional proposals for a variable that is not enumerated.
	maxSampledProposals = 24
	// maxSmallRange is the number of distinct results up to which all have smallRangePriority.
	maxSmallRange      = 128
	maxPairedVariables = 4
)

// isSetUpOnly reports whether v is neither a RandomNumber nor a ProcessorCount, and only set-up uses
// it. A library's logging has dozens of such variables, and each further search repeats its long initialisation.
func isSetUpOnly(v Variable, observations []observation) bool {
	return v.Kind != RandomNumber && v.Kind != ProcessorCount &&
		!slices.ContainsFunc(observations, func(o observation) bool { return !o.isInSetUp })
}

// groupByVariable returns the variables of trace in order, those that only set-up uses last, and the observations of each.
func groupByVariable(trace []observation) ([]Variable, map[Variable][]observation) {
	groups := map[Variable][]observation{}
	for _, o := range trace {
		o.visitVariables(func(v Variable) {
			if group := groups[v]; len(group) == 0 || group[len(group)-1] != o {
				groups[v] = append(group, o)
			}
		})
	}
	var variables, setUpVariables []Variable
	for _, v := range slices.SortedFunc(maps.Keys(groups), compareVariables) {
		if isSetUpOnly(v, groups[v]) {
			setUpVariables = append(setUpVariables, v)
		} else {
			variables = append(variables, v)
		}
	}
	return append(variables, setUpVariables...), groups
}

// proposePatterns proposes assignments that are independent of the expressions: all minimum, all
// maximum, ascending, descending, and equal pairs.
func (p *Planner) proposePatterns(parent Assignment, trace []observation) {
	variables, groups := groupByVariable(trace)
	variables = slices.DeleteFunc(variables, func(v Variable) bool { return v.Kind == Collection || v.Kind == MethodClock })
	priority := optionalPriority
	if slices.ContainsFunc(variables, func(v Variable) bool { return v.Kind != LibrarySeed }) {
		priority = uniformPriority
	}
	for _, getValue := range []func(index int, v Variable) uint64{
		func(_ int, v Variable) uint64 { return v.Min },
		func(_ int, v Variable) uint64 { return v.Max },
		func(index int, v Variable) uint64 { return v.wrapOffset(uint64(index)) },
		func(index int, v Variable) uint64 { return v.wrapOffset(uint64(len(variables) - 1 - index)) },
	} {
		changes := Assignment{}
		for index, v := range variables {
			changes[v] = getValue(index, v)
		}
		p.enqueueProposal(priority, proposal{parent: parent, changes: changes, vmIndex: allVMs})
		// Also propose each pattern with every LibrarySeed at its maximum, since the other variables are independent of those.
		withHighSeeds := maps.Clone(changes)
		for _, v := range variables {
			if v.Kind == LibrarySeed {
				withHighSeeds[v] = v.Max
			}
		}
		p.enqueueProposal(priority, proposal{parent: parent, changes: withHighSeeds, vmIndex: allVMs})
	}
	paired := variables[:min(len(variables), maxPairedVariables)]
	for i, first := range paired {
		for _, second := range paired[i+1:] {
			if value := parent.GetValue(first); len(variables) > 2 && first.Kind == second.Kind && second.Min <= value && value <= second.Max {
				p.enqueueProposal(max(priority, pairPriority), proposal{
					parent: parent, changes: Assignment{first: value, second: value}, vmIndex: allVMs, isSetUpOnly: isSetUpOnly(second, groups[second]),
				})
			}
		}
	}
}

// proposeChanges proposes, for each component of the variables, an assignment for each
// combination of results of its observations. If every component is enumerated and every
// proposal searched, no assignment has other executions.
func (p *Planner) proposeChanges(template proposal, trace []observation) {
	variables, groups := groupByVariable(trace)
	if len(variables) > maxChangedVariables {
		p.markAllSampled()
		variables = variables[:maxChangedVariables]
	}
	isEnumerated := map[Variable]bool{}
	for _, v := range variables {
		if isEnumerated[v] {
			continue
		}
		if template.isSetUpOnly = isSetUpOnly(v, groups[v]); template.isSetUpOnly && p.setUpLoadCount > maxSetUpLoads {
			p.sampledKinds[v.Kind] = true
			continue
		}
		if component, observations := findEnumerableComponent(v, groups); component != nil {
			p.proposeDistinct(template, component, observations, enumerateValues(component), maxSearches)
			for _, member := range component {
				isEnumerated[member] = true
			}
			continue
		}
		p.sampledKinds[v.Kind] = true
		p.proposeDistinct(template, []Variable{v}, groups[v], p.sampleValues(v, groups[v]), maxSampledProposals)
		if v.Kind == ProcessorCount {
			p.proposeProcessorCounts(template, v, groups[v])
		}
	}
}

func sumSizes(observations []observation) (size int) {
	for _, o := range observations {
		size += o.size
	}
	return size
}

// findEnumerableComponent returns the variables that are connected to start by observations,
// and those observations. It returns nil if their values cannot all be tried.
func findEnumerableComponent(start Variable, groups map[Variable][]observation) (component []Variable, observations []observation) {
	component = []Variable{start}
	valueCount, isAdded := 1.0, map[observation]bool{}
	for i := 0; i < len(component); i++ {
		v := component[i]
		valueCount *= float64(v.Max-v.Min) + 1
		for _, o := range groups[v] {
			if !isAdded[o] {
				isAdded[o], observations = true, append(observations, o)
			}
		}
		if kindProperties[v.Kind].isRestricted || valueCount*float64(sumSizes(observations)) > maxEvaluations {
			return nil, nil
		}
		for _, o := range groups[v] {
			o.visitVariables(func(other Variable) {
				if !slices.Contains(component, other) {
					component = append(component, other)
				}
			})
		}
	}
	return component, observations
}

// enumerateValues yields every combination of values of variables, in one reused slice.
func enumerateValues(variables []Variable) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		values := make([]uint64, len(variables))
		for combination := uint64(0); ; combination++ {
			remainder := combination
			for i, v := range variables {
				values[i], remainder = v.wrapOffset(remainder), remainder/(v.Max-v.Min+1)
			}
			if remainder > 0 || !yield(values) {
				return
			}
		}
	}
}

// sampleValues yields values of v, the most promising first: its extremes and its sign boundary,
// the other operands of observations, and then small, evenly spaced and pseudorandom values.
func (p *Planner) sampleValues(v Variable, observations []observation) iter.Seq[[]uint64] {
	const sequenceLength, minValueCount = 1024, 128
	middle := v.Min + (v.Max-v.Min)/2
	values := []uint64{v.Min, v.Max, middle, middle + 1}
	boundaryCount, size := len(values), sumSizes(observations)
	for _, o := range observations {
		o.visitLeaves(func(leaf *expression) {
			if leaf.variable != v && len(values) < sequenceLength && !slices.Contains(values, leaf.bits) {
				values = append(values, leaf.bits, leaf.bits+1, leaf.bits-1)
			}
		})
	}
	valueCount := len(values) + max(minValueCount, maxEvaluations/size)
	for i := uint64(1); i <= sequenceLength && len(values) < valueCount; i++ {
		// Multiples of the golden ratio fill the range evenly, however few are taken.
		_, fraction := math.Modf(float64(i) * math.Phi)
		values = append(values, v.Min+i, v.Min+uint64(fraction*float64(v.Max-v.Min)), v.wrapOffset(combineHashes(i)))
	}
	return func(yield func([]uint64) bool) {
		for i, value := range values {
			if p.evaluationCount += size; i >= boundaryCount && p.evaluationCount > maxTotalEvaluations {
				return
			}
			if v.Min <= value && value <= v.Max && !yield(values[i:i+1]) {
				return
			}
		}
	}
}

// proposeDistinct proposes the first of candidates for each new combination of results of
// observations. Unless there are few, it omits the optional ones after maxOptionalCount.
func (p *Planner) proposeDistinct(template proposal, variables []Variable, observations []observation, candidates iter.Seq[[]uint64], maxOptionalCount int) {
	var values []uint64 // nil for those of template.parent
	getValue := func(leaf *expression) uint64 {
		if i := slices.Index(variables, leaf.variable); i >= 0 && values != nil {
			return values[i]
		}
		return leaf.bits
	}
	computeSignatures := func() (all, conditions uint64) {
		for _, o := range observations {
			result := o.evaluate(getValue)
			if all = combineHashes(all, result); o.isApplicationCondition() {
				conditions = combineHashes(conditions, result)
			}
		}
		return all, conditions
	}
	newProposal := func() proposal {
		next := template
		next.changes = Assignment{}
		for i, v := range variables {
			next.changes[v] = values[i]
		}
		return next
	}
	all, conditions := computeSignatures()
	seen, seenConditions := map[uint64]bool{all: true}, map[uint64]bool{conditions: true}
	var distinct []proposal
	for values = range candidates {
		if all, conditions = computeSignatures(); !seenConditions[conditions] {
			seenConditions[conditions] = true
			next := newProposal()
			for _, o := range observations {
				if o.isApplicationCondition() && o.evaluate(getValue) != o.bits {
					next.flippedSites = append(next.flippedSites, o.site)
				}
			}
			p.enqueueProposal(conditionPriority, next)
		}
		if !seen[all] && variables[0].Kind != MethodClock && len(distinct) <= max(maxOptionalCount, maxSmallRange) {
			seen[all], distinct = true, append(distinct, newProposal())
		}
	}
	priority := optionalPriority
	if p.searchCount == 1 && p.isApplicationInvolved && len(distinct) < maxSmallRange {
		priority = smallRangePriority
	} else if len(distinct) > maxOptionalCount {
		distinct = distinct[:maxOptionalCount]
		for _, v := range variables {
			p.sampledKinds[v.Kind] = true
		}
	}
	for _, next := range distinct {
		p.enqueueProposal(priority, next)
	}
}
