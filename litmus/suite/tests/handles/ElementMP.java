package handles;

import static org.openjdk.jcstress.annotations.Expect.*;

import java.lang.invoke.*;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.JJ_Result;

@JCStressTest
@Description("Release and acquire on one array element publish another")
@Outcome(id = "1, 0", expect = FORBIDDEN, desc = "The flag was seen without the data")
@Outcome(expect = ACCEPTABLE)
@State
public class ElementMP {
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    final long[] cells = new long[2];

    @Actor
    public void writer() {
        cells[0] = 1;
        ELEMENT.setRelease(cells, 1, 1L);
    }

    @Actor
    public void reader(JJ_Result r) {
        r.r1 = (long) ELEMENT.getAcquire(cells, 1);
        r.r2 = cells[0];
    }
}
