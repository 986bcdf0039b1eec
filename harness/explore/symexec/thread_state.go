package symexec

import (
	"jmmcheck/models/program"
)

// LoopMode says how the recorder makes loops finite.
type LoopMode uint8

// The modes.
const (
	// EliminateSpinLoops applies every rule of docs/spin-loops.md.
	EliminateSpinLoops LoopMode = iota
	// TrackStates is for a search that detects cycles of states itself. It records Segment.State. It
	// ends a segment with EndSpin only if the iteration has no silent RMW, and if its spin check needs only
	// values that branches have needed. It leaves the comparison of tiers to TreeCache.CheckTiers.
	TrackStates
)

// ContinueSpin is the result that continues a thread after EndSpin, although no time has passed.
const ContinueSpin = 1

// ThreadState describes a thread at the end of a segment. If two states have the same Prefix and
// digests, and equivalent Values and Cells, their subtrees have the same behaviour.
type ThreadState struct {
	// Digest describes the constant part of the state, except for unshared memory.
	Digest program.Digest
	// The state may depend on the path to Prefix, and on the first PrefixNodeCount nodes.
	Prefix          *Segment
	PrefixNodeCount int32
	Values          []LiveValue
	// CellDigest is the multiset of the unshared cells that hold a constant other than their
	// initial value: see DescribeCell. Cells has those that hold an expression.
	CellDigest program.Digest
	Cells      []CellValue
}

// LiveValue is a symbolic value that the thread may still use.
type LiveValue struct {
	Value Operand
	// Dependency is the index of the op that produced the value, or None.
	Dependency int32
}

// SetLoopMode drops all segments unless they were recorded in mode. It may be called only while no search runs.
func (c *TreeCache) SetLoopMode(mode LoopMode) {
	if c.loopMode != mode {
		c.loopMode, c.Roots, c.isStale = mode, nil, true
	}
}

// stateTracker is the part of a recorder that implements program.StateTracker.
type stateTracker struct {
	// segment is the segment that is being recorded, if it needs a State.
	segment                  *Segment
	describe                 func(program.StateWriter) bool
	effectCount, branchCount int32
	garbage                  []opRange // the iterations that end in segment and leave only unreachable objects
}

var _ program.StateTracker = (*recorder)(nil)

// trackSegment is called before the run records s. Under an unroll bound, a thread's future depends on its whole path.
func (r *recorder) trackSegment(s *Segment) {
	if r.trees.loopMode == TrackStates && r.trees.unrollBound == 0 {
		r.tracker.segment, r.tracker.garbage = s, nil
	}
}

func (r *recorder) TrackState(describe func(program.StateWriter) bool) bool {
	r.tracker.describe = describe
	return r.tracker.segment != nil
}

func (*recorder) RequestSiteAddresses() {}

func (r *recorder) GetPosition() program.Position {
	return program.Position{EffectCount: r.tracker.effectCount + int32(r.readCount+len(r.spawned)), BranchCount: r.tracker.branchCount, NodeCount: int32(len(r.nodes))}
}

// captureState sets the State of the segment that is being recorded, which ends with end.
func (r *recorder) captureState(end *End) {
	w, segment := stateWriter{recorder: r}, r.tracker.segment
	if len(r.results) == 0 && end.Kind != EndFailed && end.Kind != EndRedundant {
		segment.unsharedMemory = r.describeUnsharedMemory(segment)
	}
	switch {
	case end.Kind == EndDone:
	case end.Kind != EndBranch || len(r.episodes.open) > 0 || end.SpinCheck != nil || r.tracker.describe == nil || !r.tracker.describe(&w):
		return
	default:
		w.WriteWord(uint64(len(r.spawned)))
		r.DescribeState(&w)
		for _, use := range r.episodes.uses {
			if use.loadedAddr != 0 {
				w.WriteWord(uint64(use.proxy.Addr))
			}
		}
		if len(r.episodes.guards) > 0 {
			w.state.Values = append(w.state.Values, LiveValue{r.episodes.firstRace, None})
		}
	}
	if w.hasExactCounter || r.counters.speculation != nil {
		return
	}
	w.state.Digest.AppendDigest(w.elements)
	w.state.Digest.AppendWords(uint64(end.Kind), segment.Thread.Arg)
	w.state.CellDigest = segment.unsharedMemory.constants
	for _, index := range segment.unsharedMemory.otherStores {
		store := &r.ops[index]
		if counter := r.counters.stores[index]; counter == nil {
			w.state.Cells = append(w.state.Cells, CellValue{Addr: store.Addr, Value: r.substituteKnown(store.Value)})
		} else if counter.IsConstant() {
			w.state.Cells = append(w.state.Cells, CellValue{Addr: store.Addr, Value: newConstant(counter.GetSample())})
		} else if w.state.CellDigest.AddElement(1, uint64(store.Addr), w.describeCounter(counter)); w.hasExactCounter {
			return
		}
	}
	segment.State = new(w.state)
}

// stateWriter implements program.StateWriter.
type stateWriter struct {
	recorder *recorder
	state    ThreadState
	elements program.Digest
	// hasExactCounter is set if the state cannot be described: see describeCounter.
	hasExactCounter bool
}

func (w *stateWriter) WriteWord(word uint64) { w.state.Digest.AppendWords(0, word) }

func (w *stateWriter) WriteValue(v program.Value) {
	if v.SymbolID == 0 {
		w.WriteWord(v.Bits)
		return
	}
	resolved := w.recorder.sampleSymbol(v)
	if counter := w.recorder.counters.symbols[v.SymbolID]; counter != nil && !counter.IsConstant() {
		w.state.Digest.AppendDigest(w.describeCounter(counter))
		resolved.operand = newConstant(0)
	}
	w.state.Digest.AppendWords(1, 0)
	w.state.Values = append(w.state.Values, LiveValue{resolved.operand, resolved.dependency})
}

func (w *stateWriter) WriteElement(tag program.ElementTag, key, value uint64) {
	w.elements.AddElement(uint64(tag), key, program.Digest{value})
}

func (w *stateWriter) WriteMultiset(elements program.Digest) { w.elements.AddMultiset(elements) }

func (w *stateWriter) WritePrefix(p program.Position) {
	w.state.Prefix, w.state.PrefixNodeCount = w.recorder.tracker.segment, p.NodeCount
	for range w.recorder.tracker.branchCount - p.BranchCount {
		w.state.Prefix = w.state.Prefix.Parent
	}
}
