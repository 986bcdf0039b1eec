package syntax

import (
	"strconv"

	"jmmcheck/litmus"
	"jmmcheck/models/program"
)

// NewObserver returns an observer that formats and classifies outcomes. cells is parallel to Observed.
func (f *File) NewObserver(cells []program.Cell) *litmus.CellObserver {
	observer := &litmus.CellObserver{Cells: cells, OutcomeCellCount: f.OutcomeCellCount, FormatOutcome: f.formatOutcome}
	if f.filter != 0 {
		observer.MatchesFilter = func(values []uint64) bool { return f.evaluateProposition(f.filter, values) }
	}
	observer.SatisfiesCondition = func(values []uint64) bool { return f.evaluateProposition(f.finalCondition, values) }
	isNegated := f.Condition.Quantifier == notExists
	if isNegated || f.Condition.Quantifier == forall && f.finalCondition != 0 {
		observer.AssertionText = f.Condition.Quantifier + " " + f.Condition.Proposition
		observer.IsForbidden = func(values []uint64) bool { return f.evaluateProposition(f.finalCondition, values) == isNegated }
	}
	return observer
}

// formatOutcome formats values as a herd7 state line.
func (f *File) formatOutcome(values []uint64) string {
	line := make([]byte, 0, initialLineCapacity)
	for i := range f.Observed[:f.OutcomeCellCount] {
		o := &f.Observed[i]
		if o.notation != arrayNotation || o.Element == 0 {
			if i > 0 {
				line = append(line, ' ')
			}
			if o.notation == arrayNotation {
				line = append(append(line, o.Name...), "={"...)
			} else {
				line = append(o.appendName(line), '=')
			}
		}
		line = f.AppendValue(line, values[i], o.Type)
		switch {
		case o.notation != arrayNotation:
			line = append(line, ';')
		case o.Element == f.Variables[o.Index].Len()-1:
			line = append(line, "};"...)
		default:
			line = append(line, ',')
		}
	}
	return string(line)
}

func (o *ObservedLocation) appendName(text []byte) []byte {
	switch o.notation {
	case registerNotation:
		text = append(appendInteger(text, int64(o.Thread)), ':')
		return append(text, o.Name...)
	case scalarNotation:
		return append(append(append(text, '['), o.Name...), ']')
	default:
		text = append(append(text, o.Name...), '[')
		return append(strconv.AppendInt(text, int64(o.Element), 10), ']')
	}
}

// appendInteger avoids a call for the single digits that make up most of a large report.
func appendInteger(text []byte, value int64) []byte {
	if uint64(value) < 10 {
		return append(text, '0'+byte(value))
	}
	return strconv.AppendInt(text, value, 10)
}

func appendOffset(text []byte, offset int) []byte {
	if offset == 0 {
		return text
	}
	return strconv.AppendInt(append(text, '+'), int64(offset), 10)
}

// AppendValue appends bits, formatted as a number of type t or as an address such as x or a+4.
func (f *File) AppendValue(text []byte, bits uint64, t Type) []byte {
	if f.HasPointers {
		if variable, offset, ok := f.FindVariableAt(bits); ok {
			return appendOffset(append(text, f.Variables[variable].Name...), offset)
		}
	}
	if label, offset := f.findLabelAt(bits); label != nil {
		return label.appendAddress(text, offset)
	}
	if t.Signed {
		return appendInteger(text, int64(t.extendTo64Bits(bits)))
	}
	return strconv.AppendUint(text, t.extendTo64Bits(bits), 10)
}
