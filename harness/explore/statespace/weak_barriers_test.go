package statespace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"

	"jmmcheck/harness/barriers"
	"jmmcheck/harness/internal/harnesstest"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
)

// generateEarlyLoadThreads returns message passing in which random accesses surround the reader's
// branch. The writer loads W only after the reader's last store, so no access conflicts with a store to it before.
func generateEarlyLoadThreads(seed uint64) [][]statement {
	const x, y, z, w = harnesstest.X, harnesstest.Y, harnesstest.Z, permitCell
	random := rand.New(rand.NewPCG(seed, 0))
	generateStatements := func(maxCount int, cells ...models.Addr) (statements []statement) {
		for range random.IntN(maxCount + 1) {
			s := statement{Cell: pickRandom(random, cells), Register: random.IntN(registerCount), Value: 1 + random.Uint64N(2)}
			switch random.IntN(5) {
			case 0, 1:
				s.Kind, s.Site = pickRandom(random, loadKinds), pickRandom(random, loadSites[2:])
			case 2, 3:
				s.Kind, s.Site = pickRandom(random, storeKinds), pickRandom(random, storeSites[2:])
			default:
				s.Kind, s.Site = pickRandom(random, []string{"exchange", "add", "cas", "cas register", "cas and branch", "skip next"}), pickRandom(random, atomicSites)
			}
			statements = append(statements, s)
		}
		return statements
	}
	fullFence := statement{Kind: "fence"}
	reader := slices.Concat(generateStatements(2, x, w, w, 0), []statement{{Kind: "spin", Cell: y}}, generateStatements(2, x, z, w, w, 0), []statement{
		{Kind: pickRandom(random, []string{"load", "dependent load"}), Cell: z, Site: pickRandom(random, []policy.Site{policy.NoSite, policy.VolatileGet})},
		fullFence, {Kind: "store", Cell: y},
	})
	writer := slices.Concat(generateStatements(2, x, z), []statement{
		{Kind: "store", Cell: z, Value: 1}, fullFence, {Kind: "store", Cell: y, Value: 1},
		{Kind: "load", Cell: y, Register: 1}, fullFence, {Kind: "skip next", Register: 1, Value: 1}, {Kind: "add", Cell: w, Register: 1},
	})
	return [][]statement{reader, writer}
}

// newWeakComparer returns a comparer for the models that reorder loads.
func newWeakComparer(t *testing.T) *comparer {
	t.Helper()
	c := newComparer(t, "testdata/access-forms.toml", "testdata/partial-barriers.toml")
	c.targets = slices.DeleteFunc(c.targets, func(target *barriers.Target) bool {
		return !slices.Contains([]string{"sparc-rmo", "arm64", "riscv64"}, target.Model.Name())
	})
	return c
}

func TestStateSearch_PreservesOutcomesUnderWeakBarriers(t *testing.T) {
	c := newWeakComparer(t)
	c.checkProperty(prop.ForAllNoShrink(func(seed uint64) string {
		threads := generateEarlyLoadThreads(seed)
		if difference := c.findDifference(buildTest(threads)); difference != "" {
			return fmt.Sprintf("%s for threads %+v", difference, threads)
		}
		return ""
	}, gen.UInt64()))
}

func TestStateSearch_MergingPreservesEarlyLoads(t *testing.T) {
	c := newWeakComparer(t)
	for name, seed := range map[string]uint64{
		"the replayed thread may block where its representative spins": 487076311090844021,
		"the same, and the history then decides a load's coherence":    2060639714568516057,
		"an early load follows its thread's store, which is performed": 14840683084715566505,
	} {
		assert.Empty(t, c.findDifference(buildTest(generateEarlyLoadThreads(seed))), name)
	}
	assert.Zero(t, c.inconclusiveCounts["the state search is inconclusive: an outcome has no confirmed execution"])
}
