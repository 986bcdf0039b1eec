package ordinary_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jmmcheck/harness/plan"
	"jmmcheck/harness/verdict"
	"jmmcheck/interp/classpath"
)

// checkFile returns a summary of the result of each test in file, keyed by its name in the
// top-level class. A summary has the verdict, and the reason or else the outcomes.
func checkFile(t *testing.T, className, requiredJar string) map[string]string {
	t.Helper()
	return summarizeResults(checkClass(t, className, requiredJar, func(*plan.Request) {}), className)
}

func checkClass(t *testing.T, className, requiredJar string, configure func(*plan.Request)) []verdict.Result {
	t.Helper()
	if _, err := classpath.FindJDK(); err != nil {
		t.Skip("needs a JDK")
	}
	if _, err := os.Stat("/usr/share/java/" + requiredJar); requiredJar != "" && err != nil {
		t.Skip("needs Debian's " + requiredJar)
	}
	request := plan.NewDefaultRequest()
	request.Inputs, request.Arch, request.Path = []string{"testdata/" + className + ".java"}, "x86", "first"
	configure(&request)
	p, err := request.BuildPlan(t.Context())
	require.NoError(t, err)
	require.Empty(t, p.Errors)
	return p.Check(t.Context())
}

func summarizeResults(results []verdict.Result, className string) map[string]string {
	summaries := map[string]string{}
	for _, result := range results {
		details := []string{result.Reason}
		if result.Reason == "" {
			details = nil
			for _, outcome := range result.Outcomes() {
				details = append(details, outcome.State)
			}
		}
		summaries[strings.TrimPrefix(result.Test.Name, className+".")] = string(result.Verdict) + ": " + strings.Join(details, ", ")
	}
	return summaries
}

func TestLoadMainTest_ChecksPrograms(t *testing.T) {
	assert.Equal(t, map[string]string{
		"Sequential":              "holds: passed without starting a thread",
		"LostUpdate":              "violated: passed, uncaught java.lang.AssertionError",
		"Printing":                "holds: passed",
		"ThreadFailsAfterMain":    "violated: uncaught java.lang.IllegalStateException",
		"ThreadNeverEnds":         "violated: deadlock",
		"DaemonNeverEnds":         "holds: passed",
		"WaitsAlone":              "violated: deadlock",
		"ExitEndsThreads":         "holds: exit status 0",
		"ExitStatus":              "violated: exit status 0, exit status 3",
		"InitializerStartsThread": "holds: passed",
		"InitializerDeadlocks":    "violated: deadlock",
		"ResumesSetUp":            "violated: exit status 8, passed",
		"DropsWeakKey":            "incomplete: a garbage collection could clear a reference while the threads run",
		"GuardedLoop":             "holds: passed",
		"DefinesClass":            "holds: passed without starting a thread",
		"ShutdownHook":            "unsupported: Runtime.addShutdownHook",
	}, checkFile(t, "Programs", ""))
}

func TestLoadMainTest_ResumesSetUpInEachTier(t *testing.T) {
	results := checkClass(t, "Programs", "", func(r *plan.Request) { r.Run, r.Path = "ResumesSetUp", "first,compiled,mixed,racing" })
	assert.Equal(t, map[string]string{"ResumesSetUp": "violated: exit status 8, passed"}, summarizeResults(results, "Programs"))
}

func TestTimeouts_DoNotExpireWhileATruncatedThreadCouldRun(t *testing.T) {
	results := checkClass(t, "Programs", "", func(r *plan.Request) { r.Run, r.Bound = "GuardedLoop", 2 })
	assert.NotEqual(t, verdict.Violated, results[0].Verdict)
}

func TestTimeouts_ExpireEarlyUnlessTheyGuardAgainstAHang(t *testing.T) {
	results := checkClass(t, "Timeouts", "junit4.jar", func(*plan.Request) {})
	for _, result := range results {
		if result.Test.Name == "Timeouts.Ignored.join" {
			assert.Contains(t, result.Witnesses[0].Reason, "main timed out after 1s in Timeouts$Ignored.join(Timeouts.java:")
		}
	}
	summaries := summarizeResults(results, "Timeouts")
	require.Len(t, summaries, 26)
	for name, summary := range summaries {
		if strings.HasPrefix(name, "Guards.") {
			assert.Equal(t, "holds: passed", summary, name)
		} else {
			assert.Equal(t, "violated: passed, uncaught java.lang.AssertionError", summary, name)
		}
	}
}

func TestLoadUnitTests_FollowsJUnit4(t *testing.T) {
	assert.Equal(t, map[string]string{
		"Lifecycle.inherited":          "holds: passed",
		"Methods.keepsThreadLocals":    "holds: passed",
		"Methods.failsSequentially":    "violated: uncaught java.lang.AssertionError",
		"Methods.failsInThread":        "violated: uncaught java.lang.AssertionError",
		"Methods.throwsSubclass":       "holds: passed without starting a thread",
		"Methods.throwsOther":          "violated: uncaught java.lang.IllegalStateException",
		"Methods.mayNotThrow":          "violated: missing java.lang.ArithmeticException, passed",
		"Methods.neverAssumed":         "unsupported: every execution is aborted by an assumption",
		"Methods.sometimesAssumed":     "holds: aborted by an assumption, passed",
		"Methods.hasOwnThread":         "holds: passed",
		"Methods.exceedsTimeout":       "violated: timeout",
		"Methods.leavesIdlePool":       "holds: passed",
		"Methods.leavesBlockedTask":    "violated: deadlock",
		"Methods.leavesIdleTimer":      "holds: passed",
		"Methods.guardsWithTimeout":    "holds: passed",
		"Methods.reliesOnShortTimeout": "violated: passed, uncaught java.lang.AssertionError",
		"Methods.reliesOnSleep":        "violated: passed, uncaught java.lang.AssertionError",
		"Methods.exits":                "violated: exit status 0",
		"FailsAfterAbort.test":         "violated: uncaught java.lang.AssertionError",
		"WithRule.collects":            "violated: passed, uncaught java.lang.IllegalStateException",
		"WithRule.sleeps":              "violated: uncaught org.junit.runners.model.TestTimedOutException",
		"WithRule.assumes":             "holds: aborted by an assumption, passed",
		"InheritsRunner.test[0]":       "holds: passed",
		"InheritsRunner.test[1]":       "violated: passed, uncaught java.lang.AssertionError",
		"Ordered":                      "holds: passed without starting a thread",
		"Legacy.testFails":             "violated: uncaught junit.framework.AssertionFailedError",
		"OtherAbort.test":              "violated: uncaught org.opentest4j.TestAbortedException",
		"Malformed.test":               "unsupported: JUnit 4 requires the method test to be public",
	}, checkFile(t, "JUnit4Tests", "junit-vintage-engine.jar"))
}

func TestLoadUnitTests_FollowsJUnit5(t *testing.T) {
	assert.Equal(t, map[string]string{
		"Lifecycle.Inner.test":     "holds: passed",
		"Methods.losesUpdate":      "violated: passed, uncaught org.opentest4j.AssertionFailedError",
		"Methods.joins":            "holds: passed",
		"Methods.expectsException": "holds: passed",
		"Methods.sometimesAssumed": "holds: aborted by an assumption, passed",
		"Methods.exceedsTimeout":   "violated: timeout",
		"Methods.parameterized[1]": "holds: passed",
		"Methods.parameterized[2]": "violated: passed, uncaught org.opentest4j.AssertionFailedError",
		"Parameters.provided[1]":   "holds: passed without starting a thread",
		"Parameters.repeated[1]":   "holds: passed without starting a thread",
		"Parameters.repeated[2]":   "violated: uncaught org.opentest4j.AssertionFailedError",
		"Parameters.factory":       "violated: uncaught org.opentest4j.AssertionFailedError",
		"Parameters.conditional":   "unsupported: every execution is aborted by an assumption",
		"Parameters.usesFiles":     "unsupported: JUnit's @TempDir",
		"Interfaces.inherited":     "holds: passed without starting a thread",
		"Extended.Inner.test":      "holds: passed without starting a thread",
		"WithField.test":           "unsupported: JUnit's InvocationInterceptor, which JupiterTests$Interceptor implements",
	}, checkFile(t, "JupiterTests", "junit-jupiter-api.jar"))
}
