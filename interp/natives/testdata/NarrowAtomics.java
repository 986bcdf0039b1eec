import java.lang.invoke.*;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.*;

@Outcome(expect = Expect.ACCEPTABLE)
class NarrowAtomics {
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    final byte[] bytes = {-1, -1};
    final int[] ints = {-1, -1};
    int x, y;

    /** A compare-and-set of a byte may fail with no atomic instruction, and so with no fence. */
    @JCStressTest @State
    public static class FailingByte extends NarrowAtomics {
        @Actor public void storeX(II_Result r) { x = 1; BYTES.compareAndSet(bytes, 0, (byte) 1, (byte) 2); r.r1 = y; }
        @Actor public void storeY(II_Result r) { y = 1; BYTES.compareAndSet(bytes, 1, (byte) 1, (byte) 2); r.r2 = x; }
    }

    @JCStressTest @State
    public static class FailingInt extends NarrowAtomics {
        @Actor public void storeX(II_Result r) { x = 1; INTS.compareAndSet(ints, 0, 1, 2); r.r1 = y; }
        @Actor public void storeY(II_Result r) { y = 1; INTS.compareAndSet(ints, 1, 1, 2); r.r2 = x; }
    }

    @JCStressTest @State
    public static class ByteSpinLock extends NarrowAtomics {
        void increment() {
            while (!BYTES.compareAndSet(bytes, 0, (byte) -1, (byte) 1)) Thread.onSpinWait();
            x++;
            BYTES.setVolatile(bytes, 0, (byte) -1);
        }

        @Actor public void runFirst() { increment(); }
        @Actor public void runSecond() { increment(); }
        @Arbiter public void readCount(I_Result r) { r.r1 = x; }
    }
}
