// Package herd writes reports as herd7's log, which herdtools' mcompare7 reads.
//
// The log has one block for each result. herdtools identify a test only by its name,
// so a test that ran on several models is named TEST/MODEL, and a repeated name gets a suffix.
package herd

import (
	"bufio"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"jmmcheck/harness/verdict"
	"jmmcheck/reports"
	"jmmcheck/reports/internal/uniquename"
	"jmmcheck/reports/sanitize"
)

// maxRetainedOutcomes bounds the outcomes that are formatted once for both passes of writeBlock.
const maxRetainedOutcomes = 1 << 18

// Write writes every result of r. The summary is the last line, so that truncation
// of the log is detectable.
func Write(w *bufio.Writer, r *reports.Report) {
	names := listResultNames(r)
	var retained []reports.Outcome
	for i := range r.Results {
		result := &r.Results[i]
		outcomes := result.IterateOutcomes()
		if result.OutcomeCount() <= maxRetainedOutcomes {
			retained = slices.AppendSeq(slices.Grow(retained[:0], result.OutcomeCount()), outcomes)
			outcomes = slices.Values(retained)
		}
		writeResult(w, names[i], result, outcomes)
	}
	fmt.Fprintf(w, "%s: %s\n", r.Status(), sanitize.EscapeLine(r.Summary()))
}

// listResultNames returns a distinct name for each of r.Results.
func listResultNames(r *reports.Report) []string {
	names := make([]string, 0, len(r.Results))
	for _, test := range r.GroupByTest() {
		for _, result := range test {
			name := result.Test
			if len(test) > 1 {
				name += "/" + result.Model
			}
			names = append(names, escapeName(name, "_/.-+[]"))
		}
	}
	uniquename.RenameDuplicates(names, ".")
	return names
}

func writeResult(w *bufio.Writer, name string, result *reports.Result, outcomes iter.Seq[reports.Outcome]) {
	if result.Reason != "" {
		fmt.Fprintf(w, "Warning: %s is %s: %s\n", name, result.Verdict, sanitize.EscapeLine(result.Reason))
	}
	for _, assumption := range result.Assumptions {
		fmt.Fprintf(w, "Warning: %s has the assumption: %s\n", name, sanitize.EscapeLine(assumption))
	}
	for _, line := range result.FormatLabels() {
		fmt.Fprintf(w, "Note: %s: %s\n", name, sanitize.EscapeLine(line))
	}
	if result.Verdict != verdict.Unsupported {
		writeBlock(w, name, result, outcomes)
	}
	w.WriteByte('\n')
}

// writeBlock writes one result. A test without a condition is treated as ~exists of
// its forbidden outcomes.
func writeBlock(w *bufio.Writer, name string, result *reports.Result, outcomes iter.Seq[reports.Outcome]) {
	quantifier := "~exists"
	if result.Condition != nil {
		quantifier = result.Condition.Quantifier
	}
	observed := buildObservation(result, outcomes)
	kind, ok := "Allowed", observed.trueCount > 0
	positive, negative := observed.trueCount, observed.falseCount
	switch quantifier {
	case "~exists":
		kind, ok = "Forbidden", observed.trueCount == 0
		positive, negative = negative, positive
	case "forall":
		kind, ok = "Required", observed.falseCount == 0
	}

	fmt.Fprintf(w, "Test %s %s\nStates %d\n", name, kind, observed.stateCount)
	for outcome := range outcomes {
		if line := outcome.State; hasOccurred(&outcome) && !isFault(result, line) {
			if result.Condition == nil {
				line = formatBindings(line, observed.maxValueCount)
			}
			w.WriteString(sanitize.EscapeLine(line))
			w.WriteByte('\n')
		}
	}
	if result.Verdict == verdict.Incomplete || result.Reason != "" {
		w.WriteString("Loop ") // herd's marker for a truncated search
	}
	validation := "No"
	if len(observed.faults) > 0 {
		validation = "Undef"
	} else if ok {
		validation = "Ok"
	}
	fmt.Fprintf(w, "%s\nWitnesses\nPositive: %d Negative: %d\n", validation, positive, negative)
	for _, fault := range observed.faults {
		fmt.Fprintf(w, "Flag %s\n", sanitize.EscapeLine(fault))
	}
	if result.Condition != nil {
		fmt.Fprintf(w, "Condition %s\n", sanitize.EscapeLine(quantifier+" "+result.Condition.Proposition))
	}
	fmt.Fprintf(w, "Observation %s %s %d %d\n", name, observed.formatFrequency(), observed.trueCount, observed.falseCount)
}

// observation is a result's outcomes in herd's terms.
type observation struct {
	stateCount int
	faults     []string
	// maxValueCount is the number of values in the longest state of a test without a condition.
	maxValueCount int
	// The numbers of executions, or samples, in which the proposition is true and false.
	trueCount, falseCount uint64
}

// hasOccurred is false for an outcome that no sample had.
func hasOccurred(outcome *reports.Outcome) bool { return outcome.Count == nil || *outcome.Count > 0 }

func buildObservation(result *reports.Result, outcomes iter.Seq[reports.Outcome]) (observed observation) {
	for outcome := range outcomes {
		if !hasOccurred(&outcome) {
			continue
		}
		if isFault(result, outcome.State) {
			observed.faults = append(observed.faults, outcome.State)
		} else if observed.stateCount++; result.Condition == nil {
			observed.maxValueCount = max(observed.maxValueCount, 1+strings.Count(outcome.State, ", "))
		}
		count := outcome.Executions
		if outcome.Count != nil {
			count = *outcome.Count
		}
		if outcome.Satisfies || result.Condition == nil && outcome.Forbidden {
			observed.trueCount += count
		} else {
			observed.falseCount += count
		}
	}
	return observed
}

func (o *observation) formatFrequency() string {
	switch {
	case o.trueCount == 0:
		return "Never"
	case o.falseCount == 0:
		return "Always"
	}
	return "Sometimes"
}

// isFault reports whether outcome, of a .litmus test, is not a state, as with a deadlock.
// herdtools require every state to bind the same names.
func isFault(result *reports.Result, outcome string) bool {
	return result.Condition != nil && outcome != "" && !strings.HasSuffix(outcome, ";")
}

// formatBindings formats jcstress's "0, true" as "r1=0; r2=true;", padded to valueCount values.
func formatBindings(outcome string, valueCount int) string {
	values := make([]string, valueCount)
	copy(values, strings.Split(outcome, ", "))
	for i, value := range values {
		if _, err := strconv.ParseInt(value, 10, 64); err != nil {
			value = escapeName(value, "_.")
			if value == "" || value[0] <= '9' {
				value = "_" + value
			}
		}
		values[i] = fmt.Sprintf("r%d=%s;", i+1, value)
	}
	return strings.Join(values, " ")
}

// escapeName replaces each byte of s with _ and two hex digits, except ASCII letters,
// digits and allowedPunctuation, which are the only characters valid in herd's names.
func escapeName(s, allowedPunctuation string) string {
	var out strings.Builder
	for _, c := range []byte(s) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte(allowedPunctuation, c) >= 0 {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "_%02x", c)
		}
	}
	return out.String()
}
