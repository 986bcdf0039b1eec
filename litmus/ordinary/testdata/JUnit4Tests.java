import static org.junit.Assert.*;

import java.util.concurrent.Executors;
import org.junit.*;
import org.junit.rules.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;

public class JUnit4Tests {
    public abstract static class Base {
        static String log = "";

        @BeforeClass public static void beforeBaseClass() { log += "A"; }
        @Before public void beforeBase() { log += "D"; }
        @Before public void overridden() { log += "?"; }
        @Test public void inherited() throws InterruptedException {
            Thread thread = new Thread(() -> log += "H");
            thread.start();
            thread.join();
        }
        @After public void afterBase() { log += "J"; }
        @AfterClass public static void afterBaseClass() { assertEquals("ABCDEFGHIJK", log); }
    }

    public static class Lifecycle extends Base {
        @BeforeClass public static void beforeClass() { log += "B"; }
        public Lifecycle() { log += "C"; }
        @Override public void overridden() { log += "E"; }
        @Before public void b() { log += "F"; }
        @Before public void a() { log += "G"; }
        @After public void after() { log += "I"; Thread.currentThread().interrupt(); }
        @AfterClass public static void afterClass() { log += Thread.interrupted() ? "?" : "K"; }
    }

    @RunWith(JUnit4.class)
    public static class Methods {
        final ThreadLocal<String> local = new ThreadLocal<>();
        volatile int value;

        @Before public void setLocal() { local.set("main"); }

        void startWriter() { new Thread(() -> value = 1).start(); }

        @Test public void keepsThreadLocals() { startWriter(); assertEquals("main", local.get()); }
        @Test public void failsSequentially() { assertEquals(1, value); }
        @Test public void failsInThread() { new Thread(Assert::fail).start(); }
        @Ignore @Test public void ignored() { fail(); }
        @Test(expected = RuntimeException.class) public void throwsSubclass() { throw new IllegalStateException(); }
        @Test(expected = ArithmeticException.class) public void throwsOther() { throw new IllegalStateException(); }
        @Test(expected = ArithmeticException.class) public void mayNotThrow() { startWriter(); value = 1 / value; }
        @Test public void neverAssumed() { Assume.assumeTrue(false); }
        @Test public void sometimesAssumed() { startWriter(); Assume.assumeTrue(value == 1); assertEquals(1, value); }
        @Test(timeout = 1000) public void hasOwnThread() throws InterruptedException { startWriter(); Thread.sleep(1); assertNull(local.get()); }
        @Test(timeout = 10) public void exceedsTimeout() throws InterruptedException { Thread.sleep(15); Thread.sleep(15); }
        @Test public void leavesIdlePool() { ((java.util.concurrent.ThreadPoolExecutor) Executors.newFixedThreadPool(1)).prestartCoreThread(); }
        @Test public void leavesBlockedTask() { Executors.newFixedThreadPool(1).execute(() -> { while (value == 0) Thread.onSpinWait(); }); }
        @Test public void leavesIdleTimer() { new java.util.Timer(); }
        @Test public void guardsWithTimeout() throws InterruptedException { Thread thread = new Thread(); thread.start(); thread.join(1000); assertFalse(thread.isAlive()); }
        @Test public void reliesOnShortTimeout() throws InterruptedException { Thread thread = new Thread(); thread.start(); thread.join(900); assertFalse(thread.isAlive()); }
        @Test public void reliesOnSleep() throws InterruptedException { startWriter(); Thread.sleep(5000); assertEquals(1, value); }
        @Test public void exits() { System.exit(0); }
    }

    public static class FailsAfterAbort {
        @Before public void before() { Assume.assumeTrue(false); }
        @Test public void test() { throw new IllegalStateException(); }
        @After public void after() { fail(); }
    }

    @Ignore
    public static class Ignored {
        @Test public void test() { fail(); }
    }

    static int incrementTwice(int amount) throws InterruptedException {
        int[] sum = {0};
        Thread thread = new Thread(() -> sum[0] += amount);
        thread.start();
        sum[0] += amount;
        thread.join();
        return sum[0];
    }

    public static class WithRule {
        @Rule public final Timeout timeout = Timeout.millis(100);
        @Rule public final ErrorCollector errors = new ErrorCollector();
        @Test public void collects() throws InterruptedException { if (incrementTwice(1) != 2) errors.addError(new IllegalStateException()); }
        @Test public void sleeps() throws InterruptedException { Thread.sleep(60); incrementTwice(0); Thread.sleep(60); }
        @Test public void assumes() throws InterruptedException { Assume.assumeTrue(incrementTwice(1) == 2); }
        @Ignore @Test public void ignored() { fail(); }
    }

    @RunWith(Parameterized.class)
    public abstract static class RunnerBase {
        @Parameterized.Parameters public static Object[] listAmounts() { return new Object[] {0, 1}; }
        @Parameterized.Parameter public int amount;
    }

    public static class InheritsRunner extends RunnerBase {
        @Test public void test() throws InterruptedException { assertEquals(2 * amount, incrementTwice(amount)); }
    }

    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class Ordered {
        static int count;
        @Test public void first() { count++; }
        @Test public void second() { assertEquals(1, count); }
    }

    public static class Legacy extends junit.framework.TestCase {
        public void testFails() { fail(); }
    }

    public static class OtherAbort {
        @Test public void test() { throw new org.opentest4j.TestAbortedException(); }
    }

    public static class Malformed {
        @Test void test() {}
    }
}
