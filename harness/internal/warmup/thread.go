package warmup

import (
	"jmmcheck/harness/internal/interleaving"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// granuleSize is the alignment of objects.
const granuleSize = 16

// thread is the interleaving.Memory of one thread of a sample.
type thread struct {
	sample *sample
	id     program.ThreadID
	site   litmus.FillSite // of the latest operation
}

func (t *thread) updateSite() {
	if site := t.sample.instance.FindRunningSite(t.id); site != t.site {
		t.site, t.sample.reachedSites[site] = site, t.sample.reachedSites[site] || !site.IsLibraryCall
	}
}

func (t *thread) BeginAccess(program.Access, interleaving.AccessKind) (mayPreempt bool) {
	t.updateSite()
	return true
}

func (t *thread) ReadCell(a program.Access, kind interleaving.AccessKind) uint64 {
	s := t.sample
	if kind >= interleaving.CompareAndSwap {
		s.reachedSites[t.site] = true
	}
	stored, isStored := s.overlay[a.Addr]
	mayBeStale := kind == interleaving.Load && s.readsStaleValues && !t.site.IsLibraryCall && !t.site.IsInitializer && stored.writer != nil && stored.writer != t
	if !isStored || mayBeStale && s.run.Random.IntN(2) == 0 {
		return s.instance.GetInitialValue(a.Cell)
	}
	t.logAccess(a, false, 0)
	return stored.bits
}

func (t *thread) WriteCell(a program.Access, bits uint64) (isChanged bool) {
	s, granule := t.sample, a.Addr/granuleSize
	isChanged = t.ReadCell(a, interleaving.Store) != bits
	if a.Mode == models.Init || s.newGranules[granule] {
		s.newGranules[granule] = true
		s.instance.SetInitialValue(a.Cell, bits)
		return isChanged
	}
	s.overlay[a.Addr] = storedValue{bits, t}
	s.reachedSites[t.site] = true
	t.logAccess(a, true, bits)
	return isChanged
}

func (t *thread) logAccess(a program.Access, isStore bool, bits uint64) {
	if t.site != (litmus.FillSite{}) {
		t.sample.accesses = append(t.sample.accesses, access{t.site, a.Cell, a.SourceID, isStore, bits})
	}
}

func (t *thread) RecordAllocation(addr models.Addr, size uint64) {
	for granule := addr / granuleSize; granule*granuleSize < addr+models.Addr(size); granule++ {
		t.sample.newGranules[granule] = true
	}
}

func (t *thread) RecordBarrier(sourceID program.SourceID) {
	t.updateSite()
	t.sample.barriers[barrierLocation{t.site, sourceID}] = true
}

// RecordSpawn leaves the running site unfinished, since a warm state has no thread.
func (t *thread) RecordSpawn() {
	t.sample.unfinishedSites[t.sample.instance.FindRunningSite(t.id)] = true
}

func (t *thread) MarkUnfinished() { t.sample.unfinishedSites[t.site] = true }
