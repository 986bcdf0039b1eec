package output

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamedFile fails if the file system has no O_TMPFILE, or if /proc is not mounted.
func createUnnamedFile(directory string) (*os.File, error) {
	f, err := os.OpenFile(directory, os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(getDescriptorPath(f)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func linkUnnamedFile(f *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, getDescriptorPath(f), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func getDescriptorPath(f *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(f.Fd())) }
