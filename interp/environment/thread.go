package environment

import (
	"jmmcheck/models/program"
)

// maxSymbols bounds the symbols of one Thread, which matters for a long set-up.
const maxSymbols = 1 << 17

// symbol is a value that may depend on variables.
type symbol struct {
	// underlying is the value that the underlying memory interface sees, in which each
	// variable is a constant.
	underlying program.Value
	expression *expression // nil if the value depends on no variable
	// isHint is set if the value was loaded from a cell that a thread stores expression to.
	// The load may have read another store. A hint only leads the planner to values that
	// flip a condition, and never changes the calls to the underlying memory interface.
	isHint bool
}

func (s symbol) isExact() bool { return s.expression != nil && !s.isHint }

// Thread decorates the memory interface of set-up, or of one run of a thread. It propagates
// expressions along with the values, and reports their uses to the tracker.
type Thread struct {
	program.MemoryInterface
	tracker *Tracker
	owner   uint64
	getSite func() Site

	symbols    []symbol
	drawCounts [kindCount]uint64
	// usedVariables has the variables that the run has branched on, stored or carried around a loop.
	usedVariables map[Variable]bool
	loopTracker
	clockReadings map[uint64]program.Value // only set-up reads clocks
	threadReferences
}

// NewSetUpThread returns the Thread of set-up. It calls only Compute and Branch of memory.
func (t *Tracker) NewSetUpThread(memory program.MemoryInterface, getSite func() Site) *Thread {
	return &Thread{MemoryInterface: memory, tracker: t, getSite: getSite, clockReadings: map[uint64]program.Value{}}
}

// NewThread returns the Thread for one run of the instrumented thread id.
func (t *Tracker) NewThread(id program.ThreadID, memory program.MemoryInterface, getSite func() Site) *Thread {
	return &Thread{
		MemoryInterface: memory, tracker: t, owner: uint64(id) + 1, getSite: getSite,
		usedVariables: map[Variable]bool{}, loopTracker: loopTracker{loops: map[uint64]*loopState{}},
	}
}

func (t *Thread) isSetUp() bool { return t.owner == 0 }

// DrawValue returns a new variable in [0, maxValue].
func (t *Thread) DrawValue(kind Kind, maxValue uint64) program.Value {
	t.drawCounts[kind]++
	return t.ReadVariable(Variable{Kind: kind, Owner: t.owner, Index: t.drawCounts[kind], Max: maxValue}, program.Value{})
}

// GetDrawID returns a number below 2^46 that identifies the last DrawValue of kind, among those of all threads.
func (t *Thread) GetDrawID(kind Kind) uint64 { return t.owner<<21 | t.drawCounts[kind] }

// ReadClock returns a reading of the monotonic clock clockIndex, with a variable of kind. The first is
// at most maxFirstReading, and each later one exceeds its predecessor by at most maxIncrement.
func (t *Thread) ReadClock(kind Kind, clockIndex, maxFirstReading, maxIncrement uint64) program.Value {
	last, exists := t.clockReadings[clockIndex]
	if !exists && kind == MethodClock { // its default value is 0, which is no likely time
		last, maxIncrement = program.NewConst(maxFirstReading/2), maxFirstReading/2
	} else if !exists {
		maxIncrement = maxFirstReading
	}
	t.clockReadings[clockIndex] = t.Compute(func(a, b uint64) uint64 { return a + b }, last, t.DrawValue(kind, maxIncrement))
	return t.clockReadings[clockIndex]
}

// ReadVariable returns the value of v, with a data dependency on dependency.
func (t *Thread) ReadVariable(v Variable, dependency program.Value) program.Value {
	e := newVariable(v, t.tracker.assignment)
	selectFirst := func(a, _ uint64) uint64 { return a }
	return t.newSymbol(symbol{underlying: t.MemoryInterface.Compute(selectFirst, program.NewConst(e.bits), t.resolveSymbol(dependency).underlying), expression: e})
}

func (t *Thread) resolveSymbol(v program.Value) symbol {
	if v.SymbolID < program.FirstDecoratorSymbol || v.SymbolID >= program.FirstDecoratorSymbol+maxSymbols {
		return symbol{underlying: v}
	}
	return t.symbols[v.SymbolID-program.FirstDecoratorSymbol]
}

// newSymbol returns s as a value. If s exceeds a bound, it is observed instead of propagated.
func (t *Thread) newSymbol(s symbol) program.Value {
	switch {
	case s.expression == nil:
		return s.underlying
	case s.expression.size > maxExpressionSize || len(t.symbols) == maxSymbols:
		return t.observeValue(s, observation{})
	}
	if t.symbols = append(t.symbols, s); t.isSetUp() {
		t.tracker.setUpSymbolCount++
	}
	return program.Value{Bits: s.underlying.Bits, SymbolID: program.FirstDecoratorSymbol + program.SymbolID(len(t.symbols)-1)}
}

// observeValue records that every bit of s can affect the execution, and returns its underlying value.
func (t *Thread) observeValue(s symbol, template observation) program.Value {
	if s.isExact() {
		t.markUsed(s.expression)
		template.site = t.getSite()
		s.expression.visitLoadFreeParts(func(part *expression) {
			template.expression = part
			t.recordObservation(template)
		})
	}
	return s.underlying
}

func (t *Thread) recordObservation(o observation) {
	o.isInSetUp = t.isSetUp()
	if t.hasRedundantIteration {
		t.tracker.markInexact(o.expression)
	} else {
		t.tracker.recordObservation(o)
	}
}

func (t *Thread) markUsed(e *expression) {
	if !t.isSetUp() {
		e.visitVariables(func(v Variable) { t.usedVariables[v] = true })
	}
}

// Compute implements program.MemoryInterface.
func (t *Thread) Compute(f program.Func, a, b program.Value) program.Value {
	x, y := t.resolveSymbol(a), t.resolveSymbol(b)
	result := symbol{underlying: t.MemoryInterface.Compute(f, x.underlying, y.underlying), isHint: !x.isExact() && !y.isExact()}
	if x.expression == nil && y.expression == nil {
		return result.underlying
	}
	getOperand := func(s symbol) *expression {
		if s.expression != nil && s.isHint == result.isHint {
			return s.expression
		}
		return newOperand(s.underlying)
	}
	if result.expression = newApplication(f, getOperand(x), getOperand(y)); result.isHint && result.expression.hasLoad {
		return result.underlying
	}
	return t.newSymbol(result)
}

// Branch implements program.MemoryInterface.
func (t *Thread) Branch(v program.Value) uint64 { return t.observeBranch(v, false) }

// BranchOnCondition is Branch for a value that selects the target of a jump.
func (t *Thread) BranchOnCondition(v program.Value) uint64 { return t.observeBranch(v, true) }

func (t *Thread) observeBranch(v program.Value, isCondition bool) uint64 {
	s := t.resolveSymbol(v)
	if s.isExact() {
		t.markUsed(s.expression)
	}
	if s.expression != nil {
		// The branch depends on those loads anyway, so branching on each adds no ordering.
		resolved := s.expression.resolveLoads(t.MemoryInterface.Branch)
		t.recordObservation(observation{expression: resolved, site: t.getSite(), isCondition: isCondition})
	}
	return t.MemoryInterface.Branch(s.underlying)
}
