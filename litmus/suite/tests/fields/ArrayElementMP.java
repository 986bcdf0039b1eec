package fields;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;

@JCStressTest
@Description("A volatile field publishes a store to an array element")
@Outcome(id = "1, 0", expect = FORBIDDEN, desc = "The flag was seen without the element")
@Outcome(expect = ACCEPTABLE)
@State
public class ArrayElementMP {
    final int[] data = new int[2];
    volatile int flag;

    @Actor
    public void writer() {
        data[1] = 1;
        flag = 1;
    }

    @Actor
    public void reader(II_Result r) {
        r.r1 = flag;
        r.r2 = data[1];
    }
}
