package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteFileAtomic replaces file with the output of write. The old content remains until
// write has succeeded and the data is synced. A device or a pipe cannot be replaced, so
// it is written directly; so is this process's stdout or stderr, such as /dev/stdout.
func WriteFileAtomic(file string, write func(io.Writer) error) error {
	oldInfo, err := os.Stat(file)
	if stream := findStandardStream(oldInfo); stream != nil {
		return write(stream)
	}
	if err == nil && !oldInfo.Mode().IsRegular() {
		f, err := os.OpenFile(file, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	if err == nil {
		if file, err = filepath.EvalSymlinks(file); err != nil {
			return err
		}
	}
	temp, err := createTempSibling(file)
	if err != nil {
		return err
	}
	if oldInfo != nil {
		_ = temp.Chmod(oldInfo.Mode().Perm()) // some file systems have no permissions
	}
	if err := write(temp.File); err != nil {
		return errors.Join(err, temp.discardContent())
	}
	return temp.replaceFile(file)
}

// findStandardStream returns os.Stdout or os.Stderr if info describes it, and otherwise
// nil. info may be nil.
func findStandardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if streamInfo, err := stream.Stat(); err == nil && os.SameFile(info, streamInfo) {
			return stream
		}
	}
	return nil
}

// checkWritable returns the first error that writing a report to file would cause.
func checkWritable(file string) error {
	if file == "" {
		return errors.New("the file's name is empty")
	}
	// Protects inputs from "-o *.litmus", or from an -o whose argument was omitted.
	if slices.Contains([]string{".litmus", ".java", ".class", ".jar", ".toml"}, strings.ToLower(filepath.Ext(file))) {
		return errors.New("that is the name of an input, not of a report")
	}
	return checkReplaceable(file)
}

// CheckOutputFile returns the error that WriteFileAtomic would have for file, so that a
// long run need not precede it. "" and "-" are stdout.
func CheckOutputFile(file string) error {
	if file == "" || file == stdoutName {
		return nil
	}
	if err := checkReplaceable(file); err != nil {
		return wrapWriteError(file, err)
	}
	return nil
}

func checkReplaceable(file string) error {
	switch info, err := os.Stat(file); {
	case err == nil && info.IsDir():
		return errors.New("it is a directory")
	case err == nil && !info.Mode().IsRegular(), findStandardStream(info) != nil:
		return nil
	}
	temp, err := createTempSibling(file)
	if err != nil {
		return err
	}
	return temp.discardContent()
}

// wrapWriteError returns err with the name of file instead of the temporary file's.
func wrapWriteError(file string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", file, err)
}
