package clock

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A stored time is a constant to the search. Its loads are tainted with the site of the store,
// which shows whether that time can decide an outcome.

// Field identifies a field, or the elements of the arrays of one type.
type Field uint64

// Variable is a field of one object, or an element.
type Variable struct {
	Field Field
	Addr  models.Addr
}

// siteSet has a bit for each index in storedTimes.storeSites. The last bit stands for all higher indexes too.
type siteSet uint64

// storedTimes is the part of a Clock that tracks times in memory.
type storedTimes struct {
	// storeSites has the index of each site that has stored a time.
	storeSites map[Site]int
	// decidingSites has those of them whose times have reached a branch.
	decidingSites siteSet
	// fields has an entry for each field to which a time was stored, with the deciding sites that store to it.
	fields map[Field]siteSet
	// accesses has the accesses to the variables of those fields.
	accesses map[Variable][]threadAccesses
}

// threadAccesses describes the accesses to one variable by one thread, in all of its runs.
type threadAccesses struct {
	thread    program.ThreadID
	hasLoaded bool
	stores    siteSet
}

// recordAccess adds an access, and returns the union of the other threads' accesses to variable.
// isNew is set if the access is of a new kind.
func (s *storedTimes) recordAccess(variable Variable, access threadAccesses) (others threadAccesses, isNew bool) {
	var own *threadAccesses
	for i, known := range s.accesses[variable] {
		if known.thread == access.thread {
			own = &s.accesses[variable][i]
		} else {
			others.hasLoaded, others.stores = others.hasLoaded || known.hasLoaded, others.stores|known.stores
		}
	}
	if own == nil {
		s.accesses[variable] = append(s.accesses[variable], access)
		return others, true
	}
	old := *own
	own.hasLoaded, own.stores = own.hasLoaded || access.hasLoaded, own.stores|access.stores
	return others, *own != old
}

// TrackLoad returns loaded, which the thread has loaded from variable, as a clock symbol if it may be a time.
func (t *Thread) TrackLoad(variable Variable, loaded program.Value) program.Value {
	sources, isTracked := t.clock.fields[variable.Field]
	if !isTracked {
		return loaded
	}
	others, _ := t.clock.recordAccess(variable, threadAccesses{thread: t.id, hasLoaded: true})
	if sources |= others.stores | t.ownStores[variable]; sources == 0 {
		return loaded
	}
	return t.newSymbol(&expression{value: loaded, sources: sources})
}

// PrepareStore must precede a store of v to variable, and its barriers. It returns the value
// of the Runtime to store. mayRelease is set unless the store is plain.
//
// A stored reading cannot stay undecided. If it can decide an outcome, the thread chooses
// between its current stall and the longest one.
func (t *Thread) PrepareStore(variable Variable, v program.Value, mayRelease bool) program.Value {
	t.hasStored = true
	switch {
	case !IsSymbol(v.SymbolID):
	case t.isFormatting(t.runtime.GetCodeKind(), t.getExpression(v)):
		t.runtime.RecordAssumption(formattingAssumption)
	case t.recordStoredTime(variable):
		e := t.getExpression(v)
		t.recordUse(e, true)
		t.decideStoredReadings(e)
		mayRelease = true
	}
	if mayRelease {
		t.PublishTime()
	}
	return t.LowerValue(v)
}

// recordStoredTime reports whether the time that the thread stores to variable can decide an
// outcome. It restarts the search if an earlier run may have loaded that time without a taint.
func (t *Thread) recordStoredTime(variable Variable) (isDeciding bool) {
	c, site := t.clock, t.runtime.GetSite()
	index, isKnown := c.storeSites[site]
	if !isKnown {
		index = len(c.storeSites)
		c.storeSites[site] = index
	}
	source := siteSet(1) << min(index, 63)
	fieldSources, isTracked := c.fields[variable.Field]
	// A deciding site taints the whole field, since its objects may have another address on each path.
	c.fields[variable.Field] |= source & c.decidingSites
	others, isNew := c.recordAccess(variable, threadAccesses{thread: t.id, stores: source})
	if !isTracked || c.fields[variable.Field] != fieldSources || isNew && others.hasLoaded && fieldSources&source == 0 {
		t.runtime.AbortRun(program.ErrRestart)
	}
	if t.ownStores == nil {
		t.ownStores = map[Variable]siteSet{}
	}
	t.ownStores[variable] |= source
	return c.decidingSites&source != 0
}

func (t *Thread) decideStoredReadings(e *expression) {
	if e.readingCount == 0 {
		return
	}
	t.runtime.RecordAssumption(sampleAssumption)
	index := e.readingCount - 1
	if delay := t.getMaxDelay(index); delay > 0 {
		if times := t.delayReading(nil, index, delay, false); t.satisfiesConstraints(times, index) {
			t.chooseTimes([]alternative{{times: times}})
		}
	}
	t.fixReadings(e)
}
