package java.lang;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import jmmcheck.vm.Machine;

/**
 * Blocking methods call the native await methods, which are blocking events in a test.
 */
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1, NORM_PRIORITY = 5, MAX_PRIORITY = 10;

    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable exception);
    }

    public interface Builder {
        Builder name(String name);
        Builder name(String prefix, long start);
        Builder uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        Thread unstarted(Runnable task);
        Thread start(Runnable task);
        ThreadFactory factory();

        interface OfPlatform extends Builder {
            OfPlatform name(String name);
            OfPlatform name(String prefix, long start);
            OfPlatform uncaughtExceptionHandler(UncaughtExceptionHandler handler);
            OfPlatform priority(int priority);
            OfPlatform stackSize(long bytes);
            OfPlatform daemon(boolean isDaemon);
            default OfPlatform daemon() { return daemon(true); }
        }

        interface OfVirtual extends Builder {
            OfVirtual name(String name);
            OfVirtual name(String prefix, long start);
            OfVirtual uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        }
    }

    private static final int UNSTARTED = 0, ALIVE = 1, TERMINATED = 2;
    /** The results of the await methods. They are values of program.Wakeup. */
    private static final int FLAG_SET = 0, TIMED_OUT = 2;
    /** The ids of threads that are created outside an instrumented thread lie between these. */
    private static final long FIRST_SEQUENTIAL_ID = 512, FIRST_DERIVED_ID = 1 << 30;
    private static final int MAX_CHILDREN = 1023;
    private static final VarHandle STATUS = MethodHandles.getFieldHandle(Thread.class, "status");
    private static final VarHandle PERMIT = MethodHandles.getFieldHandle(Thread.class, "permit");

    private static volatile UncaughtExceptionHandler defaultHandler;
    private static long createdCount;
    private static int unnamedCount;

    private long tid, stackSize;
    private volatile String name;
    private Runnable task;
    private ThreadGroup group;
    private ClassLoader contextClassLoader;
    private volatile UncaughtExceptionHandler handler;
    private int priority, childCount, status, permit;
    private boolean daemon;
    /** Null in a platform thread. A virtual thread uses it instead of its own monitor to start, join and terminate. */
    private Object virtualMonitor;
    volatile boolean interrupted;
    /** Set in an instrumented thread if no handler processed its uncaught exception. */
    boolean hasUnhandledException;

    // The JDK's classes access these fields by name.
    ThreadLocal.ThreadLocalMap threadLocals, inheritableThreadLocals;
    volatile Object parkBlocker;
    long threadLocalRandomSeed;
    int threadLocalRandomProbe, threadLocalRandomSecondarySeed;
    Object inheritedAccessControlContext;
    private Object scopedValueBindings;
    private Object[] scopedValueCache;

    /** Creates the object of a thread that the VM starts, such as main or an actor. */
    private Thread(String name, long id) {
        this.name = name;
        tid = id;
        priority = NORM_PRIORITY;
        status = ALIVE;
    }

    public Thread() { this((Runnable) null); }
    public Thread(Runnable task) { this((ThreadGroup) null, task); }
    public Thread(String name) { this(null, null, name); }
    public Thread(Runnable task, String name) { this(null, task, name); }
    public Thread(ThreadGroup group, Runnable task) { this(task, group, null, 0, true); }
    public Thread(ThreadGroup group, String name) { this(group, null, name); }
    public Thread(ThreadGroup group, Runnable task, String name) { this(group, task, name, 0); }
    public Thread(ThreadGroup group, Runnable task, String name, long stack) { this(group, task, name, stack, true); }
    public Thread(ThreadGroup group, Runnable task, String name, long stack, boolean inherit) { this(task, group, name.toString(), stack, inherit); }

    /** Generates a name if {@code name} is null. */
    Thread(Runnable task, ThreadGroup group, String name, long stack, boolean inherit) {
        Thread parent = currentThread();
        boolean isInstrumented = Machine.isInstrumented();
        long id = tid = isInstrumented ? parent.deriveChildId() : FIRST_SEQUENTIAL_ID + ++createdCount;
        this.name = name != null ? name : "Thread-" + (isInstrumented ? id : unnamedCount++);
        this.task = task;
        stackSize = stack;
        this.group = group != null ? group : parent.group;
        priority = parent.priority;
        daemon = parent.daemon;
        if (inherit && parent.inheritableThreadLocals != null) {
            inheritableThreadLocals = ThreadLocal.createInheritedMap(parent.inheritableThreadLocals);
        }
    }

    /** Returns an id that no other thread has. A shared counter would order the threads that use it. */
    private long deriveChildId() {
        if (childCount == MAX_CHILDREN) throw Machine.reportUnsupported("creating more than 1023 threads in one thread");
        return FIRST_DERIVED_ID + tid * (MAX_CHILDREN + 1) + ++childCount;
    }

    void makeVirtual() {
        virtualMonitor = new Object();
        priority = NORM_PRIORITY;
        daemon = true;
    }

    private Object getLifecycleMonitor() {
        Object monitor = virtualMonitor;
        return monitor != null ? monitor : this;
    }

    public static Builder.OfPlatform ofPlatform() { return new ThreadBuilder(false); }
    public static Builder.OfVirtual ofVirtual() { return new ThreadBuilder(true); }
    public static Thread startVirtualThread(Runnable task) { return ofVirtual().start(task); }

    public static native Thread currentThread();
    public static native int activeCount();
    public static native void yield();
    public static native void onSpinWait();
    public static native boolean holdsLock(Object monitor);

    public void start() {
        prepareStart();
        synchronized (getLifecycleMonitor()) {
            if ((int) STATUS.getOpaque(this) != UNSTARTED) throw new IllegalThreadStateException();
            // LockSupport does not guarantee an unpark before start. HotSpot keeps it only for a virtual thread.
            if (Machine.isInstrumented() || !isVirtual()) PERMIT.setOpaque(this, 0);
            STATUS.setVolatile(this, ALIVE);
            spawnThread(daemon, stackSize);
        }
    }

    /** May end a test's set-up, which an instrumented thread then continues. */
    private native void prepareStart();

    private native void spawnThread(boolean daemon, long stackSize);

    public void run() {
        if (task != null) task.run();
    }

    /** The entry point of a started thread: calls run, handles an uncaught exception, and terminates. */
    private void runThreadBody() throws Throwable {
        try {
            run();
        } catch (Throwable exception) {
            handleUncaughtException(exception);
            if (hasUnhandledException) throw exception;
        }
        markTerminated();
    }

    private void handleUncaughtException(Throwable exception) {
        try {
            getUncaughtExceptionHandler().uncaughtException(this, exception);
        } catch (Throwable ignored) {
            // UncaughtExceptionHandler specifies that an exception from the handler is ignored.
        }
    }

    private void markTerminated() {
        Object monitor = getLifecycleMonitor();
        synchronized (monitor) {
            STATUS.setRelease(this, TERMINATED);
            monitor.notifyAll();
        }
    }

    private boolean isTerminated() { return (int) STATUS.getAcquire(this) == TERMINATED; }

    public final boolean isAlive() { return (int) STATUS.getAcquire(this) == ALIVE; }

    public State getState() {
        int status = (int) STATUS.getAcquire(this);
        return status == UNSTARTED ? State.NEW : status == TERMINATED ? State.TERMINATED : State.values()[getStateOrdinal()];
    }

    /** Returns the ordinal of this live thread's {@link State}. */
    private native int getStateOrdinal();

    public final void join() throws InterruptedException { joinUntil(Machine.NO_DEADLINE); }
    public final void join(long millis) throws InterruptedException { join(millis, 0); }
    public final void join(long millis, int nanos) throws InterruptedException { joinUntil(computeDeadline(millis, nanos)); }

    public final boolean join(Duration duration) throws InterruptedException {
        long nanos = toSaturatedNanos(duration);
        int status = (int) STATUS.getAcquire(this);
        if (status == UNSTARTED) throw new IllegalThreadStateException("Thread not started");
        if (status == TERMINATED || nanos <= 0) return status == TERMINATED;
        joinUntil(Machine.computeDeadline(nanos));
        return isTerminated();
    }

    private void joinUntil(long deadline) throws InterruptedException {
        Object monitor = getLifecycleMonitor();
        synchronized (monitor) {
            // A spurious return would only repeat the wait.
            for (boolean isBeforeDeadline = true; isBeforeDeadline && isAlive(); ) {
                try {
                    isBeforeDeadline = waitOnMonitor(monitor, deadline, false);
                } finally {
                    // The JDK joins a virtual thread by parking, which consumes the caller's permit.
                    if (monitor != this) PERMIT.getAndSetAcquire(currentThread(), 0);
                }
            }
        }
    }

    /** Implements Object.wait, and returns false if {@code deadline} has passed. */
    static boolean waitOnMonitor(Object monitor, long deadline, boolean mayReturnSpuriously) throws InterruptedException {
        if (!holdsLock(monitor)) throw new IllegalMonitorStateException("current thread is not owner");
        if (interrupted()) throw new InterruptedException();
        int wakeup = currentThread().awaitNotification(deadline, monitor, mayReturnSpuriously);
        if (wakeup == FLAG_SET) throw consumeInterrupt(null);
        return wakeup != TIMED_OUT;
    }

    private static InterruptedException consumeInterrupt(String message) {
        currentThread().interrupted = false;
        return new InterruptedException(message);
    }

    // Each of these blocks the current thread, which must be this, at most until it is interrupted.
    private native int awaitInterrupt(long deadline);
    private native int awaitPermit(long deadline);
    private native int awaitNotification(long deadline, Object monitor, boolean mayReturnSpuriously);

    public static void sleep(long millis) throws InterruptedException { sleep(millis, 0); }
    public static void sleep(long millis, int nanos) throws InterruptedException { sleepUntil(computeDeadline(millis, millis == 0 && nanos == 0 ? 1 : nanos)); }

    public static void sleep(Duration duration) throws InterruptedException {
        long nanos = toSaturatedNanos(duration);
        if (nanos >= 0) sleepUntil(Machine.computeDeadline(Math.max(nanos, 1)));
    }

    private static void sleepUntil(long deadline) throws InterruptedException {
        if (currentThread().awaitInterrupt(deadline) == FLAG_SET) throw consumeInterrupt("sleep interrupted");
    }

    private static long toSaturatedNanos(Duration duration) { return TimeUnit.NANOSECONDS.convert(duration); }

    /** Returns the deadline of a timeout, or NO_DEADLINE if {@code millis} and {@code nanos} are both 0. */
    static long computeDeadline(long millis, int nanos) {
        if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
        if (nanos < 0 || nanos > 999_999) throw new IllegalArgumentException("nanosecond timeout value out of range");
        if (millis == 0 && nanos == 0) return Machine.NO_DEADLINE;
        return Machine.computeDeadline(millis < Long.MAX_VALUE / 2_000_000 ? millis * 1_000_000 + nanos : Long.MAX_VALUE);
    }

    /** Waits for the permit for at most {@code nanos}, or indefinitely if {@code nanos} is 0. */
    static void park(long nanos) {
        Thread self = currentThread();
        int wakeup = self.awaitPermit(nanos == 0 ? Machine.NO_DEADLINE : Machine.computeDeadline(nanos));
        if (wakeup == FLAG_SET) PERMIT.getAndSetAcquire(self, 0);
    }

    /** Uses an atomic exchange, so that park synchronizes with every unpark whose permit it consumes. */
    static void unpark(Thread thread) {
        PERMIT.getAndSetRelease(thread, 1);
        Machine.wakeThread(thread);
    }

    public void interrupt() {
        interrupted = true;
        unpark(this);
    }

    public boolean isInterrupted() { return interrupted; }

    public static boolean interrupted() {
        Thread self = currentThread();
        if (!self.interrupted) return false;
        self.interrupted = false;
        return true;
    }

    public final long threadId() { return tid; }
    public long getId() { return tid; }
    public final String getName() { return name; }
    public final synchronized void setName(String name) { this.name = name.toString(); }
    public final int getPriority() { return priority; }
    public final boolean isDaemon() { return daemon; }
    public final boolean isVirtual() { return virtualMonitor != null; }
    public final ThreadGroup getThreadGroup() { return isTerminated() ? null : group != null ? group : ThreadGroup.MAIN; }
    public void setContextClassLoader(ClassLoader loader) { contextClassLoader = loader; }
    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) { this.handler = handler; }
    public UncaughtExceptionHandler getUncaughtExceptionHandler() { return isTerminated() ? null : handler != null ? handler : getThreadGroup(); }
    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) { defaultHandler = handler; }
    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() { return defaultHandler; }
    public static void dumpStack() { new Exception("Stack trace").printStackTrace(); }

    public ClassLoader getContextClassLoader() {
        return contextClassLoader != null ? contextClassLoader : ClassLoader.getSystemClassLoader();
    }

    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) throw new IllegalArgumentException();
        if (!isVirtual()) this.priority = priority;
    }

    public final void setDaemon(boolean isDaemon) {
        if (isVirtual() && !isDaemon) throw new IllegalArgumentException("a virtual thread is always a daemon");
        if (isAlive()) throw new IllegalThreadStateException();
        daemon = isDaemon;
    }

    public StackTraceElement[] getStackTrace() {
        if (this != currentThread()) throw Machine.reportUnsupported("another thread's stack trace");
        return new Throwable().getStackTrace();
    }

    protected Object clone() throws CloneNotSupportedException { throw new CloneNotSupportedException(); }

    public String toString() {
        ThreadGroup group = getThreadGroup();
        return "Thread[" + name + "," + priority + "," + (group != null ? group.getName() : "") + "]";
    }

    // ThreadLocal calls these methods in releases after JDK 17.
    static Thread currentCarrierThread() { return currentThread(); }
    ThreadLocal.ThreadLocalMap threadLocals() { return threadLocals; }
    void setThreadLocals(ThreadLocal.ThreadLocalMap map) { threadLocals = map; }
    ThreadLocal.ThreadLocalMap inheritableThreadLocals() { return inheritableThreadLocals; }
    void setInheritableThreadLocals(ThreadLocal.ThreadLocalMap map) { inheritableThreadLocals = map; }

    // ScopedValue calls these methods. Thread.class is its sentinel for no bindings.
    static Object scopedValueBindings() { return currentThread().scopedValueBindings == null ? Thread.class : currentThread().scopedValueBindings; }
    static void setScopedValueBindings(Object bindings) { currentThread().scopedValueBindings = bindings; }
    static Object[] scopedValueCache() { return currentThread().scopedValueCache; }
    static void setScopedValueCache(Object[] cache) { currentThread().scopedValueCache = cache; }
    static void ensureMaterializedForStackWalk(Object bindings) {}
}
