import java.time.Duration;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class VirtualThreads {
    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().name("v", 1).start(() -> System.out.println(Thread.currentThread().getName() + Thread.currentThread().isVirtual())).join();
        AtomicInteger done = new AtomicInteger();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200; i++) {
                pool.submit(() -> {
                    Thread.sleep(Duration.ofMillis(2));
                    return done.incrementAndGet();
                });
            }
        }
        System.out.println(done);
    }
}
