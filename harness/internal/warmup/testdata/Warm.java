import java.lang.invoke.VarHandle;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.*;

/** In each test an actor is the first to use a cache or a class. */
public class Warm {
    enum Color { RED, GREEN }

    /** Store buffering, in which the first actor has no fence unless useCache has one. */
    @Outcome(id = "0, 0", expect = Expect.FORBIDDEN)
    @Outcome(expect = Expect.ACCEPTABLE)
    public abstract static class StoreBuffering {
        int x, y;

        abstract void useCache();

        void runFirst(II_Result r) {
            x = 1;
            useCache();
            r.r1 = y;
        }

        void runSecond(II_Result r) { y = 1; VarHandle.fullFence(); r.r2 = x; }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class SimpleName extends StoreBuffering {
        void useCache() { getClass().getSimpleName(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class EnumTable extends StoreBuffering {
        void useCache() { Color.valueOf("RED"); EnumSet.noneOf(Color.class); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class RandomProbe extends StoreBuffering {
        void useCache() { ThreadLocalRandom.current(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    /** The cache is in an object that only a static field of the test references. */
    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class StaticMap extends StoreBuffering {
        static final Map<Integer, String> MAP = new ConcurrentHashMap<>();
        void useCache() { MAP.computeIfAbsent(0, key -> ""); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class LazyStatic extends StoreBuffering {
        static volatile Object instance;
        void useCache() { if (instance == null) instance = new Object(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class Memoized extends StoreBuffering {
        static class Memo {
            volatile Object value;
            Object getValue() { return value != null ? value : (value = new Object()); }
        }
        static final Memo MEMO = new Memo();
        void useCache() { MEMO.getValue(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    /** A counter is no cache, and its barriers are in every sample. */
    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class StaticCounter extends StoreBuffering {
        static final AtomicInteger COUNTER = new AtomicInteger();
        void useCache() { if (COUNTER.incrementAndGet() != 1) throw new IllegalStateException(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    /** Every sample has a new state, whose lazily created parts are cold. */
    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class InstanceState extends StoreBuffering {
        final AtomicReference<String> name = new AtomicReference<>();
        void useCache() { if (name.get() == null) name.set(getClass().getSimpleName()); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    /** The test's own stores to static fields do not survive the warm-up. */
    @JCStressTest @State
    @Outcome(id = "0, 0", expect = Expect.FORBIDDEN)
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class StaticFields {
        static int x, y;
        @Actor public void first(II_Result r) { x = 1; getClass().getSimpleName(); r.r1 = y; }
        @Actor public void second(II_Result r) { y = 1; VarHandle.fullFence(); r.r2 = x; }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class Initializers {
        static int count;
        static class Left { static int value = ++count; }
        static class Right { static int value = ++count; }
        int x, y;
        @Actor public void first(II_Result r) { x = 1; int unused = Left.value; r.r1 = y; }
        @Actor public void second(II_Result r) { y = 1; int unused = Right.value; r.r2 = x; }
    }

    /** The forbidden outcome needs Warmed to be initialised, and Cold not to be. */
    @JCStressTest @State
    @Outcome(id = "0, 0, 1", expect = Expect.FORBIDDEN)
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class PartlyWarm {
        static int count;
        static class Warmed { static int value = ++count; }
        static class Cold { static int value = ++count; }
        int x, y;
        @Actor public void first(III_Result r) { x = 1; int unused = Warmed.value; r.r1 = y; }
        @Actor public void second(III_Result r) {
            int before = count;
            r.r3 = Cold.value > before ? 1 : 0;
            y = 1;
            VarHandle.fullFence();
            r.r2 = x;
        }
    }

    /** The test asserts that its actor runs the initialiser, so no warm state applies. */
    @JCStressTest @State
    @Outcome(id = "0, 1", expect = Expect.ACCEPTABLE)
    public static class FirstUse {
        static int count;
        static class Lazy { static int value = ++count; }
        @Actor public void use(II_Result r) { r.r1 = count; int unused = Lazy.value; r.r2 = count; }
    }

    @JCStressTest @State
    @Outcome(id = "1", expect = Expect.ACCEPTABLE)
    public static class ThreadLocalValue {
        static final ThreadLocal<Integer> LOCAL = ThreadLocal.withInitial(() -> 0);
        @Actor public void increment(I_Result r) { LOCAL.set(LOCAL.get() + 1); r.r1 = LOCAL.get(); }
    }

    /** Only the first set allocates an entry, with a barrier. */
    @JCStressTest @State
    @Outcome(id = "1, 0", expect = Expect.FORBIDDEN)
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class StaticThreadLocal {
        static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
        int x, y;
        @Actor public void write() { x = 1; LOCAL.set(""); y = 1; }
        @Actor public void read(II_Result r) { r.r1 = y; VarHandle.fullFence(); r.r2 = x; }
    }

    @JCStressTest @JCStressMeta(StaticThreadLocal.class) @State
    public static class InstanceThreadLocal {
        final ThreadLocal<String> local = new ThreadLocal<>();
        int x, y;
        @Actor public void write() { x = 1; local.set(""); y = 1; }
        @Actor public void read(II_Result r) { r.r1 = y; VarHandle.fullFence(); r.r2 = x; }
    }

    /** The second call stores only to the entry that the first has allocated. */
    @JCStressTest @Outcome(expect = Expect.ACCEPTABLE) @State
    public static class ThreadLocalGetThenSet {
        final ThreadLocal<String> local = new ThreadLocal<>();
        void markThread() { if (local.get() == null) local.set(""); }
        @Actor public void first(I_Result r) { markThread(); }
        @Actor public void second() { markThread(); }
    }

    /** Only a reordering leads to the cache. */
    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class BehindWeakOutcome extends StoreBuffering {
        int data, flag;
        void useCache() { getClass().getSimpleName(); }
        @Actor public void first(II_Result r) { r.r1 = 1; if (flag == 1) { VarHandle.fullFence(); if (data == 0) runFirst(r); } }
        @Actor public void second(II_Result r) { data = 1; flag = 1; runSecond(r); }
    }

    /** Only an interleaving that no warm-up sample has passes true to useCache. */
    @Outcome(id = "0, 0", expect = Expect.FORBIDDEN)
    @Outcome(expect = Expect.ACCEPTABLE)
    public abstract static class RareFill {
        volatile int step;
        int x, y;

        abstract void useCache(boolean isRare);

        void runFirst(II_Result r) {
            int expected = 1;
            while (expected <= 7 && step == expected) expected++;
            x = 1;
            useCache(expected > 7);
            r.r1 = expected > 7 ? y : 1;
        }

        void runSecond(II_Result r) {
            for (int i = 1; i <= 7; i++) step = i;
            y = 1;
            VarHandle.fullFence();
            r.r2 = x;
        }
    }

    @JCStressTest @JCStressMeta(RareFill.class) @State
    public static class RareEntry extends RareFill {
        static final Map<Integer, Integer> MAP = new ConcurrentHashMap<>();
        void useCache(boolean isRare) { MAP.computeIfAbsent(isRare ? 1 : 0, key -> key); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(RareFill.class) @State
    public static class RareFirstStore extends RareFill {
        static final String NAME = String.class.getSimpleName();
        void useCache(boolean isRare) { (isRare ? Integer.class : String.class).getSimpleName(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class LazySetter extends StoreBuffering {
        static volatile Object value;
        static void setValue() { value = ""; }
        void useCache() { if (value == null) setValue(); }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @JCStressMeta(StoreBuffering.class) @State
    public static class LazyElement extends StoreBuffering {
        static final Object[] TABLE = new Object[1];
        void useCache() { if (TABLE[0] == null) synchronized (TABLE) { TABLE[0] = ""; } }
        @Actor public void first(II_Result r) { runFirst(r); }
        @Actor public void second(II_Result r) { runSecond(r); }
    }

    @JCStressTest @State
    @Outcome(id = "false", expect = Expect.ACCEPTABLE)
    public static class FailingUpdate {
        static final AtomicInteger VALUE = new AtomicInteger();
        @Actor public void update(Z_Result r) { r.r1 = VALUE.compareAndSet(1, 2); }
    }

    /** Only a model that reorders two loads of one cell reaches the call, which no warm-up sample does. */
    @JCStressTest @State @Outcome(expect = org.openjdk.jcstress.annotations.Expect.ACCEPTABLE)
    public static class BehindIncoherentLoads {
        static final java.util.Map<String, String> CACHE = new java.util.concurrent.ConcurrentHashMap<>();
        final java.util.List<String> list = new java.util.ArrayList<>(1);

        @Actor public void first() { list.add("a"); }
        @Actor public void second(I_Result r) { if (!list.isEmpty() && list.isEmpty()) CACHE.putIfAbsent("a", "b"); }
    }
}
