package reports

import (
	"cmp"
	"maps"
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/sc"
)

// refEdge is an edge between two events of the execution. The load and the store
// of a read-modify-write (RMW) are separate events.
type refEdge struct {
	from, to models.Ref
	relation string
}

// findSCCycle returns a cycle that violates sequential consistency, or nothing if
// there is none. Consecutive edges within a thread are collapsed into one po edge.
// The cycle starts in the thread with the lowest index.
func (b *witnessViewBuilder) findSCCycle() []refEdge {
	var externalEdges []refEdge
	for _, modelEdge := range (sc.Model{}).Axioms().FindCycle(omitPrivateAccesses(b.execution)) {
		if modelEdge.From.Thread != modelEdge.To.Thread {
			edge := refEdge{modelEdge.From, modelEdge.To, modelEdge.Label}
			if edge.relation != "fr" {
				edge.from = b.getStoreRef(edge.from)
			}
			if edge.relation != "rf" {
				edge.to = b.getStoreRef(edge.to)
			}
			externalEdges = append(externalEdges, edge)
		}
	}
	var cycle []refEdge
	for i, externalEdge := range externalEdges {
		if entry := externalEdges[(i+len(externalEdges)-1)%len(externalEdges)].to; b.getRepresentative(entry) != b.getRepresentative(externalEdge.from) {
			cycle = append(cycle, refEdge{entry, externalEdge.from, "po"})
		}
		cycle = append(cycle, externalEdge)
	}
	startIndex := 0
	for i, edge := range cycle {
		if compareRefs(edge.from, cycle[startIndex].from) < 0 {
			startIndex = i
		}
	}
	return slices.Concat(cycle[startIndex:], cycle[:startIndex])
}

// omitPrivateAccesses returns x with an empty fence for each access to a location that one thread
// uses or none writes. No shortest cycle has such an access, and the search for one is quadratic.
func omitPrivateAccesses(x *models.Execution) *models.Execution {
	lastThread, isShared, isWritten := map[models.Addr]int{}, map[models.Addr]bool{}, map[models.Addr]bool{}
	for thread, events := range x.Threads {
		for i := range events {
			if event := &events[i]; event.Kind != models.Fence {
				if other, isUsed := lastThread[event.Loc]; isUsed && other != thread {
					isShared[event.Loc] = true
				}
				lastThread[event.Loc], isWritten[event.Loc] = thread, isWritten[event.Loc] || event.IsWrite()
			}
		}
	}
	reduced := &models.Execution{}
	for _, events := range x.Threads {
		events = slices.Clone(events)
		for i := range events {
			if event := &events[i]; isShared[event.Loc] && isWritten[event.Loc] {
				event.Addr, event.Data, event.Compare, event.Ctrl, event.Picks = nil, nil, nil, nil, nil
			} else {
				*event = models.Event{Kind: models.Fence}
			}
		}
		reduced.Threads = append(reduced.Threads, events)
	}
	return reduced
}

func compareRefs(a, b models.Ref) int {
	return cmp.Or(cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Index, b.Index))
}

// buildCommunicationEdges returns the rf edges between visible events, and the co
// and fr edges to the next visible store. The other edges follow by transitivity.
func (b *witnessViewBuilder) buildCommunicationEdges() []Edge {
	refs := slices.SortedFunc(maps.Keys(b.visibleEvents), compareRefs)
	writers := map[models.Addr][]models.Ref{}
	for _, ref := range refs {
		if loc := b.execution.GetEvent(ref).Loc; b.getCoIndex(ref) > 0 {
			writers[loc] = append(writers[loc], ref)
		}
	}
	var edges []Edge
	addEdgeToNextStore := func(ref models.Ref, coIndex int, relation string) {
		next := models.Initial
		for _, writer := range writers[b.execution.GetEvent(ref).Loc] {
			if b.getCoIndex(writer) > coIndex && (next == models.Initial || b.getCoIndex(writer) < b.getCoIndex(next)) {
				next = writer
			}
		}
		if next != models.Initial {
			edges = append(edges, Edge{From: b.visibleEvents[ref].ID, To: b.visibleEvents[next].ID, Relation: relation})
		}
	}
	for _, ref := range refs {
		e := b.execution.GetEvent(ref)
		if e.Kind == models.Load {
			if source := b.visibleEvents[b.getRepresentative(e.From)]; source != nil {
				edges = append(edges, Edge{From: source.ID, To: b.visibleEvents[ref].ID, Relation: "rf"})
			}
		}
		if coIndex := b.getCoIndex(ref); coIndex > 0 {
			addEdgeToNextStore(ref, coIndex, "co")
		} else {
			addEdgeToNextStore(ref, b.getCoIndex(e.From), "fr")
		}
	}
	return edges
}

// getCoIndex returns the index in coherence order of the store that ref performs,
// or 0 if ref does not write.
func (b *witnessViewBuilder) getCoIndex(ref models.Ref) int {
	if ref == models.Initial {
		return 0
	}
	if e := b.execution.GetEvent(b.getStoreRef(ref)); e.IsWrite() {
		return e.CoIndex
	}
	return 0
}
