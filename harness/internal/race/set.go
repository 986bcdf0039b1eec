package race

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"jmmcheck/harness/verdict"
	"jmmcheck/litmus"
)

// access is the interned description of an access that races.
type access struct {
	verdict.RaceAccess
	variable litmus.Variable
}

// Set collects the races of one test. It is safe for concurrent use.
type Set struct {
	includesJDK bool

	mu       sync.Mutex
	accesses map[string]*access
	pairs    map[[2]*access]bool
}

// NewSet returns an empty set. It omits the races that are wholly inside the JDK unless includesJDK is set.
func NewSet(includesJDK bool) *Set {
	return &Set{includesJDK: includesJDK, accesses: map[string]*access{}, pairs: map[[2]*access]bool{}}
}

// Clear removes every race. It does nothing if s is nil.
func (s *Set) Clear() {
	if s != nil {
		clear(s.pairs)
	}
}

func (s *Set) internAccess(variable litmus.Variable, isWrite bool, thread string, source litmus.SourceLocation, stack litmus.Stack) *access {
	a := &access{variable: variable, RaceAccess: verdict.RaceAccess{
		Kind: verdict.ReadAccess, Thread: thread, Method: source.Method, File: source.File, Line: source.Line, Source: source.Text, Stack: stack,
	}}
	if isWrite {
		a.Kind = verdict.WriteAccess
	}
	key := fmt.Sprint(*a)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accesses[key] == nil {
		s.accesses[key] = a
	}
	return s.accesses[key]
}

func (s *Set) addRace(pair [2]*access) {
	if pair[1].Kind == verdict.WriteAccess && cmp.Or(comparePositions(pair[0], pair[1]), compareContexts(pair[0], pair[1])) > 0 {
		pair[0], pair[1] = pair[1], pair[0]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pairs[pair] = true
}

// ListRaces returns one race for each variable and pair of source lines, in an order that does
// not depend on the search. It returns nil if s is nil.
func (s *Set) ListRaces() []verdict.Race {
	if s == nil {
		return nil
	}
	compareRaces := func(a, b [2]*access) int {
		x, y := a[0].variable, b[0].variable
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Field.Class, y.Field.Class), comparePositions(a[0], b[0]), comparePositions(a[1], b[1]))
	}
	pairs := slices.SortedFunc(maps.Keys(s.pairs), func(a, b [2]*access) int {
		return cmp.Or(compareRaces(a, b), compareContexts(a[0], b[0]), compareContexts(a[1], b[1]))
	})
	var races []verdict.Race
	for _, pair := range slices.CompactFunc(pairs, func(a, b [2]*access) bool { return compareRaces(a, b) == 0 }) {
		variable := pair[0].variable
		race := verdict.Race{
			Variable: variable.Name, Accesses: [2]verdict.RaceAccess{pair[0].RaceAccess, pair[1].RaceAccess}, IsElement: variable.Field == litmus.FieldName{},
		}
		if variable.IsApplicationField {
			race.Field = variable.Field
		}
		races = append(races, race)
	}
	return races
}

// comparePositions orders accesses by their source line, the line of user code that led to it, and their kind.
func comparePositions(a, b *access) int {
	x, _ := a.Stack.FindUserFrame()
	y, _ := b.Stack.FindUserFrame()
	return cmp.Or(compareFrames(a.GetFrame(), b.GetFrame()), compareFrames(x, y), cmp.Compare(a.Kind, b.Kind))
}

func compareFrames(a, b litmus.Frame) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Method, b.Method))
}

func compareContexts(a, b *access) int {
	return cmp.Or(cmp.Compare(a.Thread, b.Thread), litmus.CompareStacks(a.Stack, b.Stack), cmp.Compare(a.Source, b.Source))
}
