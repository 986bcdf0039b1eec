package statespace_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"jmmcheck/interp/policy"
	"jmmcheck/models"
)

// Each program loses an outcome if the search misses one race, or one store that an early load can precede.
func TestStateSearch_FindsEachRaceAndEarlyLoad(t *testing.T) {
	const a, b, c, d = firstData, firstData + 8, firstData + 16, firstData + 24
	newStatement := func(kind string, cell models.Addr, register int, site policy.Site) statement {
		return statement{Kind: kind, Cell: cell, Register: register, Value: 1, Site: site}
	}
	const plain, acquire = policy.NoSite, policy.AcquireGet
	for name, threads := range map[string][][]statement{
		"a fused load of uninitialised memory": {
			{{Kind: "share object", Value: 2}},
			{newStatement("share object", 0, 1, plain), newStatement("skip next", 0, 1, plain)},
		},
		"a fused access before a store that is not yet performed": {
			{newStatement("load", a, 1, plain), newStatement("spin", b, 0, acquire), newStatement("store", c, 0, plain)},
			{
				newStatement("store", b, 0, policy.VolatilePut), newStatement("load and branch", c, 0, acquire), {Kind: "store", Cell: d, Value: 2},
				newStatement("cas and branch", a, 1, plain), newStatement("load", d, 1, plain),
			},
		},
		"a fused access between two pending stores": {
			{newStatement("store", a, 0, policy.VolatilePut), newStatement("record", b, 0, acquire), newStatement("store", c, 0, policy.VolatilePut)},
			{newStatement("spin", a, 0, acquire), newStatement("store", b, 0, plain), newStatement("spin", c, 0, plain)},
		},
		"a fused access before a forced step": {
			{newStatement("record", a, 0, plain), newStatement("store", b, 0, policy.ReleasePut), newStatement("spin", b, 0, plain)},
			{newStatement("load and branch", b, 1, plain), {Kind: "fence", Value: 2}, newStatement("store", a, 0, plain)},
		},
		"a load that may be early, and a store beyond the window": {
			{newStatement("record", a, 0, plain), newStatement("load", a, 1, plain), newStatement("record", d, 0, plain)},
			{
				newStatement("cas and branch", a, 0, plain), newStatement("load and branch", b, 0, plain), newStatement("load and branch", c, 0, plain),
				newStatement("dependent record", a, 0, plain), newStatement("store", d, 0, plain),
			},
		},
	} {
		assert.Empty(t, newWeakComparer(t).findDifference(buildTest(threads)), name)
	}
}

// The store to x is fused, and the other thread loads x only after it has seen y. So only an early load races with it.
func TestStateSearch_FindsFusedStoreThatEarlyLoadMisses(t *testing.T) {
	const x, y, z = firstData, firstData + 8, firstData + 16
	branchOnZ := []statement{{Kind: "load and branch", Cell: z}, {Kind: "clear", Register: 1}}
	writer := slices.Concat(branchOnZ, []statement{{Kind: "store", Cell: x, Value: 1}, {Kind: "fence"}}, branchOnZ, []statement{{Kind: "store", Cell: y, Value: 1, Site: policy.ReleasePut}})
	// The additions make the result 1 if the load of x is skipped.
	reader := []statement{{Kind: "add"}, {Kind: "add"}, {Kind: "load and branch", Cell: y}, {Kind: "load", Cell: x}}
	// This thread makes z a location, without a race.
	laterWriter := []statement{{Kind: "spin", Cell: y, Site: policy.VolatileGet}, {Kind: "store", Cell: z, Value: 1}}
	c := newComparer(t, "hotspot")
	for _, threads := range [][][]statement{{writer, reader, laterWriter}, {reader, writer, laterWriter}} {
		assert.Empty(t, c.findDifference(buildTest(threads)))
	}
	assert.Empty(t, c.inconclusiveCounts)
}
