package monitors;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("Synchronized methods lock their receiver")
@Outcome(id = "2", expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "An update was lost")
@State
public class SynchronizedMethods {
    int count;

    @Actor
    public synchronized void first() {
        count++;
    }

    @Actor
    public synchronized void second() {
        count++;
    }

    @Arbiter
    public void total(I_Result r) {
        r.r1 = count;
    }
}
