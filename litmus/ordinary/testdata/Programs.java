import java.util.concurrent.CountDownLatch;

/** Classes with a main method. */
public class Programs {
    static int data;
    static volatile boolean flag;

    static Thread startThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        return thread;
    }

    static void blockForever() {
        while (!flag) Thread.onSpinWait();
    }

    public static class Sequential {
        public static void main(String[] arguments) {
            for (int i = 0; i < 2_000_000; i++) data++; // exceeds the step bound of an instrumented thread
            assert data == 2_000_000 && arguments.length == 0;
        }
    }

    public static class LostUpdate {
        public static void main(String[] arguments) throws InterruptedException {
            Thread thread = startThread(() -> data++);
            data++;
            thread.join();
            assert data == 2;
        }
    }

    public static class Printing {
        public static void main(String[] arguments) throws InterruptedException {
            Thread thread = startThread(() -> System.out.println("data " + ++data));
            System.err.println(Thread.currentThread().getName());
            thread.join();
            assert data == 1 && Thread.currentThread().getName().equals("main");
        }
    }

    public static class ThreadFailsAfterMain {
        public static void main(String[] arguments) {
            Thread main = Thread.currentThread();
            startThread(() -> {
                try {
                    main.join();
                } catch (InterruptedException e) {
                    return;
                }
                throw new IllegalStateException();
            });
        }
    }

    public static class ThreadNeverEnds {
        public static void main(String[] arguments) { startThread(Programs::blockForever); }
    }

    public static class DaemonNeverEnds {
        public static void main(String[] arguments) {
            Thread thread = new Thread(Programs::blockForever);
            thread.setDaemon(true);
            thread.start();
        }
    }

    public static class WaitsAlone {
        public static void main(String[] arguments) throws InterruptedException { new CountDownLatch(1).await(); }
    }

    public static class ExitEndsThreads {
        public static void main(String[] arguments) {
            startThread(Programs::blockForever);
            startThread(() -> {
                try {
                    Thread.sleep(3_600_000);
                } catch (InterruptedException e) {
                    return;
                }
                throw new IllegalStateException();
            });
            System.exit(0);
        }
    }

    public static class ExitStatus {
        public static void main(String[] arguments) {
            startThread(() -> flag = true);
            System.exit(flag ? 3 : 0);
        }
    }

    public static class InitializerStartsThread {
        static final Thread THREAD = startThread(new Task());

        public static void main(String[] arguments) throws InterruptedException {
            THREAD.join();
            assert data == 1;
        }
    }

    static class Task implements Runnable {
        public void run() { data = 1; }
    }

    public static class InitializerDeadlocks {
        static {
            try {
                startThread(() -> data = 1).join(); // the lambda's body needs this class
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        public static void main(String[] arguments) {}
    }

    /** The code before the first start is set-up, and its frames, monitors and values continue in each tier. */
    public static class ResumesSetUp {
        final long number;

        ResumesSetUp(long number, double fraction) {
            this.number = number;
            data += 7 + startAndCount(fraction > 0 ? "ab" : "", 1L << 40);
        }

        static synchronized int startAndCount(String text, long large) {
            int count = 0;
            for (int i = 0; i < 2; i++) count += startThread(() -> { synchronized (ResumesSetUp.class) { assert flag; } }) == null ? 0 : text.length();
            flag = large == 1L << 40;
            return count;
        }

        public static void main(String[] arguments) {
            System.setProperty("key", "only set-up may change it");
            int processorCount = Runtime.getRuntime().availableProcessors();
            try {
                assert 3 + new ResumesSetUp(5, 0.5).number == 8 && data == 11;
                throw new ArithmeticException();
            } catch (ArithmeticException e) {
                if (processorCount >= 8) System.exit(8);
            }
        }
    }

    public static class DropsWeakKey {
        public static void main(String[] arguments) {
            Object key = new Object();
            java.lang.ref.WeakReference<Object> reference = new java.lang.ref.WeakReference<>(key);
            startThread(() -> { assert reference.get() != null; });
            data = key.equals(key) ? 1 : 0;
        }
    }

    public static class GuardedLoop {
        public static void main(String[] arguments) throws InterruptedException {
            CountDownLatch latch = new CountDownLatch(1);
            startThread(() -> { for (int i = 0; i < 4; i++) flag = !flag; latch.countDown(); });
            assert latch.await(5, java.util.concurrent.TimeUnit.SECONDS);
        }
    }

    public static class DefinesClass extends ClassLoader {
        /** The class file of "interface I extends Runnable". */
        static final String CLASS_FILE = "\312\376\272\276\0\0\0\64\0\7\1\0\1I\7\0\1\1\0\20java/lang/Object\7\0\3\1\0\22java/lang/Runnable\7\0\5"
            + "\6\0\0\2\0\4\0\1\0\6\0\0\0\0\0\0";

        public static void main(String[] arguments) throws ClassNotFoundException {
            byte[] bytes = CLASS_FILE.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
            Class<?> defined = new DefinesClass().defineClass("I", bytes, 0, bytes.length);
            assert Runnable.class.isAssignableFrom(defined) && Class.forName("I") == defined;
        }
    }

    public static class ShutdownHook {
        public static void main(String[] arguments) { Runtime.getRuntime().addShutdownHook(new Thread()); }
    }

    public static class NotAnEntryPoint {
        static void main(int argument) {}
    }
}
