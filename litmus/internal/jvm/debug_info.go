package jvm

import (
	"fmt"
	"time"

	"jmmcheck/interp"
	"jmmcheck/interp/classfile"
	"jmmcheck/interp/clock"
	"jmmcheck/interp/natives"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Source returns the source location of the bytecode at sourceID.
func (m *Machine) Source(sourceID program.SourceID) litmus.SourceLocation {
	location := m.VM.DecodeSourceID(sourceID)
	if location.Method == nil {
		return litmus.SourceLocation{Owner: litmus.JDKCode}
	}
	source, isCached := m.sources[location]
	if isCached {
		return source
	}
	class := location.Method.Class
	source = litmus.SourceLocation{
		File: location.File, Line: location.Line, Method: class.SourceName() + "." + location.Method.Name, Instruction: location.FormatInstruction(),
	}
	if class.IsApplicationClass && m.code.FindSourceText != nil {
		source.File, source.Text = m.code.FindSourceText(location)
	}
	switch {
	case !class.IsApplicationClass:
		source.Owner = litmus.JDKCode
	case source.Text == "" && m.code.TestClass != "" && classfile.GetPackageName(class.Name) != classfile.GetPackageName(m.code.TestClass):
		source.Owner = litmus.LibraryCode
	}
	if m.sources == nil {
		m.sources = map[interp.SourceLocation]litmus.SourceLocation{}
	}
	m.sources[location] = source
	return source
}

// buildStack returns the frame at each of sourceIDs.
func (m *Machine) buildStack(sourceIDs []program.SourceID) litmus.Stack {
	var stack litmus.Stack
	for _, sourceID := range sourceIDs {
		source, method := m.Source(sourceID), m.VM.DecodeSourceID(sourceID).Method
		stack = append(stack, litmus.Frame{
			Method: method.Class.String() + "." + method.Name, File: source.File, Line: source.Line, Source: source.Text, IsUserCode: source.Owner == litmus.UserCode,
		})
	}
	return stack
}

// CaptureStack implements litmus.JavaDebugInfo.
func (m *Machine) CaptureStack(thread program.ThreadID) litmus.Stack {
	return m.buildStack(m.VM.FindRunningThread(thread).StackTrace(interp.MaxReportedFrames))
}

// delayFormats has the clause for each clock.DelayKind, and the preposition before its duration.
var delayFormats = map[clock.DelayKind]struct{ clause, preposition string }{
	clock.ExpiredTimeout: {"%s timed out%s%s", " after "},
	clock.CompletedSleep: {"%s slept%s%s, which orders nothing", " for "},
	clock.Stall:          {"%s stalled%s before it read the clock%s", " for "},
}

// DescribeDelays implements litmus.JavaDebugInfo.
func (m *Machine) DescribeDelays(thread program.ThreadID, replay func()) (clauses []string) {
	for _, delay := range natives.TraceDelays(m.VM, replay) {
		format := delayFormats[delay.Kind]
		var duration, position string
		if delay.Duration > time.Millisecond {
			delay.Duration = delay.Duration.Round(time.Millisecond)
		}
		if delay.Duration != 0 {
			duration = format.preposition + delay.Duration.String()
		}
		if frame, found := m.buildStack(delay.Frames).FindUserFrame(); found {
			position = " in " + frame.String()
		}
		clauses = append(clauses, fmt.Sprintf(format.clause, m.ThreadName(thread), duration, position))
	}
	return clauses
}

// DescribeVariable implements litmus.JavaDebugInfo.
func (m *Machine) DescribeVariable(addr models.Addr, sourceID program.SourceID) (litmus.Variable, bool) {
	if field := m.VM.FindAccessedField(sourceID); field != nil {
		class := field.Class
		return litmus.Variable{
			Name: m.VM.FormatCellName(addr, sourceID), Field: litmus.FieldName{Class: class.String(), Name: field.Name},
			IsApplicationField: class.IsApplicationClass,
			IsJDKInternal:      !class.IsApplicationClass && !field.Flags.Has(classfile.AccPublic|classfile.AccProtected),
		}, true
	}
	element, isElement := m.VM.DescribeElement(addr, sourceID)
	return litmus.Variable{Name: "an element of " + element.TypeName + "[]"}, isElement
}
