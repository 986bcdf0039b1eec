package statespace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const (
	registerCount = 2
	maxThreads    = 3
	// The outcome is the first register of each thread, and the cell X.
	firstResult   = harnesstest.R0
	firstPrivate  = firstResult + 8*maxThreads
	referenceCell = firstPrivate + 8*maxThreads
	monitorCell   = referenceCell + 8
	permitCell    = monitorCell + 8
	firstData     = permitCell + 8
)

// statement is one instruction of a register machine. Most values are 0, 1 or 2.
type statement struct {
	Kind     string
	Cell     models.Addr // zero for the thread's private cell
	Register int
	Value    uint64
	Site     policy.Site
}

var (
	loadKinds  = []string{"load", "load", "load and branch", "load and branch", "dependent load"}
	storeKinds = []string{"store", "store", "store register", "dependent store"}
	otherKinds = []string{
		"skip next", "skip next", "clear", "fence", "fence", "exchange", "add", "cas", "cas register", "weak cas", "cas and branch",
		"spin", "retry cas", "choose", "critical section", "share object", "use permit",
	}
	loadSites   = []policy.Site{policy.NoSite, policy.NoSite, policy.NoSite, policy.VolatileGet, policy.AcquireGet}
	storeSites  = []policy.Site{policy.NoSite, policy.NoSite, policy.NoSite, policy.VolatilePut, policy.ReleasePut}
	atomicSites = []policy.Site{policy.NoSite, policy.AtomicVolatile, policy.AtomicAcquire, policy.AtomicRelease, policy.AtomicPlain}
)

func pickRandom[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func generateThreads(seed uint64) [][]statement {
	random := rand.New(rand.NewPCG(seed, 0))
	cells := pickRandom(random, [][]models.Addr{{harnesstest.X, harnesstest.Y}, {harnesstest.X, harnesstest.Y, harnesstest.Z, 0}})
	threads := make([][]statement, 2+random.IntN(3)/2)
	// A program has few of the other kinds, so that they interact.
	extraKinds := []string{pickRandom(random, otherKinds), pickRandom(random, otherKinds), pickRandom(random, otherKinds)}
	for t := range threads {
		// A thread that mostly loads and one that mostly stores are sensitive to reordering.
		kinds := slices.Concat(extraKinds, pickRandom(random, [][]string{loadKinds, storeKinds, slices.Concat(loadKinds, storeKinds)}))
		for range 2 + random.IntN(7-len(threads)) {
			s := statement{Kind: pickRandom(random, kinds), Cell: pickRandom(random, cells), Register: random.IntN(registerCount), Value: random.Uint64N(3)}
			switch {
			case slices.Contains(loadKinds, s.Kind) || s.Kind == "spin":
				s.Site = pickRandom(random, loadSites)
			case slices.Contains(storeKinds, s.Kind):
				s.Site, s.Value = pickRandom(random, storeSites), 1+s.Value%2
			default:
				s.Site = pickRandom(random, atomicSites)
			}
			threads[t] = append(threads[t], s)
		}
	}
	return threads
}

// generateSparseThreads returns longer threads that branch on nearly every load. Few accesses share a cell, so
// the search has only one chance to find each race, and each store that an early load can miss.
func generateSparseThreads(seed uint64) [][]statement {
	random := rand.New(rand.NewPCG(seed, 1))
	threads, cellCount := make([][]statement, 2+random.IntN(2)), 3+random.IntN(3)
	profiles := [][]string{
		{"record", "record", "record", "dependent record", "load"},
		{"store", "store", "store", "fence", "fence"},
		{"record", "record", "dependent record", "store", "store", "fence", "load and branch", "spin", "cas and branch"},
	}
	for t := range threads {
		kinds := profiles[pickRandom(random, []int{min(t, 1), min(t, 1), 2})]
		for range 3 + random.IntN(7-len(threads)) {
			s := statement{Kind: pickRandom(random, kinds), Cell: firstData + 8*models.Addr(random.IntN(cellCount)), Value: random.Uint64N(3)}
			switch {
			case s.Kind == "store":
				s.Site, s.Value = pickRandom(random, append(storeSites, policy.NoSite, policy.NoSite)), 1+s.Value%2
			case s.Kind == "load":
				s.Register = 1
			case random.IntN(3) == 0 && s.Kind != "cas and branch":
				s.Site = pickRandom(random, loadSites)
			}
			threads[t] = append(threads[t], s)
		}
	}
	return threads
}

// machine is one run of a generated thread.
type machine struct {
	harnesstest.Thread
	registers       [registerCount]program.Value
	lastRecorded    program.Value
	index           int
	allocationCount uint64
	// condition is valid during a branch at which the machine can describe its state.
	condition  *program.Value
	isSkipping bool
}

func (m *machine) describeState(w program.StateWriter) bool {
	if m.condition == nil {
		return false
	}
	w.WriteWord(uint64(m.index))
	w.WriteWord(m.allocationCount)
	for _, v := range append(m.registers[:], m.lastRecorded, *m.condition) {
		w.WriteValue(v)
	}
	return true
}

// branchOnEqual must be the only branch of its statement at which the state is described.
func (m *machine) branchOnEqual(v program.Value, expected uint64) bool {
	m.condition = &v
	defer func() { m.condition = nil }()
	return m.IsEqual(v, expected)
}

func (m *machine) runStatements(statements []statement) {
	if tracker, ok := m.MemoryInterface.(program.StateTracker); ok {
		tracker.TrackState(m.describeState)
	}
	for ; m.index < len(statements); m.index++ {
		if !m.isSkipping {
			m.executeStatement(statements[m.index])
		} else {
			m.isSkipping = false
		}
	}
	m.PutPlain(firstResult+8*models.Addr(m.ID), m.Compute(func(a, b uint64) uint64 { return a + b<<16 }, m.registers[0], m.registers[1]))
}

func (m *machine) accessCell(s statement, perform func(program.Access)) {
	if s.Cell == 0 {
		s.Cell = firstPrivate + 8*models.Addr(m.ID)
	}
	if s.Site == policy.NoSite {
		perform(program.Access{Cell: harnesstest.NewCell(s.Cell)})
	} else {
		m.RunAtSite(s.Site, s.Cell, models.Opaque, perform)
	}
}

func (m *machine) executeStatement(s statement) {
	register, other, value := &m.registers[s.Register], m.registers[1-s.Register], program.NewConst(s.Value)
	var loaded, stored program.Value
	load := func(a program.Access) { loaded = m.Load(a) }
	switch s.Kind {
	case "skip next":
		m.isSkipping = m.branchOnEqual(*register, s.Value%2)
	case "load and branch":
		m.accessCell(s, load)
		m.isSkipping = m.branchOnEqual(loaded, 0)
	case "record", "dependent record":
		m.accessCell(s, func(a program.Access) {
			if s.Kind == "dependent record" {
				a.AddressDependency = m.lastRecorded.SymbolID
			}
			m.lastRecorded = m.Load(a)
		})
		isZero := m.branchOnEqual(m.lastRecorded, 0)
		*register = program.NewConst(2*register.Bits + map[bool]uint64{true: 1}[isZero])
	case "clear":
		*register = program.NewConst(0)
	case "choose":
		*register = program.NewConst(uint64(m.Choose(2)))
	case "fence":
		m.Membar([]models.Barrier{models.FullBarrier, models.StoreStore, models.LoadLoad | models.LoadStore}[s.Value], 0)
	case "spin":
		for isWaiting := true; isWaiting; isWaiting = m.branchOnEqual(loaded, 0) {
			m.EnterLoopHeader(uint64(m.index), m.registers[:])
			m.accessCell(s, load)
		}
	case "retry cas":
		for isWaiting := true; isWaiting; isWaiting = m.branchOnEqual(stored, 0) {
			m.EnterLoopHeader(uint64(m.index), m.registers[:])
			m.accessCell(s, func(a program.Access) { _, stored = m.CompareAndSwap(a, program.NewConst(0), value, s.Register == 0) })
		}
	case "cas and branch":
		m.accessCell(s, func(a program.Access) { _, stored = m.CompareAndSwap(a, program.NewConst(0), value, false) })
		m.isSkipping = m.branchOnEqual(stored, 0)
	case "critical section", "share object", "use permit":
		m.executeSynchronization(s)
	default:
		m.accessCell(s, func(a program.Access) { m.executeAccess(s, a, register, other) })
	}
}

func (m *machine) executeAccess(s statement, a program.Access, register *program.Value, other program.Value) {
	value := program.NewConst(s.Value)
	if s.Kind == "dependent load" || s.Kind == "dependent store" {
		a.AddressDependency = other.SymbolID
	}
	switch s.Kind {
	case "load", "dependent load":
		*register = m.Load(a)
	case "store", "dependent store":
		m.Store(a, value)
	case "store register":
		m.Store(a, *register)
	case "exchange":
		*register = m.Update(a, nil, value)
	case "add":
		*register = m.Update(a, func(a, b uint64) uint64 { return (a + b) % 3 }, program.NewConst(1))
	case "cas":
		*register, _ = m.CompareAndSwap(a, program.NewConst(s.Value%2), program.NewConst(2), false)
	case "cas register":
		_, *register = m.CompareAndSwap(a, other, value, false)
	case "weak cas":
		_, *register = m.CompareAndSwap(a, program.NewConst(0), value, true)
	}
}

func (m *machine) executeSynchronization(s statement) {
	register := &m.registers[s.Register]
	switch s.Kind {
	case "critical section":
		m.LockMonitor(monitorCell)
		*register = m.GetPlain(harnesstest.X)
		m.PutPlain(harnesstest.X, program.NewConst(s.Value))
		m.UnlockMonitor(monitorCell)
	case "share object":
		if s.Register == 0 {
			object := m.ID.ArenaBase() + 8*models.Addr(m.allocationCount)
			m.allocationCount++
			m.Zero(object, 8, 0)
			m.RunAtSite(policy.Allocation, 0, models.Plain, func(program.Access) {})
			m.PutPlain(object, program.NewConst(s.Value))
			m.PutPlain(referenceCell, program.NewConst(uint64(object)))
		} else if object := m.GetPlain(referenceCell); !m.branchOnEqual(object, 0) {
			*register = m.GetField(object, 0, models.Plain)
		}
	default:
		permit := program.Access{Cell: harnesstest.NewCell(permitCell), Mode: models.Opaque}
		if s.Register == 0 {
			m.Store(permit, program.NewConst(min(s.Value, 1)))
		} else {
			m.Await(program.Wait{Flags: []program.Access{permit}})
		}
	}
}

func buildTest(threads [][]statement) *litmus.Test {
	p := harnesstest.NewProgram()
	observer := &litmus.CellObserver{Cells: []program.Cell{harnesstest.NewCell(harnesstest.X)}, FormatOutcome: func(values []uint64) string { return fmt.Sprint(values) }}
	for id, statements := range threads {
		observer.Cells = append(observer.Cells, harnesstest.NewCell(firstResult+8*models.Addr(id)))
		p.Bodies = append(p.Bodies, func(t harnesstest.Thread) error {
			(&machine{Thread: t}).runStatements(statements)
			return nil
		})
	}
	observer.OutcomeCellCount, p.CustomObserver = len(observer.Cells), observer
	return p.BuildTest()
}
