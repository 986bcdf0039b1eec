package publication;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A clone published by a race has its length")
@Outcome(id = {"-1", "3"}, expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "The array had the wrong length or contents")
@State
public class ClonedArray {
    final int[] original = {1, 2, 3};
    int[] shared;

    @Actor
    public void writer() {
        shared = original.clone();
    }

    @Actor
    public void reader(I_Result r) {
        int[] seen = shared;
        r.r1 = seen == null ? -1 : seen.length;
    }
}
