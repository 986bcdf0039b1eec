package fields;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.ZZ_Result;

@JCStressTest
@Description("A volatile boolean publishes a plain one")
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "The flag was seen without the data")
@Outcome(expect = ACCEPTABLE)
@State
public class BooleanMP {
    boolean data;
    volatile boolean flag;

    @Actor
    public void writer() {
        data = true;
        flag = true;
    }

    @Actor
    public void reader(ZZ_Result r) {
        r.r1 = flag;
        r.r2 = data;
    }
}
