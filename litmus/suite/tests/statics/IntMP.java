package statics;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.ZZ_Result;

@JCStressTest
@Description("A static volatile int publishes a plain one")
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "The flag was seen without the data")
@Outcome(expect = ACCEPTABLE)
@State
public class IntMP {
    static int data;
    static volatile int flag;

    @Actor
    public void writer() {
        data = -1;
        flag = -1;
    }

    @Actor
    public void reader(ZZ_Result r) {
        r.r1 = flag != 0;
        r.r2 = data != 0;
    }
}
