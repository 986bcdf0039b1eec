package explore

import (
	"slices"

	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
)

// casVariable is a compare-and-swap whose behaviour is to be chosen from options.
type casVariable struct {
	choice  *ppo.CASChoice
	options []ppo.CASBehavior
}

// FindCASChoices returns behaviours for the compare-and-swaps of each thread, under which
// the rf and co edges of x are consistent with the ppo in table. It reports false if there
// are none. choices is nil if the behaviours do not matter.
func (r *ConsistencyRechecker) FindCASChoices(x *Execution, table *ppo.Table) (choices [][]ppo.CASChoice, ok bool) {
	var variables []casVariable
	for t := range x.threads {
		segment := x.threads[t].segment
		order := table.GetOrder(segment)
		if !order.NeedsResolution {
			continue
		}
		if choices == nil {
			choices = make([][]ppo.CASChoice, len(x.threads))
		}
		choices[t] = make([]ppo.CASChoice, len(order.UnresolvedStores))
		for i, index := range order.UnresolvedStores {
			store := segment.GetOp(index)
			succeeded := !store.Failed && (store.Node == symexec.None || x.getCoIndex(x.GetNodeID(t, store.Node)) != 0)
			options := table.ListCASBehaviors(store, succeeded)
			if choices[t][i] = (ppo.CASChoice{Store: index, Behavior: options[0]}); len(options) > 1 {
				variables = append(variables, casVariable{&choices[t][i], options})
			}
		}
	}
	return choices, solveCASVariables(variables, func() bool { return r.isConsistentUnder(x, table, choices) })
}

// solveCASVariables assigns an option to each of variables so that isConsistent holds. It
// backtracks only on a variable that contributes to a cycle, so that the others cost
// linear time.
func solveCASVariables(variables []casVariable, isConsistent func() bool) bool {
	for _, variable := range variables {
		variable.choice.Behavior = variable.options[0]
	}
	if isConsistent() {
		return true
	}
	for i, variable := range variables {
		if variable.choice.Behavior = ppo.CASUnresolved; !isConsistent() {
			continue
		}
		others := slices.Delete(slices.Clone(variables), i, i+1)
		return slices.ContainsFunc(variable.options, func(behavior ppo.CASBehavior) bool {
			variable.choice.Behavior = behavior
			return solveCASVariables(others, isConsistent)
		})
	}
	return false
}
