package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jmmcheck/harness/extract/internal/probes"
)

func TestCheckCompilations_RejectsProbeInAnotherTier(t *testing.T) {
	formatLine := func(index, level int, suffix string) string {
		return fmt.Sprintf("    512   %d    b  %d       %s (9 bytes)%s\n", index, level, probes.GetMethodName(index), suffix)
	}
	var allByC2 strings.Builder
	for index := range probes.List(probes.C2) {
		allByC2.WriteString(formatLine(index, 4, ""))
	}
	check := func(expected probes.Generator, suffix string) error {
		return checkCompilations(expected, parseCompilations(allByC2.String()+suffix))
	}
	require.NoError(t, check(probes.C2, formatLine(0, 3, "   made not entrant")))
	require.ErrorContains(t, check(probes.C2, formatLine(0, 4, "   made not entrant")), "the JVM ran the probe in interpreter")
	require.ErrorContains(t, check(probes.C2, formatLine(0, 3, "")), "the JVM ran the probe in c1")
	require.ErrorContains(t, check(probes.Interpreter, ""), "the JVM ran the probe in c2")
}
