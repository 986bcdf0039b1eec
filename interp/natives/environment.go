package natives

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"jmmcheck/interp"
	"jmmcheck/interp/arith"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/environment"
)

// interceptor runs in place of a method in a test. callOriginal runs that method with c.args.
type interceptor func(c *nativeCall, callOriginal func() value) value

// interceptorTable is keyed like nativeTable.
type interceptorTable map[string]map[string]interceptor

var getInterceptors = sync.OnceValue(func() interceptorTable {
	table := interceptorTable{
		cf.ObjectClass:   {"hashCode": readIdentityHash},
		"java/lang/Enum": {"hashCode": readIdentityHash}, // later releases cache the hash in a field
		"java/lang/System": {
			"identityHashCode": readIdentityHash,
		},
		"java/lang/Runtime": {"availableProcessors": readProcessorCount, "addShutdownHook": addShutdownHook},
		threadClass:         {"getId": readThreadID, "threadId": readThreadID},
	}
	maps.Copy(table, listProcessorInterceptors())
	maps.Copy(table, listRandomInterceptors())
	maps.Copy(table, listReferenceInterceptors())
	return table
})

func (table interceptorTable) findInterceptor(m *interp.Method) interceptor {
	methods := table[m.Class.Name]
	if methods == nil || m.Class.IsApplicationClass {
		return nil
	}
	if intercept := methods[m.Name+m.Descriptor]; intercept != nil {
		return intercept
	}
	return methods[m.Name]
}

// FindInterceptor implements interp.Library.
func (l *Library) FindInterceptor(m *interp.Method) interp.Interceptor {
	intercept := l.findSummaryInterceptor(m)
	if intercept == nil {
		intercept = getInterceptors().findInterceptor(m)
	}
	if intercept == nil {
		return nil
	}
	return func(t *interp.Thread, original *interp.Method, args []value) (value, error) {
		c := &nativeCall{t: t, vm: t.VM(), args: args}
		result := intercept(c, func() value { return c.runStep(func() (value, error) { return t.Call(original, c.args...) }) })
		return result, c.err
	}
}

// useEnvironment calls use with the source of the thread's values from the environment.
func (c *nativeCall) useEnvironment(use func(source *environment.Thread) value) value {
	return c.runStep(func() (value, error) {
		source, err := c.t.GetEnvironment()
		if err != nil {
			return value{}, err
		}
		return use(source), nil
	})
}

func (c *nativeCall) readEnvironmentVariable(v environment.Variable, dependency value) value {
	return c.useEnvironment(func(source *environment.Thread) value { return source.ReadVariable(v, dependency) })
}

func (c *nativeCall) drawValue(kind environment.Kind, maxValue uint64) value {
	return c.useEnvironment(func(source *environment.Thread) value { return source.DrawValue(kind, maxValue) })
}

// readIdentityHash has HotSpot's range, which excludes 0. HotSpot also branches on the header that it loads.
func readIdentityHash(c *nativeCall, _ func() value) value {
	object := c.t.Branch(c.args[0])
	if object == 0 {
		return value{}
	}
	hash := environment.Variable{Kind: environment.IdentityHash, Index: object, Min: 1, Max: math.MaxInt32}
	if isForPrivateTable(c.t) || isInTestFramework(c.t) {
		return c.t.Compute(arith.SelectFirst, c.vm.GetUntrackedValue(hash), c.args[0])
	}
	return c.readEnvironmentVariable(hash, c.args[0])
}

// privateTableOwners has the name prefixes of the JDK classes whose hash tables the application never sees.
var privateTableOwners = []string{
	"jdk/", "sun/", "java/lang/Class", "java/lang/invoke/", "java/lang/reflect/", "java/util/concurrent/ThreadPoolExecutor",
}

// isForPrivateTable reports whether the JDK needs a hash only for a table of its own, such as a reflection cache.
// A hashCode method, such as that of MethodType, only returns the hash to its caller.
func isForPrivateTable(t *interp.Thread) bool {
	for caller := range t.ListCallers() {
		if caller.Class.IsApplicationCode() {
			break
		}
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(caller.Class.Name, prefix) }
		if caller.Name == cf.ClassInitializerName || caller.Name != "hashCode" && slices.ContainsFunc(privateTableOwners, hasPrefix) {
			return true
		}
	}
	return false
}

// readThreadID varies the low bits and the order of the ids that the application sees.
func readThreadID(c *nativeCall, callOriginal func() value) value {
	id := callOriginal()
	if !c.t.IsCalledByApplication() {
		return id
	}
	bits := c.t.Branch(id)
	variation := c.readEnvironmentVariable(environment.Variable{Kind: environment.ThreadID, Index: bits, Max: math.MaxUint8}, id)
	return c.t.Compute(varyThreadID, value{Bits: bits}, variation)
}

// varyThreadID maps distinct ids to distinct positive results, whatever their 8-bit variations.
// Variation 0 preserves a small id.
func varyThreadID(id, variation uint64) uint64 {
	const lowBitCount, smallIDBitCount = 6, 18
	switch {
	case id >= 1<<smallIDBitCount:
		return 1<<62 | id<<8&math.MaxInt64 | variation
	case variation == 0:
		return id
	}
	return (variation>>lowBitCount+1)<<(smallIDBitCount+lowBitCount) | id<<lowBitCount | variation&(1<<lowBitCount-1)
}
