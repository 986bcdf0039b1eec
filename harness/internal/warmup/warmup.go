// Package warmup brings an instance into a state that earlier samples can leave behind.
//
// A thread that is the first to use a cache or a class executes barriers that no later
// sample does, and they can hide outcomes. A warm-up runs samples on a private copy of
// memory, and copies the stores of selected fill sites to initial memory. All other cells
// keep their values, so the test's own stores to its static fields are undone.
package warmup

import (
	"slices"
	"strings"

	"jmmcheck/harness/internal/interleaving"
	"jmmcheck/litmus"
	"jmmcheck/models"
)

// A warm-up runs one sequential sample per thread, and then randomly scheduled ones.
const (
	minRandomSampleCount = 12
	maxSampleCount       = 256
)

// Cache is a set of sites that must be warm together, because they store to the same cells.
type Cache []litmus.FillSite

// Plan selects a warm state.
type Plan struct {
	Sites []litmus.FillSite
	// FirstThread runs first in the first sample.
	FirstThread int
}

// String describes the state that p leads to.
func (p Plan) String() string {
	names := make([]string, len(p.Sites))
	for i, site := range p.Sites {
		names[i] = site.Name
	}
	return "an earlier sample has run " + strings.Join(names, " and ")
}

// Survey describes the caches of a test.
type Survey struct {
	// Caches omits a call that executes the same barriers when it is repeated, such as one
	// that increments a counter.
	Caches []Cache
	// Unreached has the sites that no sample executed.
	Unreached []litmus.FillSite
	// DependsOnOrder is set if two class initialisers stored to one cell.
	DependsOnOrder bool

	fillers map[models.Addr]litmus.FillSite // a call that stores to each cell of a cache
}

// SurveyCaches finds the caches that sites fill. It leaves instance in an unspecified warm state.
func SurveyCaches(instance litmus.WarmableInstance, sites []litmus.FillSite) (Survey, error) {
	survey := Survey{Unreached: slices.Clone(sites), fillers: map[models.Addr]litmus.FillSite{}}
	// Some sites are reachable only while a cache is cold, and others only once it is warm.
	for _, commits := range []bool{false, true} {
		err := Plan{Sites: sites}.runSamples(instance, &survey.Unreached, func(log *fillLog, filled []litmus.FillSite) {
			for _, site := range filled {
				survey.recordFill(log, site)
			}
			if commits {
				log.commitStores(instance, filled)
			}
		})
		if err != nil {
			return survey, err
		}
	}
	return survey, nil
}

// WarmInstance executes p. Equal plans have equal effects on instances of one test.
func (p Plan) WarmInstance(instance litmus.WarmableInstance) error {
	unreached := slices.Clone(p.Sites)
	return p.runSamples(instance, &unreached, func(log *fillLog, filled []litmus.FillSite) { log.commitStores(instance, filled) })
}

// runSamples calls visit for each sample, with the sites of p that filled a cache in it. It
// removes the sites that it reaches from unreached, and runs more samples while any is left.
func (p Plan) runSamples(instance litmus.WarmableInstance, unreached *[]litmus.FillSite, visit func(log *fillLog, filled []litmus.FillSite)) error {
	minSampleCount := instance.ThreadCount() + minRandomSampleCount
	for index := 0; index < minSampleCount || index < maxSampleCount && len(*unreached) > 0; index++ {
		cold, err := runSample(instance, schedule{
			Schedule:         interleaving.Schedule{FirstThread: p.FirstThread + index, Seed: uint64(index), IsRandom: index >= instance.ThreadCount()},
			readsStaleValues: index >= minSampleCount,
		}, nil)
		if err != nil {
			return err
		}
		*unreached = slices.DeleteFunc(*unreached, cold.hasReached)
		log := newFillLog(cold, instance.NewPersistenceTest())
		filled, err := p.listFilledSites(instance, cold, log)
		if err != nil {
			return err
		}
		visit(log, filled)
	}
	return nil
}

// listFilledSites returns the sites of p that filled a cache in the sample cold, without
// an initialiser that p leaves cold.
func (p Plan) listFilledSites(instance litmus.WarmableInstance, cold *sample, log *fillLog) ([]litmus.FillSite, error) {
	isExcluded := func(site litmus.FillSite) bool {
		return cold.unfinishedSites[site] || site.IsInitializer && !slices.Contains(p.Sites, site)
	}
	candidates := slices.DeleteFunc(slices.Clone(p.Sites), func(site litmus.FillSite) bool {
		return !log.hasStored(site) || slices.ContainsFunc(log.listRequiredSites(site), isExcluded)
	})
	if len(candidates) == 0 {
		return nil, nil
	}
	warm, err := runSample(instance, cold.schedule, log.listStores(candidates))
	return slices.DeleteFunc(candidates, func(site litmus.FillSite) bool { return !site.IsInitializer && warm.hasBarriersOf(cold, site) }), err
}

// recordFill adds the cache that site has filled. Calls that fill one cell share a cache.
func (s *Survey) recordFill(log *fillLog, site litmus.FillSite) {
	s.DependsOnOrder = s.DependsOnOrder || log.overwritingInitializers[site]
	cache := slices.DeleteFunc(log.listRequiredSites(site), func(other litmus.FillSite) bool { return other.IsInitializer && other != site })
	for _, store := range log.stores {
		if store.site != site || site.IsInitializer {
			continue
		}
		if other, isFilled := s.fillers[store.cell.Addr]; isFilled && !slices.Contains(cache, other) {
			cache = append(cache, other)
		}
		s.fillers[store.cell.Addr] = site
	}
	s.addCache(cache)
}

// addCache adds cache, and merges it with the caches that have one of its sites.
func (s *Survey) addCache(cache Cache) {
	for index, other := range slices.Backward(s.Caches) {
		if slices.ContainsFunc(other, func(site litmus.FillSite) bool { return slices.Contains(cache, site) }) {
			cache = slices.Concat(other, slices.DeleteFunc(cache, func(site litmus.FillSite) bool { return slices.Contains(other, site) }))
			s.Caches = slices.Delete(s.Caches, index, index+1)
		}
	}
	s.Caches = append(s.Caches, cache)
}

// MaxCaches is the number of caches up to which ListPlans covers every subset.
const MaxCaches = 6

// ListPlans returns a plan for each non-empty subset of s.Caches, starting with the whole
// set. If there are more than MaxCaches, the subsets lack at most one cache.
func (s *Survey) ListPlans(threadCount int) []Plan {
	var subsets [][]Cache
	if len(s.Caches) > MaxCaches {
		subsets = append(subsets, s.Caches)
		for index := range s.Caches {
			subsets = append(subsets, slices.Delete(slices.Clone(s.Caches), index, index+1))
		}
	} else {
		for mask := 1<<len(s.Caches) - 1; mask > 0; mask-- {
			var subset []Cache
			for index, cache := range s.Caches {
				if mask>>index&1 != 0 {
					subset = append(subset, cache)
				}
			}
			subsets = append(subsets, subset)
		}
	}
	var plans []Plan
	for _, subset := range subsets {
		for first := 0; first == 0 || first < threadCount && s.DependsOnOrder && len(subset) > 1; first++ {
			plans = append(plans, Plan{Sites: slices.Concat(subset...), FirstThread: first})
		}
	}
	return plans
}
