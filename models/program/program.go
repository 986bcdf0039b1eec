// Package program defines the contract between a concurrent program and its
// runtime. The program performs every memory access through a [MemoryInterface]
// and is independent of the model and the explorer that implement it.
//
// A thread is a deterministic function of the results of its memory interface.
// Loads return symbolic values: [MemoryInterface.Compute] records their data flow,
// and only [MemoryInterface.Branch] concretizes them. One run of a thread therefore
// covers every execution that has the same branch results.
package program

import (
	"errors"

	"jmmcheck/models"
)

// Program is a set of threads and their initial memory. Its methods are not
// called concurrently.
type Program interface {
	// ThreadCount returns the number of initial threads.
	ThreadCount() int
	// Run executes thread from its entry point. It returns nil, a *FaultError, an
	// *UnsupportedError, a *BoundExceededError, ErrExit or ErrRestart. Any call to memory may
	// panic to abort the run; the program must propagate the panic and stay usable.
	Run(thread Thread, memory MemoryInterface) error
	// GetInitialValue returns the zero-extended value of cell when the threads start.
	// It is never called for a cell in a thread's arena.
	GetInitialValue(cell Cell) uint64
	// ListSharedCells returns the cells that are expected to be shared. It is a hint
	// that saves the explorer from discovering them.
	ListSharedCells() []Cell
}

// Cell is a location of 1, 2, 4 or 8 bytes. Within one execution, two cells are
// either identical or disjoint.
type Cell struct {
	Addr models.Addr
	Size uint8
}

// GetMask returns the bits that the cell can hold.
func (c Cell) GetMask() uint64 { return ^uint64(0) >> (64 - 8*c.Size) }

// Thread holds a thread's ID and start argument.
type Thread struct {
	// ID is 0, 1, ... for the initial threads. A spawned thread's ID is determined by
	// its parent and its index among the parent's children: see GetChildID.
	ID ThreadID
	// Arg is the argument of MemoryInterface.Spawn.
	Arg uint64
}

// Daemon is a flag in Thread.Arg. A daemon thread that blocks forever is not a deadlock.
const Daemon uint64 = 1 << 63

// Joined is a flag in Thread.Arg. The end of such a thread happens before the observer, as that of an initial thread does.
const Joined uint64 = 1 << 62

// ArgFlagMask has the bits of Thread.Arg that no address uses: Daemon, Joined and one for the program.
const ArgFlagMask uint64 = 7 << 61

// IsJoined reports whether t is an initial thread, or was spawned with the Joined bit.
func (t Thread) IsJoined() bool { return !t.ID.IsSpawned() || t.Arg&Joined != 0 }

// IsDaemon reports whether t was spawned with the Daemon bit.
func (t Thread) IsDaemon() bool { return t.Arg&Daemon != 0 }

// ThreadID identifies a thread, and is stable across executions.
type ThreadID uint32

// Bounds on the threads of a program.
const (
	MaxThreads  = 64 // bounds the initial threads, and the children of each thread
	maxThreadID = 1<<24 - 1
)

// GetChildID returns the ID of the thread that id spawns at the 0-based childIndex.
// It returns false if childIndex or the ID exceeds its bound.
func (id ThreadID) GetChildID(childIndex int) (ThreadID, bool) {
	child := (uint64(id)+1)*MaxThreads + uint64(childIndex)
	return ThreadID(child), childIndex < MaxThreads && child <= maxThreadID
}

// IsSpawned reports whether id identifies a thread that another thread started.
func (id ThreadID) IsSpawned() bool { return id >= MaxThreads }

// ArenaSize is the size of each thread's allocation arena. Initial memory is below the first arena.
const ArenaSize models.Addr = 1 << 36

// ArenaBase returns the start address of the thread's allocation arena. An arena cell is
// uninitialised until the thread stores to it; reading it before that is a violation.
func (id ThreadID) ArenaBase() models.Addr { return models.Addr(id+1) * ArenaSize }

// FindArenaOwner returns the thread whose arena contains addr, or false for initial memory.
func FindArenaOwner(addr models.Addr) (ThreadID, bool) {
	return ThreadID(addr/ArenaSize - 1), addr >= ArenaSize
}

// FaultError is a violation that terminates a thread, such as an uncaught exception.
type FaultError struct {
	// Outcome is a short description, used as the execution's outcome.
	Outcome string
	// Detail is additional information, such as a stack trace.
	Detail string
}

func (f *FaultError) Error() string { return f.Outcome }

// UnsupportedError terminates a thread that uses an unsupported feature.
type UnsupportedError struct{ Reason string }

func (u *UnsupportedError) Error() string { return u.Reason }

// BoundExceededError terminates a thread that exceeded a bound. The search is then incomplete.
type BoundExceededError struct{ Reason string }

func (l *BoundExceededError) Error() string { return l.Reason }

// ErrExit terminates a thread that ends the whole program successfully. The other threads may
// still run, but a blocked one is not deadlocked. The error's text is the execution's outcome.
var ErrExit = errors.New("exit status 0")

// ErrRestart reports that the program modified initial memory that threads may
// already have read, so all cached results for it are invalid. Extending initial
// memory does not require a restart.
var ErrRestart = errors.New("the program's initial memory changed")
