package natives

import (
	"cmp"
	"slices"
	"strings"

	"jmmcheck/interp"
	"jmmcheck/interp/environment"
)

func listReferenceInterceptors() interceptorTable {
	return interceptorTable{
		referenceClass: {
			"<init>(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)V": afterObservableCall(recordReference),
			"get":        afterObservableCall(requireReferent),
			"isEnqueued": afterObservableCall(func(c *nativeCall, _ value) { requireReferent(c, c.loadPlain(c.locateReferent())) }),
			"refersTo": afterObservableCall(func(c *nativeCall, _ value) {
				// Any other argument is strongly reachable, so no collection changes the result.
				if c.t.Branch(c.args[1]) == 0 {
					requireReferent(c, c.loadPlain(c.locateReferent()))
				}
			}),
		},
		"java/lang/ref/ReferenceQueue": {"poll": afterObservableCall(recordPoll), "remove": afterObservableCall(recordPoll)},
		"java/lang/ref/Cleaner": {"register": afterObservableCall(func(c *nativeCall, _ value) {
			c.requireReachable(c.t.Branch(c.args[1]), "a garbage collection could run a cleaning action while the threads run")
		})},
	}
}

func (c *nativeCall) locateReferent() interp.Location {
	return c.locateNamedField(c.args[0], c.loadClass(referenceClass), "referent")
}

// afterObservableCall calls record with the method's result, if the caller lets the application
// observe a collection.
func afterObservableCall(record func(c *nativeCall, result value)) interceptor {
	return func(c *nativeCall, callOriginal func() value) value {
		result := callOriginal()
		if c.err == nil && isObservableCall(c.t) && !isInTestFramework(c.t) {
			record(c, result)
		}
		return result
	}
}

// isObservableCall reports whether the caller is the application or a WeakHashMap. The JDK's
// other references belong to caches, or have keys that the application can no longer name.
func isObservableCall(t *interp.Thread) bool {
	var innermostMapMethod, outermostMapMethod string
	for caller := range t.ListCallers() {
		switch class := caller.Class; {
		case strings.HasPrefix(class.Name, "java/lang/ref/"):
		case strings.HasPrefix(class.Name, "java/util/WeakHashMap"):
			innermostMapMethod, outermostMapMethod = cmp.Or(innermostMapMethod, caller.Name), caller.Name
		case !t.IsInstrumented() && isRemovingOtherKeys(innermostMapMethod, outermostMapMethod):
			return false
		default:
			return class.IsApplicationCode() || innermostMapMethod != "" && !strings.HasPrefix(class.Name, "java/lang/ClassValue")
		}
	}
	return false
}

// isRemovingOtherKeys reports whether a WeakHashMap only discards collected entries, during an
// operation on one key. That does not change the operation's result, but could race with another thread.
func isRemovingOtherKeys(innermostMethod, outermostMethod string) bool {
	return slices.Contains([]string{"expungeStaleEntries", "transfer"}, innermostMethod) &&
		slices.Contains([]string{"get", "put", "remove", "containsKey"}, outermostMethod)
}

func (c *nativeCall) requireReachable(object uint64, reason string) {
	c.useEnvironment(func(source *environment.Thread) value {
		source.RequireReachable(object, reason)
		return value{}
	})
}

func requireReferent(c *nativeCall, referent value) {
	switch object := c.t.Branch(referent); {
	case object == 0:
		c.recordSetUpCollection(c.hasCollectedDuringSetUp())
	case !c.t.IsLiveOnStack(object):
		c.requireReachable(object, "a garbage collection could clear a reference while the threads run")
		c.recordSetUpCollection(c.t.MayCollectDuringSetUp(object))
	}
}

// hasCollectedDuringSetUp reports whether an allocation by set-up has triggered a collection
// that cleared a reference. Another VM need not collect at that point.
func (c *nativeCall) hasCollectedDuringSetUp() bool { return c.vm.Heap().CountPendingReferences() > 0 }

// recordSetUpCollection makes the search incomplete if isObservable is set.
func (c *nativeCall) recordSetUpCollection(isObservable bool) {
	if isObservable {
		c.useEnvironment(func(source *environment.Thread) value {
			source.RecordSetUpCollection()
			return value{}
		})
	}
}

func recordReference(c *nativeCall, _ value) {
	referent, queue, location := c.t.Branch(c.args[1]), c.t.Branch(c.args[2]), c.locateReferent()
	c.useEnvironment(func(source *environment.Thread) value {
		if referent != 0 {
			source.RecordWeakReference(referent, location.Cell().Addr, queue)
		}
		return value{}
	})
}

func recordPoll(c *nativeCall, _ value) {
	c.useEnvironment(func(source *environment.Thread) value {
		queue := c.t.Branch(c.args[0])
		source.RecordPoll(queue, c.t.IsLiveOnStack)
		c.recordSetUpCollection(c.hasCollectedDuringSetUp() || c.t.MayCollectDuringSetUp(source.ListRegisteredReferents(queue)...))
		return value{}
	})
}
