// Package counter represents the values that a loop's counters have after any number of
// iterations that change nothing else. See docs/spin-loops.md.
package counter

import (
	"slices"

	"jmmcheck/models/program"
)

// MaxCounters bounds the counters of one loop.
const MaxCounters = 4

// State has a value for each counter.
type State [MaxCounters]uint64

// Kind says which states a Set has.
type Kind uint8

// The kinds of set.
const (
	// Exact has the listed states.
	Exact Kind = iota
	// Unknown has the one listed state, and others that are not known.
	Unknown
	// Arbitrary has every state, and lists one.
	Arbitrary
)

// Set is the set of states that the counters can have at one visit of a loop header. It records
// the values that are computed from them, and shrinks when a branch tests one.
type Set struct {
	Kind Kind
	// FirstGuardPosition is the position that was passed to the first call of Restrict.
	FirstGuardPosition int

	states   []State
	feasible []int // the indexes of the states that satisfy guards
	values   []*Value
	guards   []guard
}

// Value is a function of the state of a Set.
type Value struct {
	Set *Set
	// IsCondition is set if the value is 0 or 1 in every state, listed or not.
	IsCondition bool

	index int          // in Set.values, which starts with the counters themselves
	f     program.Func // nil for a counter
	a, b  Operand
	bits  []uint64 // parallel to Set.states
}

// Operand is a Value, or the constant Bits if Value is nil.
type Operand struct {
	Value *Value
	Bits  uint64
}

// guard says that the value at index in Set.values equals result.
type guard struct {
	index  int
	result uint64
}

// NewSet returns a set of states, and the values of its first counterCount counters.
func NewSet(kind Kind, states []State, counterCount int) (*Set, []*Value) {
	s := &Set{Kind: kind, states: states, feasible: make([]int, len(states))}
	for row := range states {
		s.feasible[row] = row
	}
	for index := range counterCount {
		s.appendValue(&Value{}, func(row int) uint64 { return states[row][index] })
	}
	return s, slices.Clip(s.values)
}

func (s *Set) appendValue(v *Value, evaluate func(row int) uint64) *Value {
	v.Set, v.index, v.bits = s, len(s.values), make([]uint64, len(s.states))
	for _, row := range s.feasible {
		v.bits[row] = evaluate(row)
	}
	s.values = append(s.values, v)
	return v
}

// Compute returns f(a, b). Each operand must be a constant or a value of s.
func (s *Set) Compute(f program.Func, a, b Operand) *Value {
	return s.appendValue(&Value{f: f, a: a, b: b}, func(row int) uint64 { return f(a.getBits(row), b.getBits(row)) })
}

func (o Operand) getBits(row int) uint64 {
	if o.Value == nil {
		return o.Bits
	}
	return o.Value.bits[row]
}

// IsAmbiguous reports whether s had more than one state when it was created.
func (s *Set) IsAmbiguous() bool { return s.Kind != Exact || len(s.states) > 1 }

// CountValues returns the number of values that have been computed from s.
func (s *Set) CountValues() int { return len(s.values) }

// CountGuards returns the number of calls of Restrict on the values of s.
func (s *Set) CountGuards() int { return len(s.guards) }

// GetSample returns v in one feasible state, which is the same for all values of the set.
func (v *Value) GetSample() uint64 { return v.bits[v.Set.feasible[0]] }

// IsConstant reports whether v has one value in all feasible states, and its set is Exact.
func (v *Value) IsConstant() bool {
	sample := v.GetSample()
	return v.Set.Kind == Exact && !slices.ContainsFunc(v.Set.feasible, func(row int) bool { return v.bits[row] != sample })
}

// ListResults returns the distinct values of v in the feasible states, sorted.
func (v *Value) ListResults() []uint64 {
	var results []uint64
	for _, row := range v.Set.feasible {
		if len(results) == 0 || results[len(results)-1] != v.bits[row] {
			results = append(results, v.bits[row])
		}
	}
	slices.Sort(results)
	return slices.Compact(results)
}

// Restrict keeps only the states in which v equals result, which must be one of ListResults.
func (v *Value) Restrict(result uint64, position int) {
	s := v.Set
	if len(s.guards) == 0 {
		s.FirstGuardPosition = position
	}
	s.guards = append(s.guards, guard{v.index, result})
	s.feasible = slices.DeleteFunc(s.feasible, func(row int) bool { return v.bits[row] != result })
}

// ListStates returns the value of outputs in each feasible state of s, which may be nil if all are constants.
func (s *Set) ListStates(outputs []Operand) []State {
	rows := []int{0}
	if s != nil {
		rows = s.feasible
	}
	states := make([]State, len(rows))
	for i, row := range rows {
		for index, output := range outputs {
			states[i][index] = output.getBits(row)
		}
	}
	return states
}

// ContainsAll reports whether s had all of states when it was created.
func (s *Set) ContainsAll(states []State) bool {
	isListed := make(map[State]bool, len(s.states))
	for _, state := range s.states {
		isListed[state] = true
	}
	return !slices.ContainsFunc(states, func(state State) bool { return !isListed[state] })
}
