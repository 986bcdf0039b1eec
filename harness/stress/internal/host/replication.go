package host

import (
	"slices"
	"time"

	"jmmcheck/harness/explore/symexec"
	"jmmcheck/harness/internal/blocking"
	"jmmcheck/harness/stress/internal/sampler"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// versionedInstance is an instance that a run can mutate, by loading classes or extending
// initial memory. Replicas that execute the same mutating runs stay identical.
type versionedInstance interface {
	// Epoch returns a different value after each mutation.
	Epoch() uint64
}

// mutationRecord is a run that mutated an instance. thread is nil for a run of the observer.
type mutationRecord struct {
	thread *program.Thread
	mode   policy.SearchMode
	inputs []uint64 // every value that the run read or chose
	// isSymbolic is true if loads returned symbols, which affects what else the program loads.
	isSymbolic bool
}

func (w *worker) hasMutatedInstance() bool {
	return w.versionedInstance != nil && w.versionedInstance.Epoch() != w.epoch
}

func (w *worker) updateEpoch() {
	if w.versionedInstance != nil {
		w.epoch = w.versionedInstance.Epoch()
	}
}

// recordMutation logs the run that has just mutated the worker's instance.
func (w *worker) recordMutation(mutation *mutationRecord, inputs []uint64) {
	mutation.mode, mutation.inputs = w.job.GetExecutionMode(w.mode), slices.Clone(inputs)
	w.roundMutations = append(w.roundMutations, mutation)
	w.updateEpoch()
	w.leader.CompareAndSwap(nil, w)
}

// synchronizeReplicas makes every instance identical to that of leader. An instance that
// was mutated independently is recreated.
func (r *runner) synchronizeReplicas(leader *worker) error {
	mutations := leader.roundMutations
	r.mutationLog = append(r.mutationLog, mutations...)
	for _, w := range r.workers {
		switch {
		case w == leader:
		case len(w.roundMutations) == 0:
			w.replayMutations(mutations)
		default:
			if err := w.recreateInstance(); err != nil {
				return err
			}
		}
		w.roundMutations = nil
		if w.epoch != leader.epoch {
			return symexec.NewInternalError("the VM replicas have different epochs after synchronisation")
		}
	}
	return nil
}

// recreateInstance gives the worker a new instance, and replays the mutation log on it.
func (w *worker) recreateInstance() error {
	instance, err := w.job.NewInstance()
	if err != nil {
		return err
	}
	sampler.CloseInstance(w.instance)
	w.instance = instance
	w.versionedInstance, _ = instance.(versionedInstance)
	w.replayMutations(w.mutationLog)
	return nil
}

func (w *worker) replayMutations(mutations []*mutationRecord) {
	for _, mutation := range mutations {
		_ = mutation.replayOnInstance(w.instance) // the original run has already reported any error
	}
	w.updateEpoch()
}

func (mutation *mutationRecord) replayOnInstance(instance litmus.Instance) (err error) {
	defer sampler.RecoverAbort(&err)
	sampler.SetSearchMode(instance, mutation.mode)
	p := &replayMemoryInterface{inputs: mutation.inputs, isSymbolic: mutation.isSymbolic}
	p.ResetEvents(p)
	if mutation.thread != nil {
		p.thread = mutation.thread.ID
		return instance.Run(*mutation.thread, p)
	}
	observer := sampler.Observer{Histogram: &sampler.Histogram{}, Instance: instance}
	_, err = observer.Run(func(program.Cell) uint64 { return p.consumeInput() })
	return err
}

// replayMemoryInterface has no memory: it returns the values that a worker logged.
type replayMemoryInterface struct {
	languageEventStubs
	blocking.Events
	inputs     []uint64
	thread     program.ThreadID
	spawnCount int

	isSymbolic bool
	symbols    []uint64 // indexed by symbol ID minus 1
}

func (s *replayMemoryInterface) newValue(bits uint64, isSymbolic bool) program.Value {
	if !isSymbolic {
		return program.NewConst(bits)
	}
	s.symbols = append(s.symbols, bits)
	return program.Value{SymbolID: program.SymbolID(len(s.symbols))}
}

func (s *replayMemoryInterface) Branch(v program.Value) uint64 {
	if v.SymbolID == 0 {
		return v.Bits
	}
	return s.symbols[v.SymbolID-1]
}

func (s *replayMemoryInterface) Compute(f program.Func, a, b program.Value) program.Value {
	return s.newValue(f(s.Branch(a), s.Branch(b)), a.SymbolID|b.SymbolID != 0)
}

func (s *replayMemoryInterface) consumeInput() uint64 {
	if len(s.inputs) == 0 {
		sampler.AbortThread(sampler.ErrDiscarded)
	}
	bits := s.inputs[0]
	s.inputs = s.inputs[1:]
	return bits
}

func (s *replayMemoryInterface) Load(program.Access) program.Value {
	return s.newValue(s.consumeInput(), s.isSymbolic)
}

func (s *replayMemoryInterface) Update(a program.Access, _ program.Func, _ program.Value) program.Value {
	return s.Load(a)
}

func (s *replayMemoryInterface) CompareAndSwap(a program.Access, expected, _ program.Value, _ bool) (old, stored program.Value) {
	old, stored = buildCASResult(s.consumeInput(), s.Branch(expected)&a.GetMask())
	return s.newValue(old.Bits, s.isSymbolic), s.newValue(stored.Bits, s.isSymbolic)
}

func (s *replayMemoryInterface) Choose(int) int { return int(s.consumeInput()) }

func (s *replayMemoryInterface) Spawn(uint64) program.ThreadID {
	s.spawnCount++
	return sampler.GetChildID(s.thread, s.spawnCount-1)
}

// EnterLoopHeader consumes one input, so that a loop is aborted at the same iteration as in
// the original run.
func (s *replayMemoryInterface) EnterLoopHeader(uint64, []program.Value) { s.consumeInput() }

func (s *replayMemoryInterface) Suspend(blocking.Suspension) time.Duration {
	return time.Duration(s.consumeInput())
}

func (*replayMemoryInterface) AbortRun(err error) { sampler.AbortThread(err) }

func (*replayMemoryInterface) Store(program.Access, program.Value)                  {}
func (*replayMemoryInterface) Zero(models.Addr, uint64, program.SourceID)           {}
func (*replayMemoryInterface) Barrier(program.Site, program.Side, program.SourceID) {}
func (*replayMemoryInterface) Membar(models.Barrier, program.SourceID)              {}
