package program

// StateTracker is an optional extension of a MemoryInterface, which merges the runs of a thread
// that reach the same state. A program that ignores it is searched without such merging.
type StateTracker interface {
	// TrackState registers describe for the current run, and reports whether it may be called.
	// describe is called inside Branch. It writes all state, other than memory, on which the rest
	// of the run depends, or returns false if it cannot.
	TrackState(describe func(StateWriter) bool) bool
	// GetPosition returns the current position of the run.
	GetPosition() Position
}

// SiteAddressMemory is a MemoryInterface that compares the runs of a thread. A program may then derive an
// object's address from the site that allocates it, so that other allocations on a path do not move it.
type SiteAddressMemory interface{ RequestSiteAddresses() }

// Position identifies a prefix of one run of a thread.
type Position struct {
	// EffectCount changes with each call to the memory interface other than Compute and Branch.
	EffectCount int32
	// BranchCount and NodeCount are meaningful only to the StateTracker.
	BranchCount, NodeCount int32
}

// StateWriter receives the description of a thread's state. Two runs of a thread whose
// descriptions are equal must make the same calls from there on, given the same results.
type StateWriter interface {
	WriteWord(word uint64)
	WriteValue(v Value)
	// WriteElement adds a triple to a multiset, so the order of these calls is irrelevant.
	WriteElement(tag ElementTag, key, value uint64)
	// WriteMultiset adds the elements that were added to a digest, as WriteElement does.
	WriteMultiset(elements Digest)
	// WritePrefix describes state that is a function of the run up to p, such as the local
	// variables of a Go function. It may be called once.
	WritePrefix(p Position)
}

// ElementTag separates the multisets of a description.
type ElementTag uint64

// The tags.
const (
	MetadataElement ElementTag = iota
	ReferenceElement
	LoopElement
	StoredTimeElement
)
