package inspect

import (
	"fmt"
	"slices"
	"strings"

	"jmmcheck/interp"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/natives"
	"jmmcheck/models/program"
)

const (
	throwableClass = "java/lang/Throwable"
	maxCauses      = 8
)

// MessageGetter calls an overriding getMessage method on exception. It returns false if the call fails.
type MessageGetter func(getMessage *interp.Method, exception heap.Ref) (message string, ok bool)

// FormatException formats exception as printStackTrace does: its class, message and stack, and
// then those of its causes. unwoundFrames replaces a stack that exception did not record.
func (m Memory) FormatException(exception heap.Ref, unwoundFrames []program.SourceID, callGetMessage MessageGetter) string {
	var (
		text      strings.Builder
		seen      []heap.Ref
		enclosing []program.SourceID
	)
	for m.FindClass(exception) != nil && !slices.Contains(seen, exception) && len(seen) <= maxCauses {
		frames, isTruncated := m.readBacktrace(exception)
		if len(seen) > 0 {
			text.WriteString("\nCaused by: ")
		} else if len(frames) == 0 {
			frames = unwoundFrames
		}
		frames = m.omitRunnerFrames(frames)
		text.WriteString(m.FindClass(exception).String())
		if message := m.getMessage(exception, callGetMessage); message != "" {
			text.WriteString(": " + message)
		}
		ownCount := len(frames) - countCommonFrames(frames, enclosing)
		for _, frame := range frames[:ownCount] {
			fmt.Fprintf(&text, "\n\tat %s", m.VM.DecodeSourceID(frame))
		}
		if isTruncated {
			text.WriteString("\n\t...")
		} else if ownCount < len(frames) {
			fmt.Fprintf(&text, "\n\t... %d more", len(frames)-ownCount)
		}
		seen, enclosing, exception = append(seen, exception), frames, m.readField(exception, throwableClass, "cause")
	}
	return text.String()
}

func (m Memory) readBacktrace(exception heap.Ref) (frames []program.SourceID, isTruncated bool) {
	elements, isTruncated := m.readElements(m.readField(exception, throwableClass, "backtrace"), interp.Long, interp.MaxReportedFrames)
	for _, element := range elements {
		frames = append(frames, program.SourceID(element))
	}
	return frames, isTruncated
}

// omitRunnerFrames returns frames without those by which JUnit's runner has called the test.
func (m Memory) omitRunnerFrames(frames []program.SourceID) []program.SourceID {
	isCalledByRunner := false
	for index, frame := range slices.Backward(frames) {
		method := m.VM.DecodeSourceID(frame).Method
		if isCalledByRunner = isCalledByRunner || method != nil && strings.HasPrefix(method.Class.Name, natives.TestSupportPackage); !isCalledByRunner {
			break
		}
		if method != nil && natives.IsTestedCode(method.Class) {
			return frames[:index+1]
		}
	}
	return frames
}

// countCommonFrames returns the length of the longest common suffix of a and b.
func countCommonFrames(a, b []program.SourceID) (count int) {
	for count < min(len(a), len(b)) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}

// getMessage runs Java code only for a class that overrides Throwable.getMessage.
func (m Memory) getMessage(exception heap.Ref, callGetMessage MessageGetter) string {
	if method := m.FindClass(exception).FindMethod("getMessage", "()Ljava/lang/String;"); method != nil && method.Class.Name != throwableClass {
		if message, ok := callGetMessage(method, exception); ok {
			return message
		}
	}
	return m.readString(m.readField(exception, throwableClass, "detailMessage"), maxMessageLength)
}
