package jmmcheck.junit;

import java.util.ArrayList;
import java.util.List;
import jmmcheck.vm.Machine;
import org.junit.AssumptionViolatedException;
import org.junit.FixMethodOrder;
import org.junit.Ignore;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs one test of a class with the runner that JUnit 4 selects. */
final class JUnit4Run extends RunListener {
    private final Class<?> testClass;
    private final Runner runner;
    private final List<Description> tests = new ArrayList<>();
    private Throwable failure, failedAssumption;
    private int startedCount, abortedCount;

    JUnit4Run(Class<?> testClass) {
        this.testClass = testClass;
        runner = Request.aClass(testClass).getRunner();
        if (runner instanceof ErrorReportingRunner) {
            notifyListener();
            throw Machine.reportUnsupported("JUnit rejects the class: " + failure);
        }
        addTests(runner.getDescription());
    }

    /** The tests of a class that orders them may depend on each other, so they are one test. */
    private void addTests(Description description) {
        if (description.getAnnotation(Ignore.class) != null) return;
        if (description.isTest() && description.getMethodName() != null || isOrdered(description)) {
            tests.add(description);
        } else {
            for (Description child : description.getChildren()) addTests(child);
        }
    }

    private static boolean isOrdered(Description description) {
        return description.getAnnotations().stream().anyMatch(annotation ->
            annotation instanceof FixMethodOrder || annotation.annotationType().getName().equals("org.junit.runner.OrderWith"));
    }

    /** Returns the name of each test relative to the class, each followed by a NUL character. */
    String listTests() {
        StringBuilder names = new StringBuilder();
        for (Description test : tests) {
            String className = test.getClassName().equals(testClass.getName()) ? "" : "." + test.getClassName().replace('$', '.');
            names.append(className).append(test.isTest() ? "." + test.getMethodName() : "").append('\0');
        }
        return names.toString();
    }

    void selectTest(int index, int testCount) throws Exception {
        if (tests.size() != testCount) throw Machine.reportUnsupported("a runner whose number of tests varies");
        Description selected = tests.get(index);
        new Filter() {
            public boolean shouldRun(Description description) { return contains(description, selected) || contains(selected, description); }
            public String describe() { return selected.getDisplayName(); }
        }.apply(runner);
    }

    private static boolean contains(Description outer, Description inner) {
        for (Description child : outer.getChildren()) {
            if (contains(child, inner)) return true;
        }
        return outer.equals(inner);
    }

    /** Throws the first failure, or an AssumptionViolatedException unless a test has passed. */
    void runTest() throws Throwable {
        notifyListener();
        if (failure != null) throw failure;
        if (startedCount <= abortedCount) throw failedAssumption != null ? failedAssumption : new AssumptionViolatedException("no test ran");
    }

    private void notifyListener() {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    @Override public void testStarted(Description description) { startedCount++; }

    @Override public void testFailure(Failure reported) {
        if (failure == null) failure = reported.getException();
    }

    @Override public void testAssumptionFailure(Failure reported) {
        failedAssumption = reported.getException();
        abortedCount++;
    }
}
