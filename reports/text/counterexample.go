package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/reports"
	"jmmcheck/reports/sanitize"
)

// maxAccesses limits a counterexample. Above it, only the relevant accesses are shown.
const maxAccesses = 12

func (p *printer) writeCounterexample(result *reports.Result) {
	target := " on " + result.Model
	if result.Witness != nil && result.Witness.Path != "" {
		target += ", path " + result.Witness.Path
	}
	p.writeParagraph("", p.formatTitle(result, target))
	if result.Description != "" {
		p.writeParagraph("  ", sanitize.EscapeLine(result.Description))
	}
	if result.IsJVMFault {
		p.writeParagraph("  ", "This is the JVM's fault, not the test's: Java does not allow the outcome, and the JVM's barriers do.")
	}
	if result.Reason != "" {
		p.writeParagraph("  ", "There may be more: "+sanitize.EscapeLines(result.Reason))
	}
	if w := result.Witness; w != nil {
		p.writeParagraph("  ", "Forbidden outcome: "+p.colorize(red, sanitize.EscapeLine(w.State)))
		p.writeParagraph("  ", "Why: "+sanitize.EscapeLines(w.Reason))
		p.writeWitness(w)
	} else {
		p.writeNewline()
	}
	if fix := result.Fix; fix != nil && len(fix.Fields) > 0 {
		p.writeParagraph("  ", p.colorize(green, "Fix")+": "+sanitize.EscapeLine(fix.Description)+
			". Java allows the outcome without this. Checked again with it, the test holds on java.")
		p.writeNewline()
	} else if fix != nil {
		p.writeParagraph("  ", p.colorize(green, "Fix")+": "+sanitize.EscapeLine(fix.Description)+". Checked again with this, the violation is gone:")
		p.writeCode(fix.TOML)
		p.writeNewline()
		if len(fix.Instructions) > 0 {
			p.writeParagraph("  ", "On "+sanitize.EscapeLine(result.Model)+", that gives:")
			p.writeCode(strings.Join(fix.Instructions, "\n"))
			p.writeNewline()
		}
	} else if result.NoFix != "" {
		p.writeParagraph("  ", "Fix: "+sanitize.EscapeLine(result.NoFix)+".")
		p.writeNewline()
	}
}

func (p *printer) writeWitness(w *reports.Witness) {
	isRelevant := p.buildRelevanceFilter(w)
	var names, columns []string
	threadNameByEvent := map[string]string{}
	for _, thread := range w.Threads {
		names = append(names, sanitize.EscapeLine(thread.Name))
		columns = append(columns, p.formatThreadColumn(w, thread, isRelevant))
		for _, event := range thread.Events {
			threadNameByEvent[event.ID] = sanitize.EscapeLine(thread.Name)
		}
	}
	p.writeNewline()
	p.writeTable("  ", names, [][]string{columns}, 0)
	p.writeNewline()

	nameWidth := measureWidth(strings.Join(names, "\n"))
	for i, step := range w.Steps {
		if !isRelevant(step.Event) {
			continue
		}
		name := threadNameByEvent[step.Event]
		prefix := fmt.Sprintf("%2d. %s%*s ", i+1, name, nameWidth-measureWidth(name), "")
		text := sanitize.EscapeLine("(" + step.Event + ") " + step.Text)
		if step.InReordering {
			p.writeParagraph("", p.colorize(red, " > "+prefix+text))
		} else {
			p.writeParagraph("   ", prefix+text)
		}
	}
	if len(w.Steps) > 0 {
		p.writeNewline()
	}
	if len(w.Cycle) > 0 {
		p.writeParagraph("  ", sanitize.EscapeLine(formatCycle(w.Cycle)))
		p.writeNewline()
	}
}

// buildRelevanceFilter returns a predicate that selects the event IDs to show. If w has
// more than maxAccesses accesses, it selects those on the cycle or, without a cycle,
// the last few of each thread, in user code if several threads have accesses there.
func (p *printer) buildRelevanceFilter(w *reports.Witness) func(id string) bool {
	accessCount, userThreadCount := 0, 0
	allIDs, userIDs := make([][]string, len(w.Threads)), make([][]string, len(w.Threads))
	for i, thread := range w.Threads {
		for _, event := range thread.Events {
			if event.ID == "" {
				continue
			}
			if allIDs[i] = append(allIDs[i], event.ID); isWrittenByUser(event) {
				userIDs[i] = append(userIDs[i], event.ID)
			}
		}
		accessCount, userThreadCount = accessCount+len(allIDs[i]), userThreadCount+min(len(userIDs[i]), 1)
	}
	if p.limitCount(accessCount, maxAccesses) == accessCount {
		return func(string) bool { return true }
	}
	if userThreadCount > 1 { // otherwise the threads communicate inside a library
		allIDs = userIDs
	}
	var trailingIDs []string
	for _, ids := range allIDs {
		trailingIDs = append(trailingIDs, ids[max(0, len(ids)-max(maxAccesses/len(w.Threads), 1)):]...)
	}
	if len(w.Cycle) == 0 {
		return func(id string) bool { return slices.Contains(trailingIDs, id) }
	}
	return func(id string) bool {
		return slices.ContainsFunc(w.Cycle, func(edge reports.Edge) bool { return edge.From == id })
	}
}

// isWrittenByUser reports whether event is an access of user code, other than to the captured variables of a lambda.
func isWrittenByUser(event reports.Event) bool {
	return event.Stack == 0 && event.Method != "" && !strings.Contains(event.Cell, "$$Lambda")
}

// formatThreadColumn formats the events of thread, each source line once above its events.
func (p *printer) formatThreadColumn(w *reports.Witness, thread reports.Thread, isRelevant func(id string) bool) string {
	var column []string
	var position []string
	skippedCount := 0
	flushSkipped := func() {
		if skippedCount > 0 {
			column = append(column, p.colorize(faint, fmt.Sprintf("  ... %d more (see --verbose)", skippedCount)))
		}
		skippedCount = 0
	}
	for i, event := range thread.Events {
		if event.ID != "" && !isRelevant(event.ID) || event.ID == "" && !isBarrierRelevant(thread.Events, i, isRelevant) {
			skippedCount++
			continue
		}
		flushSkipped()
		if lines := p.formatPosition(event, w.GetStack(event)); len(lines) > 0 && !slices.Equal(lines, position) {
			commonCount := 0
			for commonCount < min(len(position), len(lines)-1) && lines[commonCount] == position[commonCount] {
				commonCount++
			}
			for _, line := range lines[commonCount:] {
				column = append(column, p.colorize(faint, sanitize.EscapeLine(line)))
			}
			position = lines
		}
		text, detail := describeEvent(event)
		column = append(column, "  "+sanitize.EscapeLine(text))
		if w.Path == policy.Mixed.String() && event.Path != "" {
			detail += " [" + event.Path + "]"
		}
		if detail != "" {
			column = append(column, "      "+p.colorize(faint, sanitize.EscapeLine(detail)))
		}
	}
	flushSkipped()
	return strings.Join(column, "\n")
}

// describeEvent returns the event's description, and the instruction or site that produced it.
func describeEvent(event reports.Event) (text, detail string) {
	text = "(" + event.ID + ") " + event.Text
	switch {
	case event.ID == "" && event.Site == "":
		return "--- " + event.Instruction, ""
	case event.ID == "":
		return "--- " + event.Instruction, "from " + event.Site
	case event.Bytecode == "":
		return text, event.Instruction
	case event.Instruction == "": // the Java model has no machine instructions
		return text, event.Bytecode
	case event.Bytecode == event.Source: // a machine instruction, already shown as the source line
		return text, ""
	}
	return text, event.Bytecode + " -> " + event.Instruction
}

// isBarrierRelevant reports whether the nearest access before or after events[index] is relevant.
func isBarrierRelevant(events []reports.Event, index int, isRelevant func(id string) bool) bool {
	for _, direction := range []int{-1, 1} {
		i := index
		for i >= 0 && i < len(events) && events[i].ID == "" {
			i += direction
		}
		if i >= 0 && i < len(events) && isRelevant(events[i].ID) {
			return true
		}
	}
	return false
}

// formatPosition returns the source line of event. Outside user code, that follows the user's
// line or, with Verbose, every caller in stack, outermost first.
func (p *printer) formatPosition(event reports.Event, stack litmus.Stack) (lines []string) {
	own := litmus.Frame{Method: event.Method, Line: event.Line, Source: event.Source, IsUserCode: len(stack) == 0}
	if userFrame, found := stack.FindUserFrame(); p.Verbose && len(stack) > 0 {
		for _, frame := range slices.Backward(stack[1:]) {
			lines = append(lines, formatSourceLine(frame))
		}
	} else if found {
		lines = append(lines, formatSourceLine(userFrame))
	}
	if line := formatSourceLine(own); line != "" {
		lines = append(lines, line)
	}
	return lines
}

func formatSourceLine(frame litmus.Frame) string {
	method := frame.Method
	if parts := strings.Split(method, "."); len(parts) > 2 {
		method = strings.Join(parts[len(parts)-2:], ".")
	}
	source := cmp.Or(strings.TrimSpace(frame.Source), method)
	switch {
	case !frame.IsUserCode && frame.Line > 0:
		return fmt.Sprintf(" in %s:%d", method, frame.Line)
	case !frame.IsUserCode:
		return " in " + method
	case frame.Line > 0:
		return fmt.Sprintf("%d: %s", frame.Line, source)
	}
	return source
}

func formatCycle(cycle []reports.Edge) string {
	var text strings.Builder
	text.WriteString("Cycle: (" + cycle[0].From + ")")
	var reordered []string
	for _, edge := range cycle {
		text.WriteString(" -" + edge.Relation + "-> (" + edge.To + ")")
		if edge.Reordered {
			reordered = append(reordered, "("+edge.From+") before ("+edge.To+")")
		}
	}
	if len(reordered) > 0 {
		text.WriteString(". Nothing keeps " + strings.Join(reordered, ", or ") + ".")
	}
	return text.String()
}
