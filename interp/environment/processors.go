package environment

// maxProcessorCount is the highest count that is tried for a condition of the application.
const maxProcessorCount = 1024

// conditionResult is one result of the condition at site.
type conditionResult struct {
	site Site
	bits uint64
}

// proposeProcessorCounts proposes the least count, even outside the range of v, that gives each new result
// of a condition of the application, such as count >= 8. The condition of a loop over the
// processors has both results under one count, so it adds no search.
func (p *Planner) proposeProcessorCounts(template proposal, v Variable, observations []observation) {
	if p.searchedResults == nil {
		p.searchedResults = map[conditionResult]bool{}
	}
	for _, o := range observations {
		if o.isApplicationCondition() {
			p.searchedResults[conditionResult{o.site, o.bits}] = true
		}
	}
	isProposed := map[conditionResult]bool{}
	for count := uint64(1); count <= maxProcessorCount; count++ {
		next := template
		next.changes = Assignment{v: count}
		for _, o := range observations {
			if !o.isApplicationCondition() {
				continue
			}
			if result := (conditionResult{o.site, o.evaluate(next.getValue)}); !p.searchedResults[result] && !isProposed[result] {
				isProposed[result], next.newResult = true, &result
				p.enqueueProposal(conditionPriority, next)
			}
		}
	}
}
