package verdict

import (
	"jmmcheck/litmus"
	"jmmcheck/models"
)

// MaxWitnesses is the number of a result's forbidden outcomes that get a witness.
const MaxWitnesses = 3

// UninitializedText is the formatted value of a cell that no store has initialised.
const UninitializedText = "garbage"

// Witness is an execution with a given outcome, usually a forbidden one.
type Witness struct {
	State string
	// Reason says what forbids the outcome.
	Reason string
	// Tier is the --path value under which the execution occurs.
	Tier string
	// Threads names the threads of Execution.
	Threads   []string
	Execution *models.Execution
	// Annotations describes each event of Execution, by thread and index.
	Annotations [][]EventAnnotation
	// Steps is the replay of Execution on the operational model.
	Steps []models.Step
	// Optimizations has the compiler optimisations that an execution on a language model needs.
	Optimizations []Optimization
	// Delays has a clause for each expired timeout, sleep and stall in the execution.
	Delays []string
}

// Optimization is one use of a compiler optimisation.
type Optimization struct {
	// Cause describes the kind of optimisation, and Detail the access that it applies to.
	Cause, Detail string
}

// EventAnnotation describes one event of a witness in source terms.
type EventAnnotation struct {
	Source litmus.SourceLocation
	// Stack is that of a shared access or a barrier outside user code, and otherwise nil.
	Stack litmus.Stack
	// Cell and Value are the formatted location and value of an access.
	Cell, Value string
	// Site is the policy site that issued the event, and Tier the tier that executed it.
	Site, Tier string
	// IsAfter distinguishes a fence of the site's after key from one of its before key.
	IsAfter bool
	// Shared is false for an access to a cell that only one thread uses or none writes.
	Shared bool
}
