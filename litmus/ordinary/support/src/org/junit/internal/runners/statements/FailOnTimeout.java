package org.junit.internal.runners.statements;

import java.util.concurrent.TimeUnit;
import jmmcheck.vm.Machine;
import org.junit.runners.model.Statement;
import org.junit.runners.model.TestTimedOutException;

/** Replaces JUnit's watchdog thread, so that only the statement's sleeps and waits count towards its timeout. */
public class FailOnTimeout extends Statement {
    private final Statement body;
    private final long timeoutNanos;

    public FailOnTimeout(Statement body, long timeoutMillis) { this(body, timeoutMillis, TimeUnit.MILLISECONDS); }

    FailOnTimeout(Statement body, long timeout, TimeUnit unit) {
        this.body = body;
        timeoutNanos = unit.toNanos(timeout);
    }

    public static Builder builder() { return new Builder(); }

    public static class Builder {
        private long timeoutNanos;

        public Builder withTimeout(long timeout, TimeUnit unit) {
            timeoutNanos = unit.toNanos(timeout);
            return this;
        }

        public Builder withLookingForStuckThread(boolean isEnabled) { return this; }
        public FailOnTimeout build(Statement body) { return new FailOnTimeout(body, timeoutNanos, TimeUnit.NANOSECONDS); }
    }

    @Override
    public void evaluate() throws Throwable {
        long start = Machine.readEarliestTime();
        body.evaluate();
        if (timeoutNanos > 0 && start >= 0 && Machine.readEarliestTime() - start >= timeoutNanos) {
            throw new TestTimedOutException(TimeUnit.NANOSECONDS.toMillis(timeoutNanos), TimeUnit.MILLISECONDS);
        }
    }
}
