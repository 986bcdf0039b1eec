package repair

import (
	"context"
	"slices"
	"strings"

	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/java"
	"jmmcheck/models/sc"
)

// The reasons why a violation that Java allows has no fix.
const (
	reasonNoField     = verdict.AllowedByJava + ", and no volatile or final field removes it: "
	reasonInterleaved = reasonNoField + "it also happens when nothing is reordered, as a lost update does. " +
		"Use a lock or an atomic operation, or correct the logic"
	reasonDelayed = reasonNoField + "it also happens when nothing is reordered. If the test relies on a sleep or a timeout, " +
		"wait for the event itself, and fail if that times out. Otherwise use a lock or an atomic operation, or correct the logic"
	reasonArrayElement = reasonNoField + "the threads race on array elements, which have neither modifier. " +
		"Use an atomic array class, a VarHandle or a lock"
	reasonOtherAccesses = reasonNoField + "the unordered accesses are inside the JDK, or use a VarHandle mode " +
		"weaker than volatile. Use a stronger mode or a lock"
	reasonFieldSearchTruncated = verdict.AllowedByJava + ", so no barrier is at fault; the search for fields to make volatile or final was cut off"
)

// sourceRepair has what all the violations of one test share: its results on sc and on the
// Java model, and the change to its fields.
type sourceRepair struct {
	scVerdict verdict.Verdict
	// javaResult is nil until a violation needs it. javaStates has those of its outcomes that
	// the test forbids. Any other forbidden outcome is one that the Java model has already rejected.
	javaResult *verdict.Result
	javaStates map[string]bool

	// Both are zero until a search for fields has ended.
	fields fieldSet
	noFix  string
}

func (s *sourceRepair) setJavaResult(result verdict.Result) {
	s.javaResult, s.javaStates = &result, map[string]bool{}
	for _, outcome := range result.Outcomes() {
		s.javaStates[outcome.State] = outcome.Forbidden
	}
}

// repairSource reports whether Java allows one of the forbidden outcomes of result. If so, it
// sets result.Fix or result.NoFix. If Java is proved to allow none, it sets result.IsJVMFault.
func (r *TestRepairer) repairSource(ctx context.Context, result *verdict.Result) bool {
	source, isLanguage := &r.source, result.Model.Axioms().IsLanguage
	if !isLanguage && (result.Test.IsConformanceTest || !r.cache.Session.SupportsModel(java.Model{})) {
		return false
	}
	if source.scVerdict != verdict.Holds && source.scVerdict != verdict.Violated {
		source.scVerdict = r.cache.Session.Check(ctx, r.synthesizer.getTarget(sc.Model{}, nil)).Verdict
	}
	if source.scVerdict == verdict.Violated { // every model has the outcomes of sc, with any modifiers
		if result.NoFix = reasonInterleaved; len(result.Witnesses) > 0 && len(result.Witnesses[0].Delays) > 0 {
			result.NoFix = reasonDelayed
		}
		return true
	}
	switch {
	case isLanguage && source.noFix == reasonFieldSearchTruncated: // this result has a timeout of its own
		source.noFix = ""
		fallthrough
	case isLanguage && source.fields == nil:
		source.setJavaResult(*result)
	case source.javaResult == nil:
		source.setJavaResult(r.cache.Session.CheckWithWitnesses(ctx, r.synthesizer.getTarget(java.Model{}, nil)))
	}
	if !isLanguage && !slices.ContainsFunc(result.Outcomes(), func(o verdict.Outcome) bool { return o.Forbidden && source.javaStates[o.State] }) {
		result.IsJVMFault = source.javaResult.Reason == ""
		return false
	}
	if source.fields == nil && source.noFix == "" {
		source.fields, source.noFix = r.searchFields(ctx, source.javaResult)
	}
	if result.NoFix = source.noFix; source.fields != nil {
		result.Fix = &verdict.Fix{Description: formatFieldChanges(source.fields, source.javaResult.Races), Fields: source.fields}
		if !isLanguage && r.checkFields(ctx, source.fields, result.Model) == verdict.Violated {
			result.Fix.Description += " (the policy also lacks a barrier: check again after this change)"
		}
	}
	return true
}

// searchFields returns the smallest change to the fields that race in javaResult, or the reason
// why there is none. A modifier on any other field adds nothing to happens-before.
func (r *TestRepairer) searchFields(ctx context.Context, javaResult *verdict.Result) (fields fieldSet, noFix string) {
	search := fieldSearch{
		remainingAttempts: max(computeAttemptBudget(javaResult), minFieldAttempts),
		checkSet:          func(set fieldSet) verdict.Verdict { return r.checkFields(ctx, set, java.Model{}) },
	}
	for _, race := range javaResult.Races {
		if race.Field != (litmus.FieldName{}) && !slices.Contains(search.fields, race.Field) {
			if search.fields = append(search.fields, race.Field); r.cache.Session.CanBeFinal(race.Field) {
				search.finalFields = append(search.finalFields, race.Field)
			}
		}
	}
	switch fields := search.findSmallestSet(); {
	case fields != nil:
		return fields, ""
	case search.isTruncated || r.source.scVerdict != verdict.Holds || javaResult.Reason != "":
		return nil, reasonFieldSearchTruncated
	case slices.ContainsFunc(javaResult.Races, func(race verdict.Race) bool { return race.IsElement }):
		return nil, reasonArrayElement
	}
	return nil, reasonOtherAccesses
}

// checkFields returns the test's verdict on model with the modifiers of set.
func (r *TestRepairer) checkFields(ctx context.Context, set fieldSet, model models.Model) verdict.Verdict {
	modifiers := map[litmus.FieldName]litmus.Modifier{}
	for _, change := range set {
		modifiers[change.FieldName] = change.Modifier
	}
	session := r.cache.Session.NewModifiedSession(modifiers)
	defer session.Close()
	return session.Check(ctx, r.synthesizer.getTarget(model, nil)).Verdict
}

// formatFieldChanges returns a text such as "declare A.x and A.y volatile, and B.z final". It names each field as races does.
func formatFieldChanges(set fieldSet, races []verdict.Race) string {
	var clauses []string
	for _, modifier := range []litmus.Modifier{litmus.Volatile, litmus.Final} {
		var names []string
		for _, change := range set {
			if change.Modifier == modifier {
				names = append(names, races[slices.IndexFunc(races, func(race verdict.Race) bool { return race.Field == change.FieldName })].Variable)
			}
		}
		if last := len(names) - 1; last > 0 {
			clauses = append(clauses, strings.Join(names[:last], ", ")+" and "+names[last]+" "+string(modifier))
		} else if last == 0 {
			clauses = append(clauses, names[0]+" "+string(modifier))
		}
	}
	return "declare " + strings.Join(clauses, ", and ")
}
