import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class Atomics {
    static final AtomicIntegerFieldUpdater<Atomics> HITS = AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "hits");
    static final AtomicReferenceFieldUpdater<Atomics, String> NAME = AtomicReferenceFieldUpdater.newUpdater(Atomics.class, String.class, "name");
    volatile int hits;
    volatile String name;

    public static void main(String[] args) throws Exception {
        Atomics shared = new Atomics();
        AtomicLong max = new AtomicLong();
        AtomicIntegerArray slots = new AtomicIntegerArray(3);
        LongAdder adder = new LongAdder();
        Map<Integer, Integer> map = new ConcurrentHashMap<>(), sorted = new ConcurrentSkipListMap<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        List<Thread> threads = new CopyOnWriteArrayList<>();
        for (int t = 0; t < 3; t++) {
            threads.add(new Thread(() -> {
                for (int i = 0; i < 500; i++) {
                    HITS.incrementAndGet(shared);
                    max.accumulateAndGet(i, Math::max);
                    slots.addAndGet(i % 3, i);
                    adder.add(ThreadLocalRandom.current().nextInt(2, 3));
                    map.merge(i % 50, 1, Integer::sum);
                    sorted.put(i % 4, i % 4);
                    queue.add(i);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread t : threads) t.join();
        System.out.println(shared.hits + " " + max + " " + slots + " " + adder + " " + map.get(7) + " " + sorted + " " + queue.size());
        System.out.println(NAME.compareAndSet(shared, null, "a") + " " + NAME.getAndSet(shared, "b") + " " + new AtomicBoolean().compareAndExchange(false, true));
    }
}
