package extract

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/extract/internal/isa"
	"jmmcheck/harness/extract/internal/probes"
	"jmmcheck/models/registry"
)

const (
	targetAddress = 0x1000
	// unlocatedStore has no address in a trace.
	unlocatedStore = "an SVE store"
)

// testInstructions has the instructions, other than fences, that buildTrace accepts.
var testInstructions = map[string]isa.Instruction{
	"load":   {Kind: isa.Load, Destinations: isa.RegisterSet{1}},
	"store":  {Kind: isa.Store},
	"ldar":   {Kind: isa.Load, Acquire: true},
	"stlr":   {Kind: isa.Store, Release: true},
	"ldxr":   {Kind: isa.LoadExclusive},
	"ldaxr":  {Kind: isa.LoadExclusive, Acquire: true},
	"stxr":   {Kind: isa.StoreExclusive},
	"stlxr":  {Kind: isa.StoreExclusive, Release: true},
	"casl":   {Kind: isa.Atomic, Release: true},
	"casal":  {Kind: isa.Atomic, Acquire: true, Release: true},
	"staddl": {Kind: isa.Atomic, Acquire: true, Release: true, DiscardsResult: true},
	"xchg":   {Kind: isa.Atomic, Fence: "lock addl"},
	"cs":     {Kind: isa.Atomic, Fence: "bcr"},
	"laa":    {Kind: isa.Atomic},
	"twi":    {IsConditional: true, Sources: isa.RegisterSet{1}},
	"li":     {Destinations: isa.RegisterSet{1}},
	"movnti": {Kind: isa.Unrecognized},

	unlocatedStore: {Kind: isa.Store},
}

// buildTrace parses "probe name: instruction; instruction" for a probe of C2.
func buildTrace(t *testing.T, text string) probeTrace {
	t.Helper()
	name, listing, _ := strings.Cut(text, ": ")
	trace := probeTrace{Target: addressRange{targetAddress, targetAddress + 4}}
	for _, probe := range probes.List(probes.C2) {
		if probe.Name == name {
			trace.Probe = probe
		}
	}
	require.NotNil(t, trace.Probe, name)
	for mnemonic := range strings.SplitSeq(listing, "; ") {
		instruction, ok := testInstructions[mnemonic]
		if !ok {
			instruction.Fence = mnemonic
		}
		if instruction.Text = mnemonic; mnemonic != unlocatedStore {
			instruction.Address = targetAddress
		}
		trace.Instructions = append(trace.Instructions, instruction)
	}
	return trace
}

func inferTestSites(t *testing.T, modelName string, texts ...string) ([]*inferredSite, error) {
	t.Helper()
	selected, err := registry.ResolveModels(modelName)
	require.NoError(t, err)
	var traces []probeTrace
	for _, text := range texts {
		traces = append(traces, buildTrace(t, text))
	}
	return inferSites(traces, selected[0])
}

func TestInferSites_AllowsWhatAnyProbeAllows(t *testing.T) {
	for _, c := range []struct {
		model    string
		traces   []string
		expected string
	}{
		{"arm64", []string{"getfield int: dmb ishld; dmb ish; load; dmb ishld"}, `before = ["dmb ish"], after = ["dmb ishld"]`},
		{"arm64", []string{"putfield int: dmb ishst; dmb ishld; store"}, `before = ["dmb ishld", "dmb ishst"]`},
		{"arm64", []string{"putfield int: dmb ish; store; dmb ish", "putfield reference: dmb ish; store"}, `before = ["dmb ish"]`},
		{"arm64", []string{"putfield int: dmb ish; store; dmb ish", "putfield long: stlr"}, `access = "release"`},
		{"arm64", []string{"putfield int: dmb ish; store", "putfield long: stlr"}, `after = []`},
		{"arm64", []string{"getfield int: dmb ish; load; dmb ishld", "getfield long: ldar"}, `access = "acquire"`},
		{"arm64", []string{"getfield int: load; dmb ishld", "getfield long: ldar"}, `access = "acquire-pc"`},
		{"arm64", []string{"getfield int: dmb ish; load; dmb ishld", "getfield long: dmb ish; ldar; dmb ishld"}, `before = ["dmb ish"], after = ["dmb ishld"]`},
		{"arm64", []string{"compareAndSetInt: ldaxr; stlxr", "failing compareAndSetInt: ldaxr"}, `access = "acquire-release", atomic = "exclusive"`},
		{"arm64", []string{"compareAndSetInt: ldaxr; stlxr; dmb ish", "failing compareAndSetInt: ldxr"}, `access = "release", atomic = "exclusive"`},
		{"arm64", []string{"compareAndSetInt: dmb ish; ldxr; stxr; dmb ish", "getAndAddInt: casal"}, `access = "acquire-release", atomic = "either"`},
		{"arm64", []string{"compareAndSetInt: dmb ish; casl; dmb ishld", "getAndAddInt: casal"}, `access = "release", atomic = "single"`},
		{"arm64", []string{"compareAndSetInt: casal", "getAndAddInt with an unused result: staddl; dmb ishld"}, `access = "release", atomic = "single"`},
		{"arm64", []string{"compareAndSetInt: dmb ish; ldxr; stxr; dmb ishld", "getAndAddInt: casal"}, `atomic = "either"`},
		{"arm64", []string{"compareAndSetInt: ldxr; dmb ish; stxr"}, `atomic = "exclusive"`},
		{"arm64", []string{"new: store; dmb ishst; an SVE store"}, `after = []`},
		{"arm64", []string{"monitorexit: casl"}, `access = "release", atomic = "single"`},
		{"arm64", []string{"new: dmb ish; store; dmb ishst"}, `after = ["dmb ishst"]`},
		{"arm64", []string{"new: store; dmb ishst; store"}, `after = []`},
		{"ppc64", []string{"getfield int: isync; sync; load; twi; isync", "getfield long: sync; load; lwsync"}, `before = ["sync"], after = ["ctrl", "isync"]`},
		{"ppc64", []string{"getfield int: load; isync; twi"}, `after = ["ctrl"]`},
		{"ppc64", []string{"getfield int: load; li; twi; isync"}, `after = []`},
		{"riscv64", []string{"putfield int: fence rw,w; store; fence w,rw", "putfield long: fence rw,rw; store; fence w,r"}, `before = ["fence rw,w"], after = ["fence w,r"]`},
		{"x86", []string{"putfield int: xchg", "putfield long: store; lock addl"}, `after = ["lock addl"]`},
		{"x86", []string{"getAndSetInt: xchg", "getAndAddInt: xchg; lock addl"}, `after = []`},
		{"s390x", []string{"compareAndSetInt: cs", "getAndAddInt: laa"}, `after = []`},
		{"s390x", []string{"compareAndSetInt: cs", "getAndAddInt: laa; bcr"}, `after = ["bcr"]`},
		{"s390x", []string{"compareAndSetInt: cs", "getAndAddInt: cs"}, `after = ["bcr"]`},
	} {
		sites, err := inferTestSites(t, c.model, c.traces...)
		require.NoError(t, err, c.traces)
		require.Len(t, sites, 1)
		assert.Equal(t, c.expected, formatCode(sites[0].name, sites[0].code), c.traces)
	}
}

func TestInferSites_RejectsWhatNoPolicyDescribes(t *testing.T) {
	for trace, expected := range map[string]string{
		"putfield int: movnti":                      `c2.volatile_field_put (probe "putfield int"): the instruction movnti may order memory, and is not recognised`,
		"putfield int: load":                        "the access was not observed",
		"getfield int: load; store":                 "the access writes, expected a load: store",
		"getAndAddInt: load; store":                 "the access is not atomic: store",
		"failing compareAndSetInt: load; lock addl": "x86-tso takes this atomic for a full fence, and it has none: load; lock addl",
		"failing compareAndSetInt: load":            "x86-tso takes this atomic for a full fence, and it has none: load",
	} {
		_, err := inferTestSites(t, "x86", trace)
		assert.ErrorContains(t, err, expected)
	}
}
