package warmup

import (
	"errors"

	"jmmcheck/harness/internal/interleaving"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const maxRestarts = 1000

// schedule determines a sample.
type schedule struct {
	interleaving.Schedule
	// readsStaleValues lets the test's own loads miss stores, to reach the code behind weak outcomes.
	readsStaleValues bool
}

// access is a load or a store by a fill site to a cell that existed before the sample.
type access struct {
	site     litmus.FillSite
	cell     program.Cell
	sourceID program.SourceID
	isStore  bool
	bits     uint64
}

type barrierLocation struct {
	site     litmus.FillSite
	sourceID program.SourceID
}

// sample is one interleaving of all threads. It writes the objects that
// it allocates directly to initial memory, where only committed stores make them reachable.
type sample struct {
	schedule
	instance litmus.WarmableInstance
	run      *interleaving.Run

	overlay     map[models.Addr]storedValue // of the cells that existed before the sample
	newGranules map[models.Addr]bool
	accesses    []access
	barriers    map[barrierLocation]bool
	// reachedSites omits a library call that has only loaded, since the search has seen it store.
	reachedSites map[litmus.FillSite]bool
	// unfinishedSites has the sites in which a thread was when the sample ended.
	unfinishedSites map[litmus.FillSite]bool
}

type storedValue struct {
	bits   uint64
	writer *thread
}

// runSample runs a sample that starts with stores applied to initial memory. An exception,
// a deadlock or an exceeded bound only ends it.
func runSample(instance litmus.WarmableInstance, schedule schedule, stores []access) (s *sample, err error) {
	for range maxRestarts {
		s = &sample{
			schedule: schedule, instance: instance,
			overlay: map[models.Addr]storedValue{}, newGranules: map[models.Addr]bool{}, barriers: map[barrierLocation]bool{},
			reachedSites: map[litmus.FillSite]bool{}, unfinishedSites: map[litmus.FillSite]bool{},
		}
		for _, store := range stores {
			s.overlay[store.cell.Addr] = storedValue{bits: store.bits}
		}
		s.run = interleaving.NewRun(instance, schedule.Schedule, func(id program.ThreadID) interleaving.Memory { return &thread{sample: s, id: id} })
		if err = s.run.RunThreads(); !errors.Is(err, program.ErrRestart) {
			break
		}
	}
	return s, err
}

func (s *sample) hasReached(site litmus.FillSite) bool { return s.reachedSites[site] }

// hasBarriersOf reports whether s has executed every barrier that site executed in other. A
// method also answers for the barriers of the library calls, since it may have made them.
func (s *sample) hasBarriersOf(other *sample, site litmus.FillSite) bool {
	for location := range other.barriers {
		if (location.site == site || location.site.IsLibraryCall && !site.IsLibraryCall) && !s.barriers[location] {
			return false
		}
	}
	return true
}
