package environment

import (
	"cmp"
	"maps"
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A collection can run at any time, but a VM runs one only after set-up, and only under some
// assignments. So a search is complete only if every object whose collection a thread could
// notice stays strongly reachable, through cells that no thread overwrites.

// CollectionMode says what a VM collects after set-up.
type CollectionMode uint64

// The modes.
const (
	NoCollection CollectionMode = iota
	ClearWeakReferences
	ClearSoftReferences // and weak ones
)

var collectionVariable = Variable{Kind: Collection, Max: uint64(ClearSoftReferences)}

// GetCollectionMode returns the mode that a selects.
func (a Assignment) GetCollectionMode() CollectionMode {
	return CollectionMode(a.GetValue(collectionVariable))
}

// MarkFunc returns a predicate for the objects of initial memory that are strongly reachable
// from the VM's roots, without loading a cell whose address isExcluded accepts.
type MarkFunc func(isExcluded func(addr uint64) bool) (isReachable func(object uint64) bool)

// queueReason is the reason for requiring the referent of a reference in a polled queue.
const queueReason = "a garbage collection could enqueue a reference while the threads run"

// referenceEdge is a cell of holder to which a thread stored a reference.
type referenceEdge struct {
	holder uint64
	cell   models.Addr
}

// queueUse is a poll of queue, or the registration of referent with it.
type queueUse struct{ owner, queue, referent uint64 }

// reachability is the part of a Tracker that decides which objects stay strongly reachable.
type reachability struct {
	markReachable MarkFunc
	// requirements maps each object whose collection could be noticed to the way of noticing it.
	requirements            map[uint64]string
	registrations, polls    map[queueUse]bool
	observesSetUpCollection bool
	// watchesAllocatedObjects is set once a run has watched an object that it allocated.
	watchesAllocatedObjects bool
	// storedValues has each cell that a thread stores to. Its value is the constant that all
	// those stores write, or 0 if they differ.
	storedValues map[models.Addr]uint64
	// paths has the edges that lead from initial memory to an object that a thread allocated, in
	// any completed run. An empty list means that some run left no such path.
	paths map[uint64][]referenceEdge
}

func (r *reachability) initializeMaps() {
	r.requirements, r.registrations, r.polls = map[uint64]string{}, map[queueUse]bool{}, map[queueUse]bool{}
	r.storedValues, r.paths = map[models.Addr]uint64{}, map[uint64][]referenceEdge{}
}

func (r *reachability) recordStore(addr models.Addr, v program.Value) {
	if old, exists := r.storedValues[addr]; v.SymbolID != 0 || exists && old != v.Bits {
		v.Bits = 0
	}
	r.storedValues[addr] = v.Bits
}

// threadReferences is the part of a Thread that follows the references to its own objects.
type threadReferences struct {
	incomingEdges map[uint64][]referenceEdge
	// edges has the same edges as a set, and edgeDigest describes that.
	edges      map[storedReference]bool
	edgeDigest program.Digest
	// watchedObjects has the objects whose collection the run has made noticeable.
	watchedObjects []uint64
	registrations  []queueUse
}

// RecordStrongReference records that the thread stores object to cell, a field or element of holder.
func (t *Thread) RecordStrongReference(holder uint64, cell models.Addr, object uint64) {
	if reference := (storedReference{object, cell}); t.tracker.watchesAllocatedObjects && t.isOwnObject(object) && !t.edges[reference] {
		if t.incomingEdges == nil {
			t.incomingEdges, t.edges = map[uint64][]referenceEdge{}, map[storedReference]bool{}
		}
		t.incomingEdges[object], t.edges[reference] = append(t.incomingEdges[object], referenceEdge{holder, cell}), true
		t.edgeDigest.AddMultiset(reference.computeDigest())
	}
}

// storedReference is a cell to which a thread has stored object.
type storedReference struct {
	object uint64
	cell   models.Addr
}

func (r storedReference) computeDigest() program.Digest {
	return program.HashWords([4]uint64{uint64(program.ReferenceElement), r.object, uint64(r.cell)})
}

func (t *Thread) isOwnObject(object uint64) bool {
	owner, isAllocated := program.FindArenaOwner(models.Addr(object))
	return isAllocated && uint64(owner)+1 == t.owner
}

// RecordWeakReference records a new reference object, which stored referent to cell. queue is 0 if it has none.
func (t *Thread) RecordWeakReference(referent uint64, cell models.Addr, queue uint64) {
	t.watchedObjects = append(t.watchedObjects, referent)
	if reference := (storedReference{referent, cell}); t.edges[reference] {
		t.incomingEdges[referent] = slices.DeleteFunc(t.incomingEdges[referent], func(edge referenceEdge) bool { return edge.cell == cell })
		t.edgeDigest.RemoveMultiset(reference.computeDigest())
		delete(t.edges, reference)
	}
	if registration := (queueUse{t.owner, queue, referent}); queue != 0 {
		t.registrations, t.tracker.registrations[registration] = append(t.registrations, registration), true
	}
}

// RequireReachable makes the search incomplete for reason, unless object stays strongly reachable.
func (t *Thread) RequireReachable(object uint64, reason string) {
	t.watchedObjects, t.tracker.requirements[object] = append(t.watchedObjects, object), reason
}

// RecordPoll requires the referents registered with queue. isLive reports whether the
// thread's stack keeps an object reachable.
func (t *Thread) RecordPoll(queue uint64, isLive func(object uint64) bool) {
	t.tracker.polls[queueUse{owner: t.owner, queue: queue}] = true
	for _, referent := range t.ListRegisteredReferents(queue) {
		if !t.isSetUp() && !isLive(referent) {
			t.RequireReachable(referent, queueReason)
		}
	}
}

// ListRegisteredReferents returns the referents that the thread has registered with queue.
func (t *Thread) ListRegisteredReferents(queue uint64) (referents []uint64) {
	for _, registration := range t.registrations {
		if registration.queue == queue {
			referents = append(referents, registration.referent)
		}
	}
	return referents
}

// RecordSetUpCollection makes the search incomplete, because a collection during set-up is observable.
func (t *Thread) RecordSetUpCollection() { t.tracker.observesSetUpCollection = true }

// FinishRun records a path to each watched object that the thread has allocated. Until the
// thread stored the last edge of that path, it had the object, or a holder, on its stack.
// The first such object returns program.ErrRestart, since the runs have recorded no edges until then.
func (t *Thread) FinishRun() error {
	if !t.tracker.watchesAllocatedObjects && slices.ContainsFunc(t.watchedObjects, t.isOwnObject) {
		t.tracker.watchesAllocatedObjects = true
		return program.ErrRestart
	}
	for _, object := range t.watchedObjects {
		if !t.isOwnObject(object) {
			continue
		}
		edges, isRecorded := t.tracker.paths[object]
		path := t.findPath(object, map[uint64]bool{})
		if path == nil || isRecorded && edges == nil {
			t.tracker.paths[object] = nil
			continue
		}
		for _, edge := range path {
			if !slices.Contains(edges, edge) {
				edges = append(edges, edge)
			}
		}
		t.tracker.paths[object] = edges
	}
	return nil
}

func isInitialObject(object uint64) bool { return models.Addr(object) < program.ArenaSize }

// findPath returns edges that lead from initial memory to object, or nil.
func (t *Thread) findPath(object uint64, visited map[uint64]bool) []referenceEdge {
	if visited[object] {
		return nil
	}
	visited[object] = true
	for _, edge := range t.incomingEdges[object] {
		if isInitialObject(edge.holder) {
			return []referenceEdge{edge}
		}
		if path := t.findPath(edge.holder, visited); path != nil {
			return append(path, edge)
		}
	}
	return nil
}

// findUnmetRequirement returns the reason of a required object that may become unreachable, or "".
func (r *reachability) findUnmetRequirement() (reason string) {
	if r.observesSetUpCollection {
		return "a garbage collection could clear a reference during set-up"
	}
	requirements := maps.Clone(r.requirements)
	for poll := range r.polls {
		for registration := range r.registrations {
			if poll.owner != 0 && registration.queue == poll.queue && registration.owner != poll.owner {
				requirements[registration.referent] = cmp.Or(requirements[registration.referent], queueReason)
			}
		}
	}
	if len(requirements) == 0 {
		return ""
	}
	isReachable := r.markReachable(func(addr uint64) bool {
		_, isStored := r.storedValues[models.Addr(addr)]
		return isStored
	})
	isUnstable := func(edge referenceEdge) bool {
		return r.storedValues[edge.cell] == 0 || isInitialObject(edge.holder) && !isReachable(edge.holder)
	}
	for object, objectReason := range requirements {
		path := r.paths[object]
		if isInitialObject(object) && !isReachable(object) || !isInitialObject(object) && (path == nil || slices.ContainsFunc(path, isUnstable)) {
			reason = max(reason, objectReason) // independent of the map's order
		}
	}
	return reason
}
