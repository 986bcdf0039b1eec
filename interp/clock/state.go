package clock

import (
	"reflect"

	"jmmcheck/interp/arith"
	"jmmcheck/models/program"
)

// DescribeState writes the state of t on which the rest of the run can depend, except that of
// spin-loop elimination. It returns a decorator of w that also accepts clock symbols.
func (t *Thread) DescribeState(w program.StateWriter) program.StateWriter {
	writeWords := func(words ...int64) {
		for _, word := range words {
			w.WriteWord(uint64(word))
		}
	}
	writeWords(int64(len(t.readings)), int64(len(t.constraints)), int64(len(t.expiredTimeouts)), int64(t.waited.short), int64(t.waited.long), t.publishedTime)
	w.WriteWord(uint64(t.earlyExpiryCount)<<2 | arith.EncodeBool(t.followsEarlyExpiry)<<1 | arith.EncodeBool(t.hasStored && len(t.clock.sharedSites) > 0))
	for index, r := range t.readings {
		for _, frame := range r.site {
			w.WriteWord(uint64(frame))
		}
		writeWords(r.waited, r.published, t.times[index])
	}
	for _, c := range t.constraints {
		w.WriteWord(c.result)
		t.describeExpression(w, c.expression)
	}
	for _, timeout := range t.expiredTimeouts {
		w.WriteValue(timeout)
	}
	for variable, sources := range t.ownStores {
		w.WriteElement(program.StoredTimeElement, uint64(variable.Addr), uint64(sources))
	}
	writeWords(int64(len(t.deadlines)))
	for _, d := range t.deadlines {
		writeWords(int64(d.readingIndex), int64(d.remaining))
	}
	return stateWriter{w, t}
}

type stateWriter struct {
	program.StateWriter
	thread *Thread
}

func (w stateWriter) WriteValue(v program.Value) {
	w.thread.describeExpression(w.StateWriter, w.thread.getExpression(v))
}

func (t *Thread) describeExpression(w program.StateWriter, e *expression) {
	w.WriteWord(uint64(e.readingCount))
	w.WriteWord(uint64(e.sources))
	w.WriteWord(uint64(reflect.ValueOf(e.f).Pointer()))
	switch {
	case e.f != nil:
		t.describeExpression(w, e.left)
		t.describeExpression(w, e.right)
	case e.readingCount == 0:
		w.WriteValue(e.value)
	}
}
