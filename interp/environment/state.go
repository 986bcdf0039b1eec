package environment

import (
	"jmmcheck/interp/arith"
	"jmmcheck/models/program"
)

// DescribeState writes the part of t on which later values and observations depend. The returned
// writer is w for the values of t.
func (t *Thread) DescribeState(w program.StateWriter) program.StateWriter {
	for _, count := range t.drawCounts {
		w.WriteWord(count)
	}
	if t.hasRedundantIteration {
		w.WriteElement(program.LoopElement, 0, 0)
	}
	for _, loop := range t.loops {
		if len(t.usedVariables) > 0 && loop.storeCount == t.storeCount && loop.casCount == t.casCount {
			w.WriteElement(program.LoopElement, 1, 0) // the iteration may yet be redundant
			break
		}
	}
	for _, objects := range [...][]uint64{t.watchedObjects, t.listRegistrationWords()} {
		w.WriteWord(uint64(len(objects)))
		for _, object := range objects {
			w.WriteWord(object)
		}
	}
	w.WriteMultiset(t.edgeDigest)
	return symbolWriter{w, t}
}

func (t *Thread) listRegistrationWords() (words []uint64) {
	for _, registration := range t.registrations {
		words = append(words, registration.queue, registration.referent)
	}
	return words
}

// symbolWriter describes a value by its underlying value and its expression.
type symbolWriter struct {
	program.StateWriter
	thread *Thread
}

func (w symbolWriter) WriteValue(v program.Value) {
	s := w.thread.resolveSymbol(v)
	if w.StateWriter.WriteValue(s.underlying); s.expression == nil {
		w.WriteWord(0)
		return
	}
	w.WriteWord(s.expression.fingerprint<<2 | 2 | arith.EncodeBool(s.isHint))
	s.expression.visitLeaves(func(leaf *expression) {
		if leaf.operator == loadOperator {
			w.StateWriter.WriteValue(leaf.loaded)
		}
	})
}
