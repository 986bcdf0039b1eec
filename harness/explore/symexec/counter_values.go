package symexec

import (
	"sync/atomic"

	"jmmcheck/harness/explore/counter"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A symbol or an unshared cell can hold a counter.Value. Its operand is then a constant, which is
// only a sample. resolveSymbol branches on the value, so any use that is not listed here is exact.

// maxCounterValues bounds the values that are computed from one counter.Set.
const maxCounterValues = 128

// loopPrecision says how much of a loop's counters the search enumerates.
type loopPrecision uint8

const (
	// preferUnknown forgets the counters if each condition on them follows the iteration's shared accesses.
	preferUnknown loopPrecision = iota
	preferExact
	unrolled
)

// counterLoop stands for the loops whose first shared access is to one cell.
type counterLoop struct {
	addr      models.Addr
	precision loopPrecision
	// needsRefinement is set once an execution depends on a counter that was not enumerated.
	needsRefinement atomic.Bool
}

// counterValues holds the counter values of one run.
type counterValues struct {
	offer   program.CounterOffer
	symbols map[program.SymbolID]*counter.Value
	stores  map[int32]*counter.Value // by op index
	loops   map[*counter.Set]*counterLoop
	// speculation is set after a guess of a condition on an unknown counter.
	speculation *speculation
}

// speculation is a part of a path that may be infeasible. It is harmless if it only ends an
// effect-free iteration.
type speculation struct {
	loop      *counterLoop
	nodeCount int
}

// OfferCounters implements program.CounterMemory.
func (r *recorder) OfferCounters(offer program.CounterOffer) { r.counters.offer = offer }

// MarkCondition implements program.CounterMemory.
func (r *recorder) MarkCondition(v program.Value) {
	if value := r.counters.symbols[v.SymbolID]; value != nil {
		value.IsCondition = true
	}
}

func (r *recorder) newCounterSymbol(v symbolicValue, value *counter.Value) program.Value {
	v.operand = newConstant(value.GetSample())
	symbol := r.newSymbol(v)
	r.counters.symbols[symbol.SymbolID] = value
	return symbol
}

// computeOnCounters returns f(a, b) as a counter value, if both are constants or values of one set.
func (r *recorder) computeOnCounters(f program.Func, a, b program.Value) (program.Value, bool) {
	x, y := r.sampleSymbol(a), r.sampleSymbol(b)
	first := counter.Operand{Value: r.counters.symbols[a.SymbolID], Bits: x.operand.Bits}
	second := counter.Operand{Value: r.counters.symbols[b.SymbolID], Bits: y.operand.Bits}
	set, isUnique := findCounterSet(first, second)
	if set == nil || !isUnique || x.operand.Expr != None || y.operand.Expr != None || set.CountValues() >= maxCounterValues {
		return program.Value{}, false
	}
	x.dependency = r.unionDependencies(x.dependency, y.dependency)
	return r.newCounterSymbol(x, set.Compute(f, first, second)), true
}

// findCounterSet returns the set of one of operands, or nil, and whether there is no other.
func findCounterSet(operands ...counter.Operand) (set *counter.Set, isUnique bool) {
	for _, o := range operands {
		if o.Value != nil && set != nil && set != o.Value.Set {
			return set, false
		} else if o.Value != nil {
			set = o.Value.Set
		}
	}
	return set, true
}

// concretizeCounter branches on value.
func (r *recorder) concretizeCounter(value *counter.Value) uint64 {
	set := value.Set
	switch {
	case set.Kind == counter.Exact:
		results, index := value.ListResults(), uint64(0)
		if len(results) > 1 {
			index = r.resolveBranch(End{Kind: EndChoice, ChoiceCount: len(results)})
		}
		value.Restrict(results[index], len(r.nodes))
		return results[index]
	case !value.IsCondition:
		r.refineLoop(r.counters.loops[set])
	case set.Kind == counter.Unknown && r.counters.speculation == nil:
		r.counters.speculation = &speculation{r.counters.loops[set], len(r.nodes)}
	}
	return r.resolveBranch(End{Kind: EndChoice, ChoiceCount: 2, isSpeculative: set.Kind == counter.Unknown})
}

// refineLoop makes the cache stale, so that loop is recorded again with more precision. It does not return.
func (r *recorder) refineLoop(loop *counterLoop) {
	loop.needsRefinement.Store(true)
	r.trees.refineMarkedLoops()
	r.abortThread(End{Kind: EndRedundant})
}

func (c *TreeCache) refineMarkedLoops() {
	for i, loop := range c.counterLoops {
		if loop.needsRefinement.Load() {
			c.counterLoops[i] = &counterLoop{addr: loop.addr, precision: loop.precision + 1}
			c.invalidateAddress(loop.addr)
		}
	}
}

// checkSpeculation is called with the finished segment s. If that ends in a guess, it records
// both results first, so that the search visits neither unless both are harmless.
func (c *TreeCache) checkSpeculation(s *Segment, guess *speculation) {
	nodeCount := int(s.FirstNode) + len(s.Nodes)
	switch {
	case guess == nil:
	case nodeCount == guess.nodeCount && s.End.isSpeculative:
		c.recordSegment(s.newChild(0))
		c.recordSegment(s.newChild(1))
	case nodeCount != guess.nodeCount || s.End.Kind != EndSpin || int(s.End.Iteration.FirstNode) == nodeCount:
		guess.loop.needsRefinement.Store(true)
		c.refineMarkedLoops()
	}
}

// storeCounter performs a store of v to an unshared cell, if v is a counter value.
func (r *recorder) storeCounter(a program.Access, state *cellState, v program.Value) bool {
	value := r.counters.symbols[v.SymbolID]
	if value == nil || state.loc != None {
		return false
	}
	r.emitStore(a, false, state, r.sampleSymbol(v))
	r.counters.stores[state.lastStore] = value
	return true
}

// loadCounter returns the counter value in an unshared cell, truncated to its size.
func (r *recorder) loadCounter(stored *counter.Value, size uint8) *counter.Value {
	return stored.Set.Compute(computeAnd, counter.Operand{Value: stored}, counter.Operand{Bits: program.Cell{Size: size}.GetMask()})
}

// requireExactStore is called before an atomic reads the op at index store, whose value is only a sample.
func (r *recorder) requireExactStore(store int32) {
	if value := r.counters.stores[store]; value != nil && value.Set.IsAmbiguous() {
		r.refineLoop(r.counters.loops[value.Set])
	} else if value != nil {
		r.concretizeCounter(value)
	}
}

// getFinalValue returns the final value of an unshared cell, whose last store is the op at index store.
func (r *recorder) getFinalValue(store int32) CellValue {
	op := &r.ops[store]
	if value := r.counters.stores[store]; value != nil && value.Set.IsAmbiguous() {
		return CellValue{op.Addr, newConstant(value.GetSample()), r.counters.loops[value.Set]}
	}
	return CellValue{op.Addr, r.substituteKnown(op.Value), nil}
}

// describeCounter describes a value that is not known. An exact one depends on the path to it.
func (w *stateWriter) describeCounter(value *counter.Value) program.Digest {
	w.hasExactCounter = w.hasExactCounter || value.Set.Kind == counter.Exact
	return program.Digest{2 + uint64(value.Set.Kind), uint64(w.recorder.counters.loops[value.Set].addr)}
}
