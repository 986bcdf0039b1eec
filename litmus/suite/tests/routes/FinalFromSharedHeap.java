package routes;

import static org.openjdk.jcstress.annotations.Expect.*;

import jmmcheck.Heap;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A final field is set in an object from the shared heap")
@Outcome(id = {"-1", "7"}, expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "The final field was seen before it was set")
@Heap(noTlab = true)
@State
public class FinalFromSharedHeap {
    static class Box {
        final int value;

        Box(int value) { this.value = value; }
    }

    Box shared;

    @Actor
    public void writer() {
        shared = new Box(7);
    }

    @Actor
    public void reader(I_Result r) {
        Box seen = shared;
        r.r1 = seen == null ? -1 : seen.value;
    }
}
