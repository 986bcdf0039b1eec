package extract

import (
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"jmmcheck/harness/extract/internal/isa"
	"jmmcheck/harness/extract/internal/probes"
	"jmmcheck/interp/policy"
	"jmmcheck/models/registry"
)

// FuzzDecode checks that each decoded instruction is one that the inference accepts.
func FuzzDecode(f *testing.F) {
	for _, encoding := range []string{
		"f0834424c000", "c4c17b114210", "64c5f05800", "bf3b03d5", "61fc0888", "7f00e0b8",
		"ac04207c", "2d29607c", "0f003083", "af23531a", "60e5", "07e0", "eb1230080030",
	} {
		code, err := hex.DecodeString(encoding)
		require.NoError(f, err)
		f.Add(code)
	}
	architectures := isa.ListArchitectures()
	f.Fuzz(func(t *testing.T, data []byte) {
		code := make([]byte, isa.MaxLength)
		copy(code, data)
		for _, architecture := range architectures {
			instruction := architecture.Decode(code, new(isa.Registers))
			require.Equal(t, instruction.Kind == isa.StoreExclusive, instruction.Success != nil, architecture.Model)
			if instruction.Fence == "" {
				continue
			}
			selected, err := registry.ResolveModels(architecture.Model)
			require.NoError(t, err)
			require.NotZero(t, combineFences([]string{instruction.Fence}, selected[0]))
			if strings.HasPrefix(instruction.Text, "lock ") {
				require.Regexp(t, `^(2[6e]|3[6e]|6[4-7]|f[23])*f0`, hex.EncodeToString(code), "expected a lock prefix")
			}
		}
	})
}

// FuzzBuildPolicyFile decodes two traces of one site. Unless inferSites rejects them, their policy must be valid.
func FuzzBuildPolicyFile(f *testing.F) {
	for index, encodings := range [][2]string{
		{"89460c90f083042400", "8703"},
		{"bf3b03d5200c40b9bf3903d5", "60fcdf08"},
		{"ac04007c000064800000030c2c01004c", "2828607c2d29607cac04207c"},
		{"8342f3ff0f003002", "af220314af23531a"},
		{"5012300c07e0", "eb1230080030"},
	} {
		first, firstErr := hex.DecodeString(encodings[0])
		second, secondErr := hex.DecodeString(encodings[1])
		require.NoError(f, errors.Join(firstErr, secondErr))
		f.Add(uint8(index), uint16(0), first, second)
	}
	architectures, probeList := isa.ListArchitectures(), probes.List(probes.C2)
	var metadata []*policy.Policy
	for _, architecture := range architectures {
		loaded, err := loadPortPolicy(architecture)
		require.NoError(f, err)
		metadata = append(metadata, loaded)
	}
	f.Fuzz(func(t *testing.T, architectureSeed uint8, probeSeed uint16, first, second []byte) {
		index := int(architectureSeed) % len(architectures)
		architecture, recorded := architectures[index], new(recording)
		for _, code := range [][]byte{first, second} {
			trace := probeTrace{Probe: probeList[int(probeSeed)%len(probeList)], Target: addressRange{0, math.MaxUint64}}
			for word := range slices.Chunk(code, 4) {
				trace.Instructions = append(trace.Instructions, architecture.Decode(slices.Concat(word, make([]byte, isa.MaxLength-len(word))), new(isa.Registers)))
			}
			recorded.Traces = append(recorded.Traces, trace)
		}
		if _, err := buildPolicyFile(recorded, architecture, nil, metadata[index]); err != nil {
			require.NotContains(t, err.Error(), "the extracted policy")
		}
	})
}
