// Package reports converts results into plain data, which its subpackages write in
// each format.
//
// A [Report] has exactly the content of the JSON format, so a report that is decoded
// or merged from shards produces the same output as the original in every format.
// [BuildWitnessView] converts each witness once, and the writers only do the layout.
// A command with output other than results adds a [Page], which every format except
// herd's renders. Strings in a report are unescaped user input: each writer escapes
// them for its own format.
package reports

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"syscall"

	"jmmcheck/harness/analysis/sweep"
	"jmmcheck/harness/plan"
	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/litmus/suite"
)

// Report is the output of one command. docs/report.schema.json describes it.
type Report struct {
	Run Run `json:"run"`
	// Shard is nil unless the run is sharded.
	Shard *Shard `json:"shard,omitempty"`
	// Unlisted counts the tests that held on every model and have no Results,
	// as in a sweep; in a diff, those with no new violation.
	Unlisted int `json:"unlisted,omitempty"`
	// Incomplete, if not empty, is the reason why some tests were not checked.
	Incomplete string `json:"incomplete,omitempty"`
	// Conclusion, if not empty, replaces the verdict counts in the summary.
	Conclusion string `json:"conclusion,omitempty"`
	// Sweep is set in the report of a sweep.
	Sweep *sweep.Bounds `json:"sweep,omitempty"`
	// Errors has a message for each input that could not be read.
	Errors []string `json:"errors,omitempty"`
	// HasInvalidInputs is true if an input path does not exist, or no input could be read.
	// The report is then not that of the intended run, and must not replace an earlier one.
	HasInvalidInputs bool       `json:"-"`
	Pages            []Page     `json:"pages,omitempty"`
	Evidence         []Evidence `json:"evidence,omitempty"`
	// Results are sorted by Position.
	Results []Result `json:"-"`
}

// Run is the configuration of the command.
type Run struct {
	Command string   `json:"command"`
	Version string   `json:"version"`
	Policy  string   `json:"policy"`
	Models  []string `json:"models"`
	Paths   []string `json:"paths"`
	// Bound is the value of --bound, or 0.
	Bound int `json:"bound,omitempty"`
	// PolicyAssumptions has the assumptions that the policy file states.
	PolicyAssumptions []string `json:"policy_assumptions,omitempty"`
}

// Result is the result of one test on one model.
type Result struct {
	Test           string          `json:"test"`
	File           string          `json:"file"`
	Model          string          `json:"model"`
	Verdict        verdict.Verdict `json:"verdict"`
	Reason         string          `json:"reason,omitempty"`
	CompletedBound int             `json:"completed_bound,omitempty"`
	Stack          litmus.Stack    `json:"stack,omitempty"`
	Assumptions    []string        `json:"assumptions,omitempty"`
	Executions     uint64          `json:"executions"`
	Samples        uint64          `json:"samples,omitempty"`
	Group          string          `json:"group,omitempty"`
	Description    string          `json:"description,omitempty"`
	// Position is the test's index in the unsharded run.
	Position  int               `json:"position"`
	Condition *litmus.Condition `json:"condition,omitempty"`
	Witness   *Witness          `json:"witness,omitempty"`
	Fix       *verdict.Fix      `json:"fix,omitempty"`
	NoFix     string            `json:"no_fix,omitempty"`
	Races     []verdict.Race    `json:"races,omitempty"`
	// IsJVMFault is as in verdict.Result.
	IsJVMFault bool `json:"jvm_fault,omitempty"`
	// Absent is set only if the test was sampled.
	Absent []AbsentOutcome `json:"absent,omitempty"`

	outcomeCount int
	outcomes     iter.Seq[Outcome]
	// isSorted is set if outcomes is known to be sorted by state.
	isSorted bool
}

// Outcome is one final state of a test.
type Outcome struct {
	State     string `json:"state"`
	Forbidden bool   `json:"forbidden"`
	// Label is set for a sampled or an undecided outcome; see [Outcome.GetLabel].
	Label Label `json:"label,omitempty"`
	// Satisfies is true if the state satisfies the proposition of the test's condition.
	Satisfies  bool   `json:"satisfies,omitempty"`
	Executions uint64 `json:"executions,omitempty"`
	// Count is the number of samples with this state, or nil if the test was not sampled.
	Count *uint64 `json:"count,omitempty"`
	// Interval is a confidence interval for the proportion of samples with this state.
	Interval *[2]float64 `json:"interval,omitempty"`
}

// IsBuiltIn reports whether r is a result of the built-in suite.
func (r *Result) IsBuiltIn() bool { return strings.HasPrefix(r.File, suite.FilePrefix) }

// OutcomeCount returns len(r.Outcomes()) without formatting them.
func (r *Result) OutcomeCount() int { return r.outcomeCount }

// IterateOutcomes formats each outcome in turn. There may be too many to keep in memory.
func (r *Result) IterateOutcomes() iter.Seq[Outcome] {
	if r.outcomeCount == 0 {
		return func(func(Outcome) bool) {}
	}
	return r.outcomes
}

// IterateOutcomesByState is IterateOutcomes, sorted by state.
func (r *Result) IterateOutcomesByState() iter.Seq[Outcome] {
	if r.isSorted {
		return r.IterateOutcomes()
	}
	return slices.Values(slices.SortedStableFunc(r.IterateOutcomes(), func(a, b Outcome) int { return strings.Compare(a.State, b.State) }))
}

// Outcomes returns IterateOutcomes as a new slice.
func (r *Result) Outcomes() []Outcome {
	return slices.AppendSeq(make([]Outcome, 0, r.outcomeCount), r.IterateOutcomes())
}

// SetOutcomes replaces r's outcomes with ones that are already formatted.
func (r *Result) SetOutcomes(outcomes []Outcome) {
	r.outcomeCount, r.outcomes, r.isSorted = len(outcomes), slices.Values(outcomes), false
}

// New returns a report with the configuration and input errors of p, and no results.
func New(command, version string, p *plan.Plan) *Report {
	report := &Report{Run: Run{Command: command, Version: version, Policy: p.Options.Policy.Name, PolicyAssumptions: p.Options.Policy.Assumptions}}
	report.Run.Bound = p.Options.Bound
	for _, model := range p.Options.Models {
		report.Run.Models = append(report.Run.Models, model.Name())
	}
	for _, path := range p.Options.Modes {
		report.Run.Paths = append(report.Run.Paths, path.String())
	}
	for _, err := range p.Errors {
		report.Errors = append(report.Errors, err.Error())
		report.HasInvalidInputs = report.HasInvalidInputs || len(p.Tests) == 0 || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	if p.Shard != (plan.Shard{}) {
		report.Shard = &Shard{Shard: p.Shard, RunDigest: p.RunDigest}
	}
	return report
}

// NewCheckReport returns the report of the results of p.Check.
func NewCheckReport(p *plan.Plan, results []verdict.Result, version string) *Report {
	report := New("check", version, p)
	report.AddResults(p, results)
	return report
}

// AddResults appends results, which must be in the order of p.Tests.
func (r *Report) AddResults(p *plan.Plan, results []verdict.Result) {
	r.Results = slices.Grow(r.Results, len(results))
	test := 0
	for i := range results {
		for p.Tests[test] != results[i].Test {
			test++
		}
		r.Results = append(r.Results, NewResult(&results[i], p.Shard.GetRunPosition(test)))
	}
}

// NewResult converts checked, the result of the test with index position in the run.
func NewResult(checked *verdict.Result, position int) Result {
	test := checked.Test
	result := Result{
		Test: test.Name, File: test.File, Group: test.Group, Description: test.Description,
		Position: position, Condition: test.Condition, Model: checked.Model.Name(),
		Verdict: checked.Verdict, Reason: checked.Reason, CompletedBound: checked.CompletedBound, Executions: checked.Executions, Fix: checked.Fix, NoFix: checked.NoFix,
		Stack: checked.Stack, Races: checked.Races, Assumptions: checked.Assumptions, outcomeCount: checked.OutcomeCount, IsJVMFault: checked.IsJVMFault,
	}
	sortedOutcomes := checked.SortedOutcomes
	result.isSorted, result.outcomes = true, func(yield func(Outcome) bool) {
		for o := range sortedOutcomes {
			outcome := Outcome{State: o.State, Forbidden: o.Forbidden, Satisfies: o.Satisfies, Executions: o.Executions}
			if o.Undecided {
				outcome.Label = LabelUndecided
			}
			if !yield(outcome) {
				return
			}
		}
	}
	if len(checked.Witnesses) > 0 {
		result.Witness = BuildWitnessView(checked.Model, checked.Witnesses[0])
	}
	return result
}
