package herd_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"jmmcheck/interp/policy"
	"jmmcheck/litmus/herd"
	"jmmcheck/models/registry"
)

// FuzzExport checks that each exported test can be read back.
func FuzzExport(f *testing.F) {
	f.Add([]byte(messagePassing))
	f.Add([]byte(`Java a { 0:X=x; x=1; } Thread0 { int r = X.getAndAdd(2) * 3; if (r < 1 || !r) r = X.compareAndExchange(r, -70000); else { fullFence(); } } exists (0:r=1 /\ x=2)`))
	machines, err := registry.ResolveModels("x86,arm64,ppc64,riscv64")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, model := range machines {
			text, err := herd.Export("t.litmus", data, model, func(policy.Site) herd.SiteCode { return herd.SiteCode{} }, nil)
			if err != nil {
				require.Regexp(t, `^t\.litmus`, err.Error())
				continue
			}
			require.Empty(t, parseTest(t, text).UnsupportedReason, text)
		}
	})
}
