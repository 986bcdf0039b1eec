package output

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// tempFile is the new content of a file. Where the system allows, it has no name until it is
// complete, so a process that is killed leaves nothing behind.
type tempFile struct {
	*os.File
	// path is a sibling of the file to replace. It exists only if isLinked is set.
	path     string
	isLinked bool
}

// createTempSibling creates a temporary file in the directory of file. Unlike
// os.CreateTemp, it lets the umask determine the permissions.
func createTempSibling(file string) (*tempFile, error) {
	temp := &tempFile{path: filepath.Join(filepath.Dir(file), ".jmmcheck-"+rand.Text())}
	var err error
	if temp.File, err = createUnnamedFile(filepath.Dir(file)); err != nil {
		temp.File, err = os.OpenFile(temp.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		temp.isLinked = true
	}
	return temp, err
}

// replaceFile closes t and renames it to file. If that fails, it removes t.
func (t *tempFile) replaceFile(file string) error {
	err := t.Sync()
	if err == nil && !t.isLinked {
		err = linkUnnamedFile(t.File, t.path)
		t.isLinked = err == nil
	}
	if err = errors.Join(err, t.Close()); err == nil {
		err = os.Rename(t.path, file)
	}
	if err != nil {
		return errors.Join(err, t.unlinkPath())
	}
	return nil
}

func (t *tempFile) discardContent() error { return errors.Join(t.Close(), t.unlinkPath()) }

func (t *tempFile) unlinkPath() error {
	if !t.isLinked {
		return nil
	}
	return os.Remove(t.path)
}
