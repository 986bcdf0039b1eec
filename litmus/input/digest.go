package input

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"jmmcheck/interp/classpath"
)

// ComputeDigest hashes all inputs of the tests in paths: every file, whether or not it
// contains a test, every class and resource that a test could load, and the JDK release. It
// excludes file paths and timestamps, which may differ between machines, and the
// files for which ReadTests reports an error.
func ComputeDigest(paths []string, options Options) (string, error) {
	d := digester{hash: sha256.New(), hashedArchives: map[string]bool{}}
	hasJavaInput := false
	for _, a := range expandPaths(paths) {
		for _, f := range a.files {
			hasJavaInput = hasJavaInput || f.kind != litmusFile
			if err := d.addFile(f); err != nil {
				return "", err
			}
		}
	}
	if hasJavaInput {
		if err := d.addLibraries(options.ClassPath); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", d.hash.Sum(nil)), nil
}

type digester struct {
	hash           hash.Hash
	hashedArchives map[string]bool // the directories and jars already hashed
}

func (d *digester) addFile(f *inputFile) error {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: expected a file that can be read twice, found a pipe or a device", f.path)
	}
	if f.kind == jarFile {
		_ = d.addArchive(f.path) // ReadTests reports the error
		return nil
	}
	if content, err := os.Open(f.path); err == nil {
		sum := sha256.New()
		_, _ = io.Copy(sum, content) // ReadTests reports the error
		_ = content.Close()
		d.hash.Write(sum.Sum(nil))
	}
	if f.kind == classFile {
		if class, err := parseClass(f.path); err == nil {
			return d.addArchive(findPackageRoot(f.path, class.Name))
		}
	}
	return nil
}

func (d *digester) addLibraries(classPath []string) error {
	entries, err := classpath.ExpandEntries(classPath)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := d.addArchive(entry); err != nil {
			return fmt.Errorf("class path: %w", err)
		}
	}
	if jdk, err := classpath.FindJDK(); err == nil {
		fmt.Fprintln(d.hash, "JDK", jdk.Release)
	}
	return nil
}

func (d *digester) addArchive(path string) error {
	if d.hashedArchives[path] {
		return nil
	}
	d.hashedArchives[path] = true
	archive, err := classpath.Open(path)
	if err != nil {
		return err
	}
	names, err := archive.ListClassNames()
	fmt.Fprintln(d.hash, "classes:", len(names))
	for _, name := range names {
		content, _ := archive.ReadClassFile(name) // a test that loads the class reports the error
		fmt.Fprintf(d.hash, "%q %x\n", name, sha256.Sum256(content))
	}
	isWorkingTree := containsWorkingDirectory(path)
	err = cmp.Or(err, archive.HashResources(d.hash, func(name string) bool {
		// The other files of META-INF record when and where a jar was built. A working tree also has the reports of other shards.
		return strings.HasPrefix(name, "META-INF/services/") || !isWorkingTree && !strings.HasPrefix(name, "META-INF/")
	}))
	for _, entry := range archive.ListLocations() { // the entries of a jar's Class-Path attribute
		err = cmp.Or(err, d.addArchive(entry))
	}
	return err
}

func containsWorkingDirectory(directory string) bool {
	absolute, _ := filepath.Abs(directory) // if either call fails, so does Rel
	workingDirectory, _ := os.Getwd()
	relative, err := filepath.Rel(absolute, workingDirectory)
	return err == nil && filepath.IsLocal(relative)
}
