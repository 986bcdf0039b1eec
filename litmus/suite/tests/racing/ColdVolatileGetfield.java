package racing;

import static org.openjdk.jcstress.annotations.Expect.*;

import jmmcheck.Racing;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;

@JCStressTest
@Description("A volatile getfield keeps its order while two threads race to rewrite it")
@Outcome(id = "1, 0", expect = FORBIDDEN, desc = "The flag was seen without the data")
@Outcome(expect = ACCEPTABLE)
@Racing
@State
public class ColdVolatileGetfield {
    int data;
    volatile int flag;

    int flag() { return flag; }

    @Actor
    public void writer() {
        data = 1;
        flag = 1;
        flag();
    }

    @Actor
    public void reader(II_Result r) {
        r.r1 = flag();
        r.r2 = data;
    }
}
