package output

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/reports/internal/fixtures"
	"jmmcheck/reports/text"
)

// limitedWriter accepts remainingBytes bytes, and then fails with ENOSPC.
type limitedWriter struct {
	io.Writer
	remainingBytes int
}

func (d *limitedWriter) Write(p []byte) (int, error) {
	n, err := d.Writer.Write(p[:min(len(p), d.remainingBytes)])
	if d.remainingBytes -= n; n < len(p) {
		err = syscall.ENOSPC
	}
	return n, err
}

func TestWriteFileAtomic_ENOSPCPreservesOldContent(t *testing.T) {
	directory := t.TempDir()
	file := filepath.Join(directory, "report")
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o600))
	for _, format := range ListFormats() {
		reportSize := len(renderReport(t, fixtures.NewMixedReport(), format, text.Style{}))
		for _, capacity := range []int{0, reportSize / 2, reportSize - 1} {
			err := WriteFileAtomic(file, func(w io.Writer) error {
				return Write(&limitedWriter{w, capacity}, fixtures.NewMixedReport(), format, text.Style{})
			})
			require.ErrorIs(t, err, syscall.ENOSPC, format)
		}
	}
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWriteFileAtomic_PreservesSymlinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	file, link := filepath.Join(t.TempDir(), "report"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(file, link))
	require.NoError(t, WriteFileAtomic(link, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	}))
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "new", string(content))
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

// A process that is killed while it writes must leave no file.
func TestWriteFileAtomic_TemporaryFileHasNoNameWhileWritten(t *testing.T) {
	directory := t.TempDir()
	if unnamed, err := createUnnamedFile(directory); err == nil {
		require.NoError(t, unnamed.Close())
		require.NoError(t, WriteFileAtomic(filepath.Join(directory, "r.json"), func(io.Writer) error {
			entries, err := os.ReadDir(directory)
			assert.Empty(t, entries)
			return err
		}))
		assert.FileExists(t, filepath.Join(directory, "r.json"))
	}
}
