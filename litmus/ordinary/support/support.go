// Package support has the Java classes that run JUnit's own runners, rules, extensions and
// argument providers for one test. They are compiled from src.
package support

import (
	"embed"

	"jmmcheck/interp/classpath"
	"jmmcheck/interp/natives"
)

//go:generate go test -run TestClassesMatchSources -update .

//go:embed classes
var compiledClasses embed.FS

// The internal names of the classes that package ordinary calls.
const (
	JUnit4Run  = natives.TestSupportPackage + "JUnit4Run"
	JupiterRun = natives.TestSupportPackage + "JupiterRun"
)

// NewSource returns the classes. It must precede the class path, since it replaces JUnit 4's FailOnTimeout.
func NewSource() classpath.Source {
	return classpath.NewFuncSource("the JUnit support classes", func(name string) ([]byte, error) {
		return compiledClasses.ReadFile("classes/" + name + ".class")
	})
}
