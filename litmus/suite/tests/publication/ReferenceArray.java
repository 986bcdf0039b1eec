package publication;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("An array of references published by a race has its length and holds nulls")
@Outcome(id = {"-1", "3"}, expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "The array had the wrong length or contents")
@State
public class ReferenceArray {
    Object[] shared;

    @Actor
    public void writer() {
        shared = new Object[3];
    }

    @Actor
    public void reader(I_Result r) {
        Object[] seen = shared;
        r.r1 = seen == null ? -1 : seen[2] == null ? seen.length : 0;
    }
}
