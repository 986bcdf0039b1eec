// Package environment explores the values that a test receives from its environment, such
// as random numbers and identity hashes, by concolic execution.
//
// Each value is a [Variable]. One VM runs under one [Assignment], so set-up, the threads and
// the arbiter agree on every value, and each thread stays deterministic. The VM's [Tracker]
// records an expression over the variables wherever they decide a branch, an address or a
// value that is loaded later. Two assignments under which all those expressions are equal
// have the same executions. The [Planner] proposes assignments under which some differ.
package environment

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Kind is the source of a variable's value.
type Kind uint8

// The kinds of variable.
const (
	RandomNumber Kind = iota
	IdentityHash
	ThreadID
	Clock
	// MethodClock is a Clock that a test method reads before it starts a thread. As in a thread,
	// it has the earliest time unless a condition of the application depends on it.
	MethodClock
	ProcessorCount
	ProcessID
	// LibrarySeed is a random number that the JDK draws for itself, such as a skip list's level.
	LibrarySeed
	// Collection is a CollectionMode.
	Collection
	kindCount
)

var kindProperties = [kindCount]struct {
	name, assumption string
	// isRestricted is set if the variables' ranges are narrower than a real JVM's.
	isRestricted bool
	// startsAtMin is set if the default value is Variable.Min, and not pseudorandom.
	startsAtMin bool
	// defaultBits are set in a pseudorandom default value.
	defaultBits uint64
}{
	RandomNumber:   {name: "random number", assumption: "The random numbers tried are a sample."},
	IdentityHash:   {name: "identity hash", assumption: "The identity hashes tried are a sample."},
	ThreadID:       {name: "thread id", assumption: "The thread ids tried are a sample.", isRestricted: true, startsAtMin: true},
	Clock:          {name: "clock reading", assumption: "The clock readings tried in set-up are a sample.", isRestricted: true},
	MethodClock:    {name: "clock reading", assumption: "The clock readings tried are a sample.", isRestricted: true, startsAtMin: true},
	ProcessorCount: {name: "processor count", assumption: "The processor counts tried are a sample.", isRestricted: true, startsAtMin: true},
	ProcessID:      {name: "process id", assumption: "The process ids tried are a sample."},
	// By default a skip list builds no index, which would multiply its executions.
	LibrarySeed: {name: "JDK-internal random number", assumption: "The JDK's internal random numbers tried are a sample.", defaultBits: 2},
	Collection:  {name: "garbage collection", startsAtMin: true},
}

// Variable is one value from the environment, in [Min, Max].
type Variable struct {
	Kind Kind
	// Owner is 1 plus the ID of the thread that draws the value, or 0 for set-up and for a
	// value that all threads share. Index distinguishes the variables of one Owner and Kind.
	Owner, Index uint64
	Min, Max     uint64
}

func compareVariables(a, b Variable) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Max, b.Max))
}

// wrapOffset returns the value at offset from v.Min, modulo the size of v's range.
func (v Variable) wrapOffset(offset uint64) uint64 {
	if v.Max-v.Min == math.MaxUint64 {
		return offset
	}
	return v.Min + offset%(v.Max-v.Min+1)
}

func (v Variable) computeHash() uint64 { return combineHashes(uint64(v.Kind), v.Owner, v.Index, v.Max) }

func combineHashes(values ...uint64) (hash uint64) {
	const goldenRatio = 0x9E3779B97F4A7C15
	for _, value := range values {
		for range 2 {
			hash = (hash + value + 1) * goldenRatio
			hash ^= hash >> 32
		}
	}
	return hash
}

// Assignment gives variables their values. An absent variable has a fixed default value.
type Assignment map[Variable]uint64

// GetValue returns the value of v.
func (a Assignment) GetValue(v Variable) uint64 {
	if value, ok := a[v]; ok {
		return value
	}
	if kindProperties[v.Kind].startsAtMin {
		return v.Min
	}
	return v.wrapOffset(v.computeHash()) | kindProperties[v.Kind].defaultBits
}

// FormatValues describes the first few variables that a sets, for a counterexample.
func (a Assignment) FormatValues() string {
	const maxListedCount = 6
	var descriptions []string
	for _, v := range slices.SortedFunc(maps.Keys(a), compareVariables) {
		switch name := kindProperties[v.Kind].name; {
		case v.Kind == Collection && CollectionMode(a[v]) != NoCollection:
			descriptions = append(descriptions, "a garbage collection after set-up")
		case v.Kind == IdentityHash, v.Kind == ProcessorCount, v.Kind == RandomNumber && v.Max <= math.MaxInt32:
			descriptions = append(descriptions, fmt.Sprintf("%s %d", name, a[v]))
		case v.Kind != Collection && !slices.Contains(descriptions, "a particular "+name):
			descriptions = append(descriptions, "a particular "+name)
		}
	}
	if len(descriptions) > maxListedCount {
		descriptions = append(descriptions[:maxListedCount], "...")
	}
	return strings.Join(descriptions, ", ")
}
