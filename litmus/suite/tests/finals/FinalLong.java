package finals;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A final long is set even if its object is published by a race")
@Outcome(id = {"-1", "7"}, expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "The final field was seen before it was set")
@State
public class FinalLong {
    static class Box {
        final long value;

        Box(long value) { this.value = value; }
    }

    Box shared;

    @Actor
    public void writer() {
        shared = new Box(7);
    }

    @Actor
    public void reader(I_Result r) {
        Box seen = shared;
        r.r1 = seen == null ? -1 : (int) seen.value;
    }
}
