package fields;

import static org.openjdk.jcstress.annotations.Expect.*;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.ZZ_Result;

@JCStressTest
@Description("A volatile reference publishes a plain one")
@Outcome(id = "true, false", expect = FORBIDDEN, desc = "The flag was seen without the data")
@Outcome(expect = ACCEPTABLE)
@State
public class ReferenceMP {
    Object data;
    volatile Object flag;

    @Actor
    public void writer() {
        data = this;
        flag = this;
    }

    @Actor
    public void reader(ZZ_Result r) {
        r.r1 = flag != null;
        r.r2 = data != null;
    }
}
