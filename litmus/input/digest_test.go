package input

import (
	"archive/zip"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDigest_ChangesWithEveryTestDependency(t *testing.T) {
	class, err := os.ReadFile("../suite/classes/fields/IntMP.class")
	require.NoError(t, err)
	files := map[string]string{
		"out/fields/IntMP.class": string(class), "out/other/Sibling.class": "", "src/Helper.java": "", "a.litmus": "",
		"lib/Library.class": "", "packed/Packed.class": "", "lib/logging.xml": "", "packed/META-INF/services/Service": "",
	}
	// Each call uses a new directory, and a jar with a different archive comment.
	computeDigest := func(edited string) string {
		tree := maps.Clone(files)
		tree[edited] += "edited"
		writeTree(t, tree)
		file, err := os.Create("packed.jar")
		require.NoError(t, err)
		jar := zip.NewWriter(file)
		require.NoError(t, jar.SetComment(edited))
		require.NoError(t, jar.AddFS(os.DirFS("packed")))
		require.NoError(t, jar.Close())
		require.NoError(t, file.Close())
		sum, err := ComputeDigest([]string{"out/fields/IntMP.class", "src", "a.litmus"}, Options{ClassPath: []string{"lib", "packed.jar"}})
		require.NoError(t, err)
		return sum
	}
	unedited := computeDigest("notes.txt")
	assert.Equal(t, unedited, computeDigest("packed/META-INF/build-time.txt"))
	for name := range files {
		assert.NotEqual(t, unedited, computeDigest(name), name)
	}
}
