package litmus_test

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"

	"jmmcheck/harness"
	"jmmcheck/harness/explore"
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/interp/policy"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/jmm"
	"jmmcheck/models/program"
	"jmmcheck/models/registry"
)

var allModes = []models.Mode{models.Plain, models.Plain, models.Plain, models.Opaque, models.Acquire, models.Release, models.Volatile}

// printablePolicy formats a policy as TOML in the report of a failed property.
type printablePolicy struct{ *policy.Policy }

func (p printablePolicy) String() string { return "\n" + p.FormatTOML(nil, registry.ListModelNames()) }

// generatePolicy generates a policy with sparse placements that differ between tiers.
func generatePolicy(parameters *gopter.GenParameters) *gopter.GenResult {
	random := parameters.Rng
	p, err := policy.Load("none")
	if err != nil {
		panic(err)
	}
	for _, site := range policy.ListNamedSites() {
		if site != site.GetWideSite() {
			continue
		}
		for _, group := range []string{"interpreter", "compiled"} {
			placement := generatePlacement(random, site.Operation())
			p = p.WithEditedSite(policy.Scope{Tier: group}, site, func(models.Placement) models.Placement { return placement })
		}
	}
	return gopter.NewGenResult(printablePolicy{p}, gopter.NoShrinker)
}

// generateShuffledPolicy deals the two placements of each site of generatePolicy to its kinds and tiers.
func generateShuffledPolicy(parameters *gopter.GenParameters) *gopter.GenResult {
	source := generatePolicy(parameters).Result.(printablePolicy).Policy
	p := source
	for _, site := range policy.ListSites() {
		for _, tier := range policy.ListTiers() {
			code := source.GetCode("", policy.TieredSite{Site: site, Tier: policy.Compiled * policy.Tier(parameters.Rng.Intn(2))})
			p = p.WithEditedCode(policy.Scope{Tier: tier.String()}, site, func(policy.Code) policy.Code { return code })
		}
	}
	return gopter.NewGenResult(printablePolicy{p}, gopter.NoShrinker)
}

func generatePlacement(random *rand.Rand, operation policy.Operation) models.Placement {
	generateMask := func() models.Barrier { return models.Barrier(random.Intn(16) & random.Intn(16) & -random.Intn(2)) }
	return models.Placement{
		Before: generateMask(), After: generateMask(),
		Acquire: operation&policy.Loads != 0 && random.Intn(3) == 0, Release: operation&policy.Stores != 0 && random.Intn(3) == 0,
	}
}

type visitorFunc func(x *explore.Execution) bool

func (f visitorFunc) Visit(x *explore.Execution) bool { return f(x) }

// checkShortcuts compares the incremental predicates of x with checks of its whole graph.
func checkShortcuts(t *testing.T, x *explore.Execution) {
	t.Helper()
	g := x.Graph()
	hasFailedStore := slices.ContainsFunc(g.Nodes, func(n models.Node) bool { return n.Kind == models.Store && n.CoIndex == 0 })
	if actual, expected := x.IsSequentiallyConsistent(), new(models.SCChecker).IsConsistent(g); actual != expected && (actual || !hasFailedStore && !x.HasWriteBack()) {
		t.Errorf("IsSequentiallyConsistent is %t for %+v", actual, g)
	}
	if x.IsKnownToBeJavaConsistent() && !new(jmm.Checker).IsConsistent(g) {
		t.Errorf("IsKnownToBeJavaConsistent is true for %+v, which Java forbids", g)
	}
}

// exploreSignatures returns the signature of each execution that the last pass visits.
func exploreSignatures(t *testing.T, treeCache *symexec.TreeCache, axioms *models.Axioms, barriers ppo.Barriers) []string {
	t.Helper()
	var signatures []string
	visit := func(x *explore.Execution) bool {
		g, threads := x.Graph(), make([]string, x.ThreadCount())
		checkShortcuts(t, x)
		for _, n := range g.Nodes {
			if n.From >= 0 {
				n.CoIndex = g.Nodes[n.From].CoIndex
			}
			if n.Kind != models.Fence {
				threads[n.Thread] += fmt.Sprintf("%c%d:%d ", "RW"[n.Kind], n.Addr, n.CoIndex)
			}
		}
		signatures = append(signatures, strings.Join(threads, "| ")+"| ")
		return true
	}
	search := explore.Search{
		Trees: treeCache, Axioms: axioms, Barriers: barriers,
		OnPassStart: func() { signatures = nil }, GetVisitor: func(int) explore.Visitor { return visitorFunc(visit) },
	}
	if err := search.Run(t.Context()); err != nil {
		t.Error(err)
	}
	return signatures
}

func newMembarLowering(model models.Model) func(models.Barrier) models.Barrier {
	return func(generateMask models.Barrier) models.Barrier { return models.LowerBarrier(model, generateMask) }
}

func countOccurrences(list []string, value string) (count int) {
	for _, s := range list {
		if s == value {
			count++
		}
	}
	return count
}

func describeDifference(name string, actual, expected []string) string {
	slices.Sort(actual)
	slices.Sort(expected)
	if slices.Equal(actual, expected) {
		return ""
	}
	subtract := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
	}
	return fmt.Sprintf("%s: actual %d, expected %d; missing %q, extra %q", name, len(actual), len(expected), subtract(expected, actual), subtract(actual, expected))
}

func TestExplorer_VisitsEachBruteForceExecutionOnce(t *testing.T) {
	t.Parallel()
	type modelCase struct {
		name      string
		axioms    *models.Axioms
		barriers  ppo.Barriers
		treeCache *symexec.TreeCache
		actual    []string
		expected  []string
		// optional lists executions that the axioms allow but no processor produces; see docs/design.md.
		optional []string
	}
	checkProperty(t, 400, func(p *rawProgram, barriers printablePolicy) string {
		cases := []*modelCase{{name: "jmm", axioms: jmm.Axioms(), barriers: ppo.Barriers{
			GetPlacements: func(program.Site) []models.Placement { return []models.Placement{{}} }, LowerMembar: func(models.Barrier) models.Barrier { return 0 },
		}}}
		for _, model := range registry.ListModels() {
			table := barriers.BuildLoweredTable(model)
			cases = append(cases, &modelCase{name: model.Name(), axioms: model.Axioms(), barriers: ppo.Barriers{
				GetPlacements: func(site program.Site) []models.Placement { return table[site : site+1] }, LowerMembar: newMembarLowering(model),
			}})
		}
		for _, s := range cases {
			s.treeCache = symexec.New(p)
			s.actual = exploreSignatures(t, s.treeCache, s.axioms, s.barriers)
		}
		enumerateCandidates(p, func(c *candidateExecution) {
			for _, s := range cases {
				c.applyPlacements(func(_ int, site program.Site) models.Placement { return s.barriers.GetPlacements(site)[0] }, s.barriers.LowerMembar)
				if !c.isConsistent(s.axioms) {
					continue
				}
				signature := c.formatSignature(func(addr models.Addr) bool {
					return slices.ContainsFunc(s.treeCache.Locations, func(l symexec.Location) bool { return l.Addr == addr })
				})
				if c.hasCausalityCycle(true) {
					s.optional = append(s.optional, signature)
				} else {
					s.expected = append(s.expected, signature)
				}
			}
		})
		for _, s := range cases {
			for _, signature := range s.optional {
				if countOccurrences(s.actual, signature) > countOccurrences(s.expected, signature) {
					s.expected = append(s.expected, signature)
				}
			}
			if failure := describeDifference(s.name, s.actual, s.expected); failure != "" {
				return failure
			}
		}
		return ""
	}, newRawProgramGenerator(3, allModes...), generatePolicy)
}

// The harness searches all tiers at once. The brute-force enumerator tries every tier and kind
// at every site instance, and checks every candidate against the Java memory model.
func TestTiers_OutcomesEqualUnionOverTierAssignments(t *testing.T) {
	t.Parallel()
	checkProperty(t, 150, func(p *rawProgram, barriers printablePolicy) string {
		cells := p.Observer().(*litmus.CellObserver).Cells
		isAllowedByJMM := map[string]bool{}
		enumerateCandidates(p, func(c *candidateExecution) {
			if c.isConsistent(jmm.Axioms()) {
				isAllowedByJMM[c.formatOutcome(cells)] = true
			}
		})
		for _, tiers := range [][]policy.SearchMode{{policy.FirstOnly, policy.CompiledOnly}, {policy.C2Only}} {
			options := harness.Options{Models: registry.ListHardwareModels(), Policy: barriers.Policy, Modes: tiers}
			for _, result := range harness.Check(t.Context(), []*litmus.Test{p.buildTest()}, options) {
				var actual, expected []string
				for _, outcome := range result.Outcomes() {
					actual = append(actual, fmt.Sprint(outcome.State, outcome.Executions, outcome.Forbidden))
				}
				for state, count := range countBruteForceOutcomes(p, result.Model, barriers.Policy, policy.ListSelectedTiers(tiers)) {
					expected = append(expected, fmt.Sprint(state, count, !isAllowedByJMM[state]))
				}
				if failure := result.Reason + describeDifference(fmt.Sprintf("%s %v", result.Model.Name(), tiers), actual, expected); failure != "" {
					return failure
				}
			}
		}
		return ""
	}, newRawProgramGenerator(1, models.Plain, models.Volatile, models.Volatile, models.Volatile), generateShuffledPolicy)
}

func countBruteForceOutcomes(p *rawProgram, model models.Model, barriers *policy.Policy, tiers []policy.Tier) map[string]int {
	table, counts := barriers.BuildLoweredTable(model), map[string]int{}
	cells := p.Observer().(*litmus.CellObserver).Cells
	enumerateCandidates(p, func(c *candidateExecution) {
		for mask := range 1 << c.countSiteInstances() {
			c.applyPlacements(func(siteInstance int, site program.Site) models.Placement {
				var placements []models.Placement // at most two are distinct
				for _, tier := range tiers {
					for _, kind := range policy.UnpackSite(site).Site.ListNarrowSites() {
						placements = append(placements, table[policy.TieredSite{Site: kind, Tier: tier}.Pack()])
					}
				}
				placements = slices.Compact(placements)
				return placements[min(mask>>siteInstance&1, len(placements)-1)]
			}, newMembarLowering(model))
			if c.isConsistent(model.Axioms()) {
				counts[c.formatOutcome(cells)]++
				return
			}
		}
	})
	return counts
}
