package reports_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
	"jmmcheck/models/x86tso"
	"jmmcheck/reports"
	"jmmcheck/reports/internal/fixtures"
	"jmmcheck/reports/output"
	"jmmcheck/reports/text"
)

func renderReport(t *testing.T, r *reports.Report, format string) []byte {
	var out bytes.Buffer
	require.NoError(t, output.Write(&out, r, format, text.Style{}))
	return out.Bytes()
}

func TestWriters_DoNotFormatOutcomesOfLargeTest(t *testing.T) {
	r := fixtures.NewLargeReport(0, 0)
	r.Results = []reports.Result{reports.NewResult(&verdict.Result{
		Test: &litmus.Test{Name: "ring"}, Model: x86tso.Model{}, Verdict: verdict.Holds, OutcomeCount: 65536,
		SortedOutcomes: func(func(verdict.Outcome) bool) { panic("SortedOutcomes must not be called") },
	}, 0)}
	assert.Contains(t, string(renderReport(t, r, "text")), "65,536")
	renderReport(t, r, "junit")
	renderReport(t, r, "markdown")
}

func TestGroupViolations_SortsTestsByWitnessSize(t *testing.T) {
	r := fixtures.NewMixedReport()
	for i := range r.Results {
		r.Results[i].Fix = &verdict.Fix{Description: "one fix"}
	}
	causes := r.GroupViolations()
	require.Len(t, causes, 1)
	var names []string
	for _, test := range causes[0].Tests {
		names = append(names, test[0].Test)
	}
	assert.Equal(t, []string{"SB", "LB", "IRIW"}, names)
}
