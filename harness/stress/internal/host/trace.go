package host

import (
	"jmmcheck/harness/stress/internal/cpu"
	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// traceSegment has the operations that the interpreter issued for a thread between two
// branches on loaded values. A thread is a function of its branch results, so its segments
// form a tree, like the explorer's execution tree. Replay executes the accesses nanoseconds
// apart, which maximises hardware reordering.
type traceSegment struct {
	steps []traceStep
	// branchSymbol is the value that selects one of edges, or zero if the thread ends here.
	branchSymbol program.SymbolID
	edges        []traceEdge
}

type traceEdge struct {
	bits uint64
	next *traceSegment
}

func (t *traceSegment) findChild(bits uint64) *traceSegment {
	for _, edge := range t.edges {
		if edge.bits == bits {
			return edge.next
		}
	}
	return nil
}

type stepKind uint8

const (
	stepLoad stepKind = iota
	stepStore
	stepFence
	stepCompute
	stepUpdate
	stepCAS
	// stepBarrier is one side of a site whose tier is drawn in each sample.
	stepBarrier
)

// traceStep is one memory-interface call, with its sample-independent parts precomputed.
type traceStep struct {
	kind  stepKind
	side  program.Side
	order models.Barrier
	site  program.Site // zero if the access is always plain
	// A compare-and-swap writes its success flag to result+1.
	result, addressDependency program.SymbolID
	slot                      sampler.Slot
	addr                      models.Addr
	mask                      uint64
	a, b                      operand
	f                         program.Func
}

// operand is the constant bits if symbolID is zero, and otherwise the result of that symbol.
type operand struct {
	bits     uint64
	symbolID program.SymbolID
}

// getBits requires results[0] to be zero.
func (o operand) getBits(results []uint64) uint64 { return o.bits | results[o.symbolID] }

// computeDependentZero returns 0 with a data dependency on bits. This preserves the program's
// dependencies, without which arm64 could reorder more than the program allows.
func computeDependentZero(bits uint64, results []uint64) uint64 { return bits & results[0] }

// replayTrace runs the samples from the current one to the index end, each from the segment root. At
// a branch result that has no segment, it returns the last segment replayed and the number of branches
// that the sample has executed. Otherwise last is nil, and the current sample is the one before end.
func (p *memoryInterface) replayTrace(root *traceSegment, end int) (last *traceSegment, branchCount int) {
	words, results, sampleIndex := p.words, p.results, p.sampleIndex
	for t := root; ; {
		for i, steps := 0, t.steps; i < len(steps); i++ {
			s := &steps[i]
			index := s.slot.GetWordIndex(sampleIndex)
			if s.addressDependency != 0 {
				index += int(computeDependentZero(results[s.addressDependency], results))
			}
			switch s.kind {
			case stepLoad:
				results[s.result] = checkInitialized(s.addr, p.loadWord(&words[index], s.site))
			case stepStore:
				p.storeWord(&words[index], s.a.getBits(results)&s.mask, s.site)
			case stepFence:
				cpu.IssueFence(s.order)
			case stepCompute:
				a, b := s.a.getBits(results), s.b.getBits(results)
				results[s.result] = s.f(a, b) | computeDependentZero(a|b, results) // f may ignore an operand, or only branch on it
			case stepUpdate:
				old, _ := p.updateWord(&words[index], s.f, s.a.getBits(results), s.mask, s.site)
				results[s.result] = checkInitialized(s.addr, old)
			case stepCAS:
				expected := s.a.getBits(results) & s.mask
				actual := cpu.CompareAndExchange(&words[index], expected, s.b.getBits(results)&s.mask, p.barrierResolver.GetPlacement(s.site))
				old, stored := buildCASResult(checkInitialized(s.addr, actual), expected)
				results[s.result], results[s.result+1] = old.Bits, stored.Bits
			case stepBarrier:
				p.Barrier(s.site, s.side, 0)
			}
		}
		if t.branchSymbol == 0 {
			if sampleIndex++; sampleIndex == end {
				return nil, 0
			}
			t, branchCount, p.sampleIndex = root, 0, sampleIndex
			continue
		}
		branchCount++
		next := t.findChild(results[t.branchSymbol])
		if next == nil {
			return t, branchCount
		}
		t = next
	}
}
