import java.util.concurrent.*;

public class ForkJoin extends RecursiveTask<Long> {
    final int n;

    ForkJoin(int n) { this.n = n; }

    protected Long compute() {
        if (n < 2) return (long) n;
        ForkJoinTask<Long> left = new ForkJoin(n - 1).fork();
        return new ForkJoin(n - 2).compute() + left.join();
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.println(new ForkJoinPool(3).invoke(new ForkJoin(16)));
    }
}
