// Package interp is a Java virtual machine, structured like HotSpot's template
// interpreter, whose heap accesses can be routed to a [program.MemoryInterface].
//
// # Modes
//
// A [Thread] runs in one of two modes. A concrete thread reads and writes the heap
// directly; it runs test setup and ordinary programs. An instrumented thread, which
// [VM.Run] creates, sends every access, barrier and branch to its memory interface,
// and has no side effect that a later run could observe. Work that modifies the VM,
// such as class initialisation, is delegated to a concrete thread: see
// [Thread.RunInInitialState].
//
// # Tiers
//
// The interpreter keeps operands on a stack, resolves the constant pool into a
// cache on first use, and rewrites getfield and putfield to fast_* forms. The
// compiled tier runs a register form of the same method, and passes arguments in
// registers; adapters convert them when a call crosses tiers. Barriers belong to
// sites, and each site carries the [policy.SearchMode] of the code that reached it.
//
// # Execution
//
// The slow path (execute.go) defines each bytecode's semantics once, over [Value]s,
// for both modes and both tiers; only operand fetching differs between the tiers.
// A concrete thread also has a fast path (fastpath.go, fastpath_compiled.go): a
// dispatch loop that executes the instructions that need no runtime call, and exits
// to the slow path for any other instruction. A Java call uses the Go stack only
// if it comes from native code.
//
// # Values
//
// An int or a float is zero-extended, and a reference is a heap address. An
// interpreted frame gives a long or a double two slots, and uses the second.
// Everywhere else, including this package's API, it is one Value.
//
// # Errors
//
// A Java exception is a [*JavaException], or a [*LinkError] that is converted to one
// when it reaches Java code. Any other error terminates the thread without running
// an exception handler.
package interp

import (
	"slices"
	"time"

	"jmmcheck/interp/classpath"
	"jmmcheck/interp/clock"
	"jmmcheck/interp/environment"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/internal/bytecode"
	"jmmcheck/interp/internal/partition"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

//go:generate go test -run TestClassesMatchSources -update .

// Value is a Java value. The bits of a symbolic value are available only from Thread.Branch.
type Value = program.Value

// Kind is the machine-level type of a value.
type Kind = bytecode.Kind

// The kinds.
const (
	Boolean = bytecode.Boolean
	Byte    = bytecode.Byte
	Char    = bytecode.Char
	Short   = bytecode.Short
	Int     = bytecode.Int
	Float   = bytecode.Float
	Long    = bytecode.Long
	Double  = bytecode.Double
	Ref     = bytecode.Ref
	Void    = bytecode.Void
)

// Options configures a VM. Only Classes is required.
type Options struct {
	Classes classpath.Source
	// IsApplicationClass distinguishes the test's or program's classes from the class
	// library's. Access checks and shared metadata apply only to application classes.
	IsApplicationClass func(name string) bool
	// Library supplies native methods and links call sites.
	Library Library
	// SystemProperties are added to the library's defaults, like java's -D options.
	SystemProperties map[string]string
	// Heap and TLAB are sizes in bytes; zero selects the default.
	Heap, TLAB int64
	NoTLAB     bool
	// Mode is the execution tier of concrete threads. It must not be policy.SharedMetadata.
	Mode policy.SearchMode
	// SharedMetadataCompiled makes the SharedMetadata tier run compiled code, which shares
	// no cache entries or opcodes, only the initialisation state of classes.
	SharedMetadataCompiled bool
	// IssuesWideSites makes each volatile access stand for both a field access and a handle access.
	IssuesWideSites bool
	// MaxSteps bounds the calls and backward jumps of a concrete thread within one call
	// from Go. Zero selects a bound that suits test setup.
	MaxSteps int64
	// IsTest makes values from the environment, such as identity hashes, the variables of Assignment.
	IsTest     bool
	Assignment environment.Assignment
	// MaxStall is as in clock.Clock. Zero selects the default.
	MaxStall time.Duration
	Hooks    Hooks
}

// UnlimitedSteps is the Options.MaxSteps of a program that need not terminate.
const UnlimitedSteps = 1<<63 - 1

// Hooks has callbacks that observe and schedule threads. Any of them may be nil.
// An error that a hook returns is raised in the thread.
type Hooks struct {
	// Trace is called for each Event of a thread of either mode. It disables the fast path.
	Trace func(t *Thread, e Event)
	// Allocated is called for each allocation in either mode. It disables the fast path.
	Allocated func(t *Thread, a Allocation)
	// OutOfMemory is called with the message of an OutOfMemoryError before it is created.
	OutOfMemory func(t *Thread, message string)
	// Yield is called every few thousand calls and backward jumps of a concrete thread,
	// and repeatedly while another thread initialises a class that t needs.
	Yield func(t *Thread) error
	// InitiatorStored is called when an instrumented thread that has an Initiator stores to
	// a cell of initial memory for which VM.MayBeCache is true.
	InitiatorStored func(initiator Initiator, addr models.Addr, sourceID program.SourceID)
	// CheckCancellation is called once per time slice in threads of either mode.
	CheckCancellation func() error
	// Contended is called when another thread holds the monitor of object.
	// When it returns, t retries the acquisition.
	Contended func(t *Thread, object heap.Ref) error
}

// VM is a heap and the classes loaded into it. Only one of its threads may run at a
// time: concrete threads switch in hooks, instrumented ones in memory interface calls.
type VM struct {
	options    Options
	heap       *heap.Heap
	mainThread *Thread

	classesByName   map[string]*Class // the value is nil while the class is being loaded
	classes         []*Class          // indexed by class word
	methods         []*Method         // indexed by Method.id
	fields          []*Field          // indexed by Field.id
	primitives      [Void + 1]*Class
	primitiveArrays [Ref]*Class // indexed by element kind
	selectorCount   int32

	pinned []heap.Ref
	// suspendedRoots has the references of a Continuation. The thread that resumes it may drop them.
	suspendedRoots     []heap.Ref
	interned           map[string]heap.Ref
	classesByMirror    map[heap.Ref]*Class
	cachedStringLayout *stringLayout
	metadata           metadataTable
	byteCells          partition.Partition

	firstOutOfMemory      heap.Ref
	referenceHandlerCount int                          // threads currently in ProcessReferences
	hoistCount            uint64                       // calls of RunInInitialState by instrumented threads
	allocatesInHeap       bool                         // see WithHeapAllocation
	needsSharedMetadata   bool                         // one of those calls conflicted with the test's state
	initializerAccesses   map[uint64]initializerAccess // keyed by address

	assumptions        []string
	environmentTracker *environment.Tracker
	newClock           func(*Thread) *clock.Thread // see SetClockFactory

	threads     []*Thread
	idleThreads []*Thread // instrumented threads available for reuse
}

// New returns a VM with no classes loaded.
func New(options Options) (*VM, error) {
	vm := &VM{
		options:       options,
		classesByName: map[string]*Class{},
		classes:       make([]*Class, 1, 8),
		methods:       make([]*Method, 1, 8),
		fields:        make([]*Field, 0, 16),
	}
	if vm.options.Library == nil {
		vm.options.Library = EmptyLibrary{}
	}
	var err error
	vm.heap, err = heap.New(heap.Config{Size: options.Heap, TLAB: options.TLAB, NoTLAB: options.NoTLAB, Roots: vm.visitRoots})
	if err != nil {
		return nil, err
	}
	vm.mainThread = vm.NewThread()
	vm.environmentTracker = environment.NewTracker(options.Assignment, vm.markStronglyReachable)
	return vm, nil
}

// Close releases the heap immediately. The VM must not be used afterwards.
func (vm *VM) Close() { vm.heap.Close() }

// Heap returns the memory of concrete threads, which is the initial memory of instrumented ones.
func (vm *VM) Heap() *heap.Heap { return vm.heap }

// Library returns Options.Library.
func (vm *VM) Library() Library { return vm.options.Library }

// ClassSource returns Options.Classes.
func (vm *VM) ClassSource() classpath.Source { return vm.options.Classes }

// SystemProperties returns Options.SystemProperties.
func (vm *VM) SystemProperties() map[string]string { return vm.options.SystemProperties }

// MainThread returns the first concrete thread. It also executes RunInInitialState
// for instrumented threads.
func (vm *VM) MainThread() *Thread { return vm.mainThread }

// PinObject makes object a GC root for the lifetime of the VM.
func (vm *VM) PinObject(object heap.Ref) { vm.pinned = append(vm.pinned, object) }

// RecordAssumption records a restriction of the search that a test's verdict relies on.
// text is one sentence, which the test's result lists once.
func (vm *VM) RecordAssumption(text string) {
	if !slices.Contains(vm.assumptions, text) {
		vm.assumptions = append(vm.assumptions, text)
	}
}

// ListAssumptions returns the texts that RecordAssumption has received.
func (vm *VM) ListAssumptions() []string { return vm.assumptions }

// ReadInitialValue returns the value of cell when instrumented threads start.
func (vm *VM) ReadInitialValue(cell program.Cell) uint64 {
	if !vm.heap.Contains(uint64(cell.Addr), uint64(cell.Size)) {
		return 0 // metadata cells are initially zero
	}
	return vm.readMemory(uint64(cell.Addr), cell.Size)
}

// Epoch changes whenever the VM defines a class or extends initial memory. VMs that
// execute the same runs in the same order have identical state.
func (vm *VM) Epoch() uint64 {
	return vm.hoistCount + uint64(len(vm.classes)+len(vm.metadata.keys)) + vm.byteCells.ChangeCount()
}

// Counters has execution counts of the VM's mechanisms. The fast path does not update
// them, so for a concrete thread each is a lower bound.
type Counters struct {
	Allocations, Invocations, Resolutions, Rewrites, Compilations uint64
	// I2C and C2I count the calls that went through each adapter.
	I2C, C2I uint64
}

// Counters returns the sums over all threads that have not been closed.
func (vm *VM) Counters() Counters {
	var sum Counters
	for _, t := range vm.threads {
		sum.Allocations += t.counters.Allocations
		sum.Invocations += t.counters.Invocations
		sum.Resolutions += t.counters.Resolutions
		sum.Rewrites += t.counters.Rewrites
		sum.Compilations += t.counters.Compilations
		sum.I2C += t.counters.I2C
		sum.C2I += t.counters.C2I
	}
	return sum
}
