import java.util.*;
import java.util.concurrent.*;

public class Pools {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int n : new int[] {1, 2, 0, 4}) tasks.add(() -> 12 / n);
        for (Future<Integer> result : pool.invokeAll(tasks)) {
            try {
                System.out.println(result.get());
            } catch (ExecutionException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).join());
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        System.out.println(timer.schedule(() -> Thread.currentThread().getName(), 5, TimeUnit.MILLISECONDS).get());
        timer.shutdownNow();
        try {
            new CompletableFuture<>().get(2, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            System.out.println(e);
        }
    }
}
