package classpath

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// ListClassNames returns the internal names of this archive's classes in lexical order.
// It includes those of the applicable versioned directories, and excludes dependencies.
func (a *Archive) ListClassNames() ([]string, error) {
	names, _, err := a.listClassFiles()
	return names, err
}

// ListUnloadableClassFiles returns the paths, without ".class", of the class files that
// java never loads: those under META-INF, outside the applicable versioned directories.
func (a *Archive) ListUnloadableClassFiles() ([]string, error) {
	_, unloadable, err := a.listClassFiles()
	return unloadable, err
}

func (a *Archive) listClassFiles() (names, unloadable []string, err error) {
	paths, err := a.listFiles()
	for _, file := range paths {
		name, isClassFile := strings.CutSuffix(file, ".class")
		// module-info and package-info are not classes, and macOS stores a file's metadata as ._NAME.
		if !isClassFile || strings.HasSuffix(name, "-info") || strings.HasPrefix(path.Base(name), "._") || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		if i := slices.IndexFunc(a.versionDirs, func(dir string) bool { return strings.HasPrefix(name, dir) }); i >= 0 {
			names = append(names, strings.TrimPrefix(name, a.versionDirs[i]))
		} else if strings.HasPrefix(name, "META-INF/") {
			unloadable = append(unloadable, name)
		} else {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	slices.Sort(unloadable)
	return slices.Compact(names), unloadable, err
}

func (a *Archive) listFiles() ([]string, error) {
	if entries, isJar := a.files.(*jarEntries); isJar {
		return slices.Collect(maps.Keys(entries.byName)), nil
	}
	var paths []string
	err := fs.WalkDir(a.files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", a.location, err)
		}
		if !entry.IsDir() {
			paths = append(paths, file)
		}
		return nil
	})
	return paths, err
}

// HashResources writes the name and a hash of each of this archive's resources that isSelected accepts to w.
func (a *Archive) HashResources(w io.Writer, isSelected func(name string) bool) error {
	paths, err := a.listFiles()
	slices.Sort(paths)
	for _, name := range paths {
		if !strings.HasSuffix(name, ".class") && !strings.HasSuffix(name, "/") && isSelected(name) {
			content, _ := a.readResource(name) // a test that reads the resource reports the error
			fmt.Fprintf(w, "%q %x\n", name, sha256.Sum256(content))
		}
	}
	return err
}
