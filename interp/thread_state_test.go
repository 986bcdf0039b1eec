package interp

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/interp/clock"
	"jmmcheck/interp/environment"
	"jmmcheck/interp/summary"
)

// A field that Thread.describeState omits lets the state search merge threads that differ.
// List a new field here only once it is described, or cannot affect an instrumented run.
func TestEveryThreadFieldIsClassified(t *testing.T) {
	for structType, classified := range map[reflect.Type][]string{
		reflect.TypeFor[Thread](): {
			// Described.
			"Object", "Summary", "threadEnvironment", "stack", "top", "heldLocks",
			"spuriousReturnCount", "longTimeoutCount", "usedMetadata", "clock",
			// Determined by the header words in the thread's arena, which the memory interface describes.
			"addressAllocator", "headerWords",
			// Constant, or dead between the instructions of frames with no Go code between them.
			"vm", "memory", "id", "searchMode", "bottom", "result", "stackScaleShift", "inStackOverflow", "inOutOfMemory",
			"abortErr", "throwDepth", "slowPathOnly", "allocator", "handles", "scratch", "initTracker",
			// Used only for bounds, loop IDs and statistics.
			"activationCount", "fuel", "remainingSteps", "counters",
		},
		reflect.TypeFor[threadEnvironment](): {"environment", "baseMemory", "stateTracking", "counterMemory"},
		reflect.TypeFor[frame](): {
			"method", "caller", "callee", "base", "sp", "pc", "next", "depth", "kind", "slowExit", "calledFromGo",
			"lockedByFastPath", "activation", "monitor", "freezeTarget",
		},
		reflect.TypeFor[summary.ThreadState](): {"MayHaveParked", "FirstIn", "ConditionNode", "IsSignalled", "Ticket"},
		reflect.TypeFor[clock.Thread](): {
			"clock", "id", "runtime", "isObserver", "expressions", "readings", "times", "constraints", "expiredTimeouts",
			"waited", "earlyExpiryCount", "followsEarlyExpiry", "delays", "ownStores", "publishedTime", "hasStored", "loopTracker",
		},
		reflect.TypeFor[environment.Thread](): {
			"MemoryInterface", "tracker", "owner", "getSite", "symbols", "drawCounts", "usedVariables", "loopTracker",
			"clockReadings", "threadReferences",
		},
	} {
		var names []string
		for field := range structType.Fields() {
			names = append(names, field.Name)
		}
		assert.ElementsMatch(t, classified, names, structType.String())
	}
}
