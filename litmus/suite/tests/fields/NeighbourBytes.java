package fields;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.BB_Result;

@JCStressTest
@Description("Stores to neighbouring bytes do not overwrite each other")
@Outcome(id = "1, 2", expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "A store was lost")
@State
public class NeighbourBytes {
    final byte[] bytes = new byte[2];

    @Actor
    public void first() {
        bytes[0] = 1;
    }

    @Actor
    public void second() {
        bytes[1] = 2;
    }

    @Arbiter
    public void check(BB_Result r) {
        r.r1 = bytes[0];
        r.r2 = bytes[1];
    }
}
