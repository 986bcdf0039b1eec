package text

import (
	"cmp"
	"fmt"
	"iter"

	"jmmcheck/harness/verdict"
	"jmmcheck/reports"
	"jmmcheck/reports/sanitize"
)

// maxOutcomes limits the table of one test. If a result has more, no outcome is formatted.
const maxOutcomes = 64

// maxTableRows splits a longer list of outcomes into several tables, each of which is built in memory.
const maxTableRows = 4096

// writeOutcomes writes one test's verdicts, and each outcome's count on each model.
func (p *printer) writeOutcomes(test reports.TestResults) {
	first := test[0]
	p.writeParagraph("", p.formatTitle(first, ""))
	if first.Description != "" {
		p.writeParagraph("  ", sanitize.EscapeLine(first.Description))
	}
	header, verdicts, totals := []string{"outcome"}, []string{"verdict"}, []string{"executions"}
	maxOutcomeCount := 0
	for _, result := range test {
		header = append(header, sanitize.EscapeLine(result.Model))
		verdicts = append(verdicts, p.colorize(getVerdictColor(result.Verdict), string(result.Verdict)))
		totals = append(totals, reports.FormatNumber(cmp.Or(result.Samples, result.Executions)))
		maxOutcomeCount = max(maxOutcomeCount, result.OutcomeCount())
		if result.Samples > 0 {
			totals[0] = "samples"
		}
	}
	var rows [][]string
	isListed := p.limitCount(maxOutcomeCount, maxOutcomes) == maxOutcomeCount
	hasMatch := false
	if isListed {
		for row := range p.iterateOutcomeRows(test) {
			if len(rows) == maxTableRows {
				p.writeTable("  ", header, rows, 1)
				rows = rows[:0]
			}
			rows, hasMatch = append(rows, row), hasMatch || row[0][0] == '*'
		}
	} else {
		header[0], rows = "", [][]string{{"outcomes (see --verbose)"}}
		for _, result := range test {
			rows[0] = append(rows[0], reports.FormatNumber(result.OutcomeCount()))
		}
	}
	p.writeTable("  ", header, append(rows, totals, verdicts), 1)
	if c := first.Condition; c != nil {
		legend := ""
		if isListed && c.Quantifier != "forall" {
			legend = "; * marks each outcome that matches"
			if !hasMatch {
				legend = "; no outcome above matches"
			}
		}
		p.writeParagraph("  ", sanitize.EscapeLine(c.Quantifier+" "+c.Proposition)+legend)
	}
	p.writeNewline()
}

// outcomeCursor is a position in the sorted outcomes of one result.
type outcomeCursor struct {
	outcome      reports.Outcome
	isValid      bool
	next         func() (reports.Outcome, bool)
	absentLabels map[string]reports.Label
}

// iterateOutcomeRows merges the outcomes of test, and yields a row for each state, in their order.
func (p *printer) iterateOutcomeRows(test reports.TestResults) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		cursors := make([]outcomeCursor, len(test))
		for column, result := range test {
			next, stop := iter.Pull(result.IterateOutcomesByState())
			defer stop()
			c := &cursors[column]
			c.next, c.absentLabels = next, map[string]reports.Label{}
			c.outcome, c.isValid = next()
			for _, absent := range result.Absent {
				c.absentLabels[absent.State] = absent.Label
			}
		}
		for {
			var first *outcomeCursor
			for i := range cursors {
				if c := &cursors[i]; c.isValid && (first == nil || c.outcome.State < first.outcome.State) {
					first = c
				}
			}
			if first == nil || !yield(p.consumeOutcomeRow(test, cursors, first.outcome)) {
				return
			}
		}
	}
}

// consumeOutcomeRow returns the row of outcome, and advances each cursor that is at its state.
func (p *printer) consumeOutcomeRow(test reports.TestResults, cursors []outcomeCursor, outcome reports.Outcome) []string {
	row := newOutcomeRow(test, outcome.State)
	if c := test[0].Condition; outcome.Satisfies && c != nil && c.Quantifier != "forall" {
		row[0] = "*" + row[0][1:]
	}
	for column, result := range test {
		c := &cursors[column]
		if c.isValid && c.outcome.State == outcome.State {
			row[1+column] = p.formatOutcomeCell(result, c.outcome)
			c.outcome, c.isValid = c.next()
		}
		if label, isAbsent := c.absentLabels[outcome.State]; isAbsent {
			row[1+column] = string(label)
		}
	}
	return row
}

// newOutcomeRow returns a row in which no result has the outcome. Only a complete search
// proves that, so the cell of any other is LabelUndecided.
func newOutcomeRow(test reports.TestResults, state string) []string {
	row := []string{"  " + sanitize.EscapeLine(state)}
	for _, result := range test {
		if result.Reason != "" && result.Verdict != verdict.Unsupported {
			row = append(row, string(reports.LabelUndecided))
		} else {
			row = append(row, "-")
		}
	}
	return row
}

func (p *printer) formatOutcomeCell(result *reports.Result, outcome reports.Outcome) string {
	cell := reports.FormatNumber(outcome.Executions)
	if outcome.Count != nil {
		cell = fmt.Sprintf("%s (%.3g%%)", reports.FormatNumber(*outcome.Count), 100*float64(*outcome.Count)/float64(max(result.Samples, 1)))
	}
	switch label := outcome.GetLabel(); label {
	case reports.LabelAllowed:
		return cell
	case reports.LabelForbidden:
		return p.colorize(getVerdictColor(verdict.Violated), cell+" FORBIDDEN")
	case reports.LabelUndecided:
		return cell + " " + string(label)
	default:
		return string(label)
	}
}

// formatTitle returns the test's name, then suffix, then the test's file.
func (p *printer) formatTitle(result *reports.Result, suffix string) string {
	title := p.colorize(bold, sanitize.EscapeLine(result.Test)) + sanitize.EscapeLine(suffix)
	if result.File != "" {
		title += " (" + sanitize.EscapeLine(result.File) + ")"
	}
	return title
}
