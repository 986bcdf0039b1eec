package support

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"jmmcheck/interp/javac"
	"jmmcheck/interp/javac/javactest"
)

var update = flag.Bool("update", false, "recompile the classes")

func TestClassesMatchSources(t *testing.T) {
	batch := javac.Batch{}
	for _, name := range []string{"junit4", "junit-jupiter-api", "junit-jupiter-params", "junit-platform-commons", "opentest4j", "apiguardian-api"} {
		jar := "/usr/share/java/" + name + ".jar"
		if _, err := os.Stat(jar); err != nil {
			t.Skip("needs Debian's " + jar)
		}
		batch.ClassPath = append(batch.ClassPath, jar)
	}
	machine, err := os.ReadFile("../../../interp/bootclasses/classes/overrides/jmmcheck/vm/Machine.class")
	require.NoError(t, err)
	batch.ProvideClasses = func([]string) map[string][]byte { return map[string][]byte{"jmmcheck/vm/Machine": machine} }
	javactest.MatchClasses(t, "src", "classes", batch, *update)
}
