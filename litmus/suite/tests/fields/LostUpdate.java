package fields;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("Incrementing a volatile is not atomic")
@Outcome(id = "2", expect = ACCEPTABLE)
@Outcome(id = "1", expect = ACCEPTABLE_INTERESTING, desc = "Both threads read 0")
@State
public class LostUpdate {
    volatile int count;

    @Actor
    public void first() {
        count++;
    }

    @Actor
    public void second() {
        count++;
    }

    @Arbiter
    public void total(I_Result r) {
        r.r1 = count;
    }
}
