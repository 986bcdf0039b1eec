import static java.util.concurrent.TimeUnit.*;
import static org.junit.Assert.*;

import java.util.concurrent.*;
import org.junit.*;

/** Each test waits for a writer, and then needs its store. */
public class Timeouts {
    public abstract static class Base {
        volatile int value;
        Throwable failure;
        final CountDownLatch latch = new CountDownLatch(1);
        final BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        final FutureTask<Void> future = new FutureTask<>(() -> {}, null);

        Thread startWriter(Runnable signal) {
            Thread thread = new Thread(() -> { value = 1; signal.run(); });
            thread.start();
            return thread;
        }

        boolean awaitLatch() throws InterruptedException {
            try {
                return latch.await(5, SECONDS);
            } finally {
                failure = null;
            }
        }

        synchronized void notifyWaiter() { notifyAll(); }

        synchronized boolean awaitValue(long millis) throws InterruptedException {
            for (long deadline = System.nanoTime() + millis * 1_000_000; value == 0; wait(millis)) {
                if (System.nanoTime() - deadline >= 0) return false;
            }
            return true;
        }

        @After public void checkValue() { assertEquals(1, value); }
    }

    public static class Guards extends Base {
        @Test public void asserted() throws Exception { startWriter(latch::countDown); assertTrue(latch.await(5, SECONDS)); }
        @Test public void assertedLater() throws Exception { startWriter(latch::countDown); boolean isDone = latch.await(5, SECONDS); failure = null; assert isDone; }
        @Test public void assertedByCaller() throws Exception { startWriter(latch::countDown); assertFalse(!awaitLatch()); }
        @Test public void failsInBranch() throws Exception { startWriter(latch::countDown); if (!latch.await(5, SECONDS)) fail("value " + value); }
        @Test public void recordsFailure() throws Exception { startWriter(latch::countDown); if (!latch.await(5, SECONDS)) failure = new Error(); }
        @Test public void countChecked() throws Exception { startWriter(latch::countDown); latch.await(5, SECONDS); assertEquals(0, latch.getCount()); }
        @Test public void elementChecked() throws Exception { startWriter(() -> queue.add("a")); assertTrue(queue.poll(5, SECONDS) != null); }
        @Test public void exceptionUncaught() throws Exception { startWriter(future); future.get(5, SECONDS); }
        @Test public void exceptionRecorded() { startWriter(future); try { future.get(5, SECONDS); } catch (Exception e) { failure = e; } }
        @Test public void livenessCheckedByHelper() throws Exception { Thread thread = startWriter(() -> {}); thread.join(1000); assertEnded(thread); }
        @Test public void monitorDeadline() throws Exception { startWriter(this::notifyWaiter); assertTrue(awaitValue(5000)); }
        @Test(timeout = 2000) public void retriedWithinTestTimeout() throws Exception { startWriter(latch::countDown); while (!latch.await(5, SECONDS)) {} }
        @Test public void ignoredForAMinute() throws Exception { startWriter(latch::countDown); latch.await(1, MINUTES); }

        @Test public void pollsUntilDeadline() throws Exception {
            startWriter(() -> {});
            for (long deadline = System.currentTimeMillis() + 5000; value == 0 && System.currentTimeMillis() < deadline; ) Thread.sleep(10);
        }

        @Test public void outlastedByIgnoredTimeout() throws Exception {
            CountDownLatch gate = new CountDownLatch(1);
            startWriter(new FutureTask<>(() -> { gate.await(9, SECONDS); latch.countDown(); return null; }));
            gate.countDown();
            assertTrue(latch.await(5, SECONDS));
        }

        @Test public void precedesSleeps() throws Exception {
            startWriter(new FutureTask<>(() -> { latch.countDown(); Thread.sleep(10_000); for (int i = 0; i < 4; i++) Thread.sleep(900); return null; }));
            assertTrue(latch.await(2, SECONDS));
        }

        static void assertEnded(Thread thread) { assertFalse(thread.isAlive()); }
    }

    public static class Ignored extends Base {
        @Test public void join() throws Exception { startWriter(() -> {}).join(1000); }
        @Test public void joinThenInterrupt() throws Exception { Thread thread = startWriter(() -> {}); thread.join(1000); if (thread.isAlive()) thread.interrupt(); }
        @Test public void dropped() throws Exception { startWriter(latch::countDown); latch.await(1, SECONDS); }
        @Test public void droppedByCaller() throws Exception { startWriter(latch::countDown); awaitLatch(); }
        @Test public void printed() throws Exception { startWriter(latch::countDown); boolean isDone = latch.await(30, SECONDS); System.out.println("done: " + isDone); }
        @Test public void tolerated() throws Exception { startWriter(() -> queue.add("a")); String element = queue.poll(5, SECONDS); if (element != null) assertEquals("a", element); }
        @Test public void exceptionSwallowed() throws Exception { startWriter(future); try { future.get(5, SECONDS); } catch (TimeoutException e) {} }
        @Test public void monitorDeadline() throws Exception { startWriter(this::notifyWaiter); awaitValue(5000); }
        @Test public void guardOutlastedBySleeps() throws Exception {
            startWriter(new FutureTask<>(() -> { for (int i = 0; i < 6; i++) Thread.sleep(900); latch.countDown(); return null; }));
            assertTrue(latch.await(3, SECONDS));
        }

        @Test public void sleep() throws Exception { startWriter(() -> {}); SECONDS.sleep(1); }
    }
}
