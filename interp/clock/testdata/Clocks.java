import static java.util.concurrent.TimeUnit.*;

import java.time.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.*;

public class Clocks {
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class Base {
        int x, y;
        volatile boolean flag;
        volatile long timestamp;

        static void sleep(long millis) {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        static boolean await(CountDownLatch latch, long seconds) {
            try {
                return latch.await(seconds, SECONDS);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @JCStressTest @State
    public static class Unused extends Base {
        final AtomicLong total = new AtomicLong();

        @Actor public void first() {
            long start = System.nanoTime();
            flag = true;
            total.addAndGet(System.nanoTime() - start);
            String message = String.format("%d", System.nanoTime()) + System.nanoTime();
            if (Long.valueOf(1000 + x) == 0 || "other".charAt(0) == 0) System.out.println(message);
            System.out.println("took " + (System.nanoTime() - start) / 1e6 + " ms");
        }
        @Actor public void second(Z_Result r) { r.r1 = flag; }
    }

    @JCStressTest @State
    public static class StoreBuffering extends Base {
        @Actor public void first(II_Result r) { long start = System.nanoTime(); x = 1; sleep(1); if (System.nanoTime() > start) r.r1 = y; }
        @Actor public void second(II_Result r) { long start = System.nanoTime(); y = 1; sleep(1); if (System.nanoTime() > start) r.r2 = x; }
    }

    @JCStressTest @State
    public static class LoadBuffering extends Base {
        @Actor public void first(II_Result r) { int seen = x; if (System.nanoTime() % 2 == 0) y = 1; r.r1 = seen; }
        @Actor public void second(II_Result r) { int seen = y; if (System.currentTimeMillis() % 2 == 0) x = 1; r.r2 = seen; }
    }

    @JCStressTest @State
    public static class Monotonic extends Base {
        @Actor public void first(I_Result r) { long start = System.nanoTime(); r.r1 = Long.compare(System.nanoTime(), start); }
    }

    @JCStressTest @State
    public static class Thresholds extends Base {
        @Actor public void first(ZZZ_Result r) {
            long start = System.currentTimeMillis();
            sleep(10);
            long elapsed = System.currentTimeMillis() - start;
            r.r1 = elapsed >= 10;
            r.r2 = elapsed > 20;
            r.r3 = elapsed > 30;
        }
    }

    @JCStressTest @State
    public static class MonotonicAcrossThreads extends Base {
        @Actor public void first() { sleep(10); timestamp = System.nanoTime(); }
        @Actor public void second(I_Result r) { long seen = timestamp; r.r1 = seen == 0 ? 2 : Long.compare(System.nanoTime(), seen); }
    }

    @JCStressTest @State
    public static class ObservesSleepOfOtherThread extends Base {
        final long start = System.nanoTime();

        @Actor public void first() { sleep(100); synchronized (this) { x = 1; } }
        @Actor public void second(IZ_Result r) { synchronized (this) { r.r1 = x; } r.r2 = System.nanoTime() - start >= 100_000_000; }
    }

    @JCStressTest @State
    public static class OrderOfStoredReadings extends Base {
        long left, right;

        @Actor public void first() { left = System.nanoTime(); }
        @Actor public void second() { right = System.nanoTime(); }
        @Arbiter public void compare(I_Result r) { r.r1 = Long.compare(left, right); }
    }

    @JCStressTest @State
    public static class ArbiterFollowsSleep extends Base {
        @Actor public void first() { timestamp = System.nanoTime(); sleep(10); }
        @Arbiter public void compare(Z_Result r) { r.r1 = System.nanoTime() - timestamp >= 10_000_000; }
    }

    @JCStressTest @State
    public static class BoxedTimestamp extends Base {
        volatile Long boxed;

        @Actor public void first() { long start = System.nanoTime(); boxed = 1000 + System.nanoTime() - start; }
        @Actor public void second(I_Result r) { Long seen = boxed; r.r1 = seen == null ? 0 : seen < 5000 ? 1 : 2; }
    }

    @JCStressTest @State
    public static class Expiry extends Base {
        @Actor public void first() { timestamp = System.currentTimeMillis() + 500; }
        @Actor public void second(I_Result r) { long expiry = timestamp; r.r1 = expiry == 0 ? 0 : System.currentTimeMillis() < expiry ? 1 : 2; }
    }

    @JCStressTest @State
    public static class Text extends Base {
        @Actor public void first(Z_Result r) { r.r1 = String.valueOf(System.nanoTime()).endsWith("7"); }
        @Arbiter public void arbiter(Z_Result r) { r.r1 |= Long.valueOf(System.nanoTime()).toString().isEmpty(); }
    }

    @JCStressTest @State
    public static class Instants extends Base {
        @Actor public void first(Z_Result r) { Instant start = Instant.now(); r.r1 = Instant.now().isBefore(start); }
    }

    @JCStressTest @State
    public static class NearDeadline extends Base {
        @Actor public void first(Z_Result r) {
            long deadline = System.nanoTime() + 1_000_000;
            while (!(r.r1 = flag) && System.nanoTime() < deadline) Thread.onSpinWait();
        }
        @Actor public void second() { flag = true; }
    }

    @JCStressTest @State
    public static class DistantDeadline extends Base {
        @Actor public void first(ZZ_Result r) {
            long deadline = System.nanoTime() + HOURS.toNanos(1);
            while (!flag && System.nanoTime() < deadline) sleep(10);
            r.r1 = flag;
            while (x == 0 && System.nanoTime() < deadline) LockSupport.parkNanos(1000);
            r.r2 = System.nanoTime() >= deadline;
        }
        @Actor public void second() { flag = true; }
    }

    @JCStressTest @State
    public static class DeadlockDespiteReadings extends Base {
        @Actor public void first(I_Result r) {
            long last = System.nanoTime();
            while (!flag) last = System.nanoTime();
            timestamp = last;
        }
    }

    @JCStressTest @State
    public static class SleepsOutlastTimeout extends Base {
        final CountDownLatch latch = new CountDownLatch(1);

        @Actor public void first() { for (int i = 0; i < 7; i++) sleep(10_000); latch.countDown(); }
        @Actor public void second(Z_Result r) { r.r1 = await(latch, 65); }
    }

    @JCStressTest @State
    public static class PollsOutlastTimeout extends Base {
        final CountDownLatch latch = new CountDownLatch(1);

        @Actor public void first() { for (int i = 0; i < 14 && !flag; i++) sleep(5000); latch.countDown(); }
        @Actor public void second(Z_Result r) { r.r1 = await(latch, 65); flag = true; }
    }

    @JCStressTest @State
    public static class PollsTakeTime extends Base {
        @Actor public void first(Z_Result r) {
            long start = System.nanoTime();
            int count = 0;
            for (; count < 10 && !flag; count++) sleep(1);
            r.r1 = System.nanoTime() - start >= count * 1_000_000L;
        }
        @Actor public void second() { flag = true; }
    }

    @JCStressTest @State
    public static class TimeoutOutlastsSleeps extends Base {
        final CountDownLatch latch = new CountDownLatch(1);

        @Actor public void first() { for (int i = 0; i < 7; i++) sleep(10_000); latch.countDown(); }
        @Actor public void second(Z_Result r) { r.r1 = await(latch, 600); }
    }

    @JCStressTest @State
    public static class TimedPoll extends Base {
        final SynchronousQueue<Integer> queue = new SynchronousQueue<>();

        @Actor public void first(ZZ_Result r) {
            long start = System.nanoTime();
            try {
                r.r1 = queue.poll(5, MILLISECONDS) != null;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            r.r2 = System.nanoTime() - start >= 5_000_000;
        }
        @Actor public void second() { queue.offer(1); }
    }

    @JCStressTest @State
    public static class SeedsReadNoClock extends Base {
        @Actor public void first(Z_Result r) { new java.util.Random(); r.r1 = flag; }
        @Actor public void second() { flag = true; }
    }
}
