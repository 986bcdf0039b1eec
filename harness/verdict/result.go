// Package verdict defines the result of checking or sampling a test. It holds data
// only, so report writers depend on no search code.
package verdict

import (
	"iter"
	"slices"

	"jmmcheck/litmus"
	"jmmcheck/models"
)

// Verdict is the answer for one test on one model.
type Verdict string

// The verdicts. A search that exceeded any bound never Holds.
const (
	Holds Verdict = "holds"
	// Bounded is for a search that the caller's bound has truncated, and that found no violation within it.
	Bounded     Verdict = "bounded"
	Violated    Verdict = "violated"
	Incomplete  Verdict = "incomplete"
	Unsupported Verdict = "unsupported"
)

// The outcomes of the violations that do not depend on the test's own condition.
const (
	DeadlockState          = "deadlock"
	UninitializedReadState = "read of uninitialised memory"
)

// AllowedByJava starts the Result.NoFix of a violation that is the fault of the test.
const AllowedByJava = "Java allows this"

// Result is what checking one test on one model found.
type Result struct {
	Test    *litmus.Test
	Model   models.Model
	Verdict Verdict
	// Reason says why the search is not complete. A Violated result may have one.
	Reason string
	// Stack is that of the thread which used the unsupported feature that Reason names, or nil.
	Stack litmus.Stack
	// CompletedBound is the largest unroll bound within which a truncated search was complete and
	// found no violation, or 0.
	CompletedBound int
	// Assumptions has a sorted sentence for each restriction of the search that the verdict
	// relies on, such as a sample of random numbers.
	Assumptions []string
	// Executions counts the distinct consistent executions. The state search visits only one for each outcome.
	Executions uint64
	// OutcomeCount is the length of SortedOutcomes.
	OutcomeCount int
	// SortedOutcomes formats every outcome, sorted by state. That is costly for a large
	// test, so it is done on demand. It is never nil.
	SortedOutcomes iter.Seq[Outcome]
	// Witnesses has an execution for each of the first few forbidden outcomes.
	Witnesses []*Witness
	// Races has the data races that the search found. Only the Java model has any.
	Races []Race
	// Fix is nil unless a change to the policy or to the test's fields removes the violation.
	Fix *Fix
	// NoFix, if not empty, says why no such change removes the violation.
	NoFix string
	// IsJVMFault is set if Java allows none of the forbidden outcomes, so the test itself is not at fault.
	IsJVMFault bool
}

// Outcomes returns SortedOutcomes as a new slice.
func (r Result) Outcomes() []Outcome {
	return slices.AppendSeq(make([]Outcome, 0, r.OutcomeCount), r.SortedOutcomes)
}

// Fix is the cheapest change that removes a violation, confirmed by a second check. It changes
// the test's fields if Java allows the violation, and otherwise the policy. Reports group the
// violations whose fixes have one Description.
type Fix struct {
	// Description is one line, such as "add StoreLoad after volatile_put".
	Description string `json:"description"`
	// TOML is the change, for a policy file that extends the one checked.
	TOML string `json:"toml"`
	// Instructions has the code of each changed site on the result's model, such as
	// "volatile_put: lwsync; stw".
	Instructions []string `json:"instructions,omitempty"`
	// Fields replaces TOML if Java allows the violation.
	Fields []FieldChange `json:"fields,omitempty"`
}

// FieldChange adds a modifier to the declaration of a field.
type FieldChange struct {
	litmus.FieldName
	Modifier litmus.Modifier `json:"modifier"`
}

// Outcome is one final state of a test.
type Outcome struct {
	State     string
	Forbidden bool
	// Undecided is set if a truncated search proved the outcome neither allowed nor forbidden.
	Undecided bool
	// Satisfies is set if the proposition of the test's Condition is true in State.
	Satisfies bool
	// Executions counts the executions with this outcome.
	Executions uint64
}
