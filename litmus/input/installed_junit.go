package input

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
)

// A build tool keeps JUnit out of the project's directory, so the newest installed version
// follows the class path.

// artifact has the Maven coordinates of a jar.
type artifact struct {
	group, name string
	// minMajorVersion excludes versions with another API.
	minMajorVersion int
}

// junitArtifacts has JUnit 4, the API of JUnit 5, and their dependencies.
var junitArtifacts = []artifact{
	{"junit", "junit", 4}, {"org.hamcrest", "hamcrest", 2}, {"org.hamcrest", "hamcrest-core", 1}, {"org.hamcrest", "hamcrest-library", 1},
	{"org.junit.jupiter", "junit-jupiter-api", 5}, {"org.junit.jupiter", "junit-jupiter-params", 5},
	{"org.junit.platform", "junit-platform-commons", 1}, {"org.opentest4j", "opentest4j", 1}, {"org.apiguardian", "apiguardian-api", 1},
	{"com.univocity", "univocity-parsers", 2}, // Debian's @CsvSource needs it
}

// junitPackages has the prefixes of the classes in junitArtifacts.
var junitPackages = []string{"junit/", "org/junit/", "org/hamcrest/", "org/opentest4j/", "org/apiguardian/", "com/univocity/"}

// systemRepository is the Maven repository of Debian's packages.
const systemRepository = "/usr/share/maven-repo"

// findInstalledJUnitJars returns a jar for each of junitArtifacts that is installed.
func findInstalledJUnitJars() (jars []string) {
	home, _ := os.UserHomeDir() // if it is unknown, only the system's repository has matches
	gradleCache := filepath.Join(cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")), "caches", "modules-2", "files-2.1")
	for _, a := range junitArtifacts {
		mavenPattern := path.Join(strings.ReplaceAll(a.group, ".", "/"), a.name, "*")
		userJars := slices.Concat(a.listJars(filepath.Join(home, ".m2", "repository"), mavenPattern), a.listJars(gradleCache, path.Join(a.group, a.name, "*", "*")))
		if len(userJars) == 0 {
			userJars = a.listJars(systemRepository, mavenPattern)
		}
		if len(userJars) > 0 {
			jars = append(jars, slices.MaxFunc(userJars, func(x, y string) int { return slices.Compare(a.parseVersion(x), a.parseVersion(y)) }))
		}
	}
	return jars
}

// listJars returns the release jars of a in the directories under root that match pattern.
func (a artifact) listJars(root, pattern string) (jars []string) {
	matches, _ := fs.Glob(os.DirFS(root), path.Join(pattern, a.name+"-*.jar")) // the pattern is valid
	for _, match := range matches {
		if version := a.parseVersion(match); version != nil && version[0] >= a.minMajorVersion {
			jars = append(jars, filepath.Join(root, match))
		}
	}
	return jars
}

// parseVersion returns the version in the name of jar, or nil if it has a qualifier, such as "-sources".
func (a artifact) parseVersion(jar string) (version []int) {
	for part := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(jar), a.name+"-"), ".jar"), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		version = append(version, number)
	}
	return version
}

// installedJUnitSource opens the installed jars when one of their classes is first requested.
type installedJUnitSource struct {
	openJars func() (classpath.Chain, error)
}

func newInstalledJUnitSource() classpath.Source {
	return &installedJUnitSource{sync.OnceValues(func() (classpath.Chain, error) { return classpath.OpenAll(findInstalledJUnitJars()) })}
}

func (s *installedJUnitSource) Class(name string) (*classfile.Class, error) {
	if !slices.ContainsFunc(junitPackages, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return nil, classpath.ErrNotFound
	}
	jars, err := s.openJars()
	if err != nil {
		return nil, err
	}
	return jars.Class(name)
}

// mentionsJUnit reports whether the source file at sourcePath may import JUnit.
func mentionsJUnit(sourcePath string) bool {
	if info, err := os.Stat(sourcePath); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := classpath.ReadFile(sourcePath, classfile.MaxFileSize) // the compiler reports the error
	return bytes.Contains(text, []byte("junit."))
}
