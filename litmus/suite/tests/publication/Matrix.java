package publication;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A two-dimensional array published by a race has all its rows")
@Outcome(id = {"-1", "3"}, expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "The array had the wrong length or contents")
@State
public class Matrix {
    int[][] shared;

    @Actor
    public void writer() {
        shared = new int[2][3];
    }

    @Actor
    public void reader(I_Result r) {
        int[][] seen = shared;
        r.r1 = seen == null ? -1 : seen[1].length + seen[1][2];
    }
}
