package reports

import (
	"bufio"
	"encoding/json"
	"strconv"
	"strings"
)

// jsonEncoder writes JSON one value at a time. json.Encoder buffers a complete
// document, and a single result can have millions of outcomes.
type jsonEncoder struct {
	w *bufio.Writer
	// err is the first encoding error. Write errors are returned by w.Flush.
	err error
}

// encodeValue returns the encoding of value by json.Marshal, or nil after an error.
func (e *jsonEncoder) encodeValue(value any) (encoded []byte) {
	if e.err == nil {
		encoded, e.err = json.Marshal(value)
	}
	return encoded
}

// writeMembers writes the members of object, a struct that has at least one, and a comma.
func (e *jsonEncoder) writeMembers(object any) {
	if encoded := e.encodeValue(object); encoded != nil {
		e.w.Write(encoded[1 : len(encoded)-1])
		e.w.WriteByte(',')
	}
}

// writeResult writes result as a jsonResult, followed by a newline.
func (e *jsonEncoder) writeResult(result *Result) {
	e.w.WriteByte('{')
	e.writeMembers(result)
	e.w.WriteString(`"outcomes":[`)
	separator := ""
	for outcome := range result.IterateOutcomes() {
		e.w.WriteString(separator)
		e.writeOutcome(outcome)
		separator = ","
	}
	e.w.WriteString("]}\n")
}

// writeOutcome writes what json.Marshal would. It avoids reflection for the usual outcome of a
// search, which is most of a large report.
func (e *jsonEncoder) writeOutcome(outcome Outcome) {
	usual := Outcome{State: outcome.State, Forbidden: outcome.Forbidden, Satisfies: outcome.Satisfies, Executions: outcome.Executions}
	if outcome != usual || outcome.Executions == 0 || needsJSONEscape(outcome.State) {
		e.w.Write(e.encodeValue(outcome))
		return
	}
	text := append(append(e.w.AvailableBuffer(), `{"state":"`...), outcome.State...)
	if text = strconv.AppendBool(append(text, `","forbidden":`...), outcome.Forbidden); outcome.Satisfies {
		text = append(text, `,"satisfies":true`...)
	}
	e.w.Write(append(strconv.AppendUint(append(text, `,"executions":`...), outcome.Executions, 10), '}'))
}

// isJSONLiteral marks the bytes that json.Marshal never escapes.
var isJSONLiteral = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = !strings.ContainsRune(`"\<>&`, c)
	}
	return table
}()

func needsJSONEscape(s string) bool {
	for i := range len(s) {
		if !isJSONLiteral[s[i]] {
			return true
		}
	}
	return false
}
