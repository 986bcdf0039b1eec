package monitors;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A monitor makes an increment atomic")
@Outcome(id = "2", expect = ACCEPTABLE)
@Outcome(expect = FORBIDDEN, desc = "An update was lost")
@State
public class Counter {
    int count;

    @Actor
    public void first() {
        synchronized (this) {
            count++;
        }
    }

    @Actor
    public void second() {
        synchronized (this) {
            count++;
        }
    }

    @Arbiter
    public void total(I_Result r) {
        r.r1 = count;
    }
}
