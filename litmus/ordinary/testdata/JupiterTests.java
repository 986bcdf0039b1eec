import static org.junit.jupiter.api.Assertions.*;

import java.lang.annotation.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JupiterTests {
    static String log = "";

    interface Mixin {
        @BeforeEach default void beforeMixin() { log += "G"; }
        @AfterEach default void afterMixin() { log += "N"; }
    }

    abstract static class Base {
        @BeforeAll static void beforeAllBase() { log += "A"; }
        @BeforeEach void beforeBase() { log += "F"; }
        @BeforeEach void overridden() { log += "?"; }
        @Test void removedByOverride() { fail(); }
        @AfterEach void afterBase() { log += "O"; }
        @AfterAll static void afterAllBase() { assertEquals("ABCDEFGHIJKLMNOPQ", log); }
    }

    static class Lifecycle extends Base implements Mixin {
        @BeforeAll static void beforeAll() { log += "B"; }
        Lifecycle() { log += "C"; }
        @BeforeEach void before() { log += "H"; }
        @Override void overridden() { log += "?"; }
        @Override void removedByOverride() { fail(); }
        @AfterEach void after() { log += "M"; }
        @AfterAll static void afterAll() { log += "Q"; }

        @Nested
        @TestInstance(TestInstance.Lifecycle.PER_CLASS)
        class Inner {
            Inner() { log += "D"; }
            @BeforeAll void beforeAll() { log += "E"; }
            @BeforeEach void a() { log += "I"; }
            @BeforeEach void b() { log += "J"; }
            @Test void test() throws InterruptedException {
                Thread thread = new Thread(() -> log += "K");
                thread.start();
                thread.join();
            }
            @AfterEach void after() { log += "L"; }
            @AfterAll void afterAll() { log += "P"; }
        }

        class NotNested {
            @Test void test() { fail(); }
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Test
    @interface ComposedTest {}

    static class Methods {
        int counter;
        Thread thread;

        @BeforeEach void startThread() { (thread = new Thread(() -> counter++)).start(); }

        @RepeatedTest(100) void losesUpdate() throws InterruptedException { counter++; thread.join(); assertEquals(2, counter); }
        @ComposedTest void joins() { assertDoesNotThrow(() -> thread.join()); assertAll(() -> assertEquals(1, counter)); }
        @Test void expectsException() { assertThrows(IllegalThreadStateException.class, thread::start); }
        @Test void sometimesAssumed() { Assumptions.assumeTrue(counter == 1); }
        @Test @Timeout(value = 5, unit = java.util.concurrent.TimeUnit.MILLISECONDS) void exceedsTimeout() throws InterruptedException { Thread.sleep(50); }
        @Disabled @Test void disabled() { fail(); }
        @ParameterizedTest @ValueSource(strings = {"0", "1"}) void parameterized(long amount) throws InterruptedException {
            if (amount != 0) counter++;
            thread.join();
            assertEquals(1 + amount, counter);
        }
    }

    static class Parameters {
        static String[] listNames() { return new String[] {"provided"}; }

        @ParameterizedTest @org.junit.jupiter.params.provider.MethodSource("listNames")
        void provided(String name, TestInfo info) { assertEquals(name, info.getTestMethod().get().getName()); }

        @RepeatedTest(2) void repeated(RepetitionInfo info) { assertEquals(1, info.getCurrentRepetition()); }
        @TestFactory DynamicTest[] factory() { return new DynamicTest[] {DynamicTest.dynamicTest("a", () -> {}), DynamicTest.dynamicTest("b", Assertions::fail)}; }
        @Test @org.junit.jupiter.api.condition.DisabledOnOs(org.junit.jupiter.api.condition.OS.LINUX) void conditional() { fail(); }
        @Test void usesFiles(@org.junit.jupiter.api.io.TempDir java.io.File directory) {}
    }

    interface First {
        @BeforeEach default void beforeFirst() { Callback.log += "1"; }
        void inherited();
    }

    interface Second {
        @BeforeEach default void beforeSecond() { Callback.log += "2"; }
    }

    abstract static class TestBase {
        @Test public void inherited() { assertEquals("12", Callback.log); }
    }

    static class Interfaces extends TestBase implements First, Second {}

    static class Callback implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
        static String log = "";

        public void beforeAll(ExtensionContext context) { log += "A"; }
        public void beforeEach(ExtensionContext context) { log += "B"; }
        public void afterEach(ExtensionContext context) { log += "E"; }
    }

    static class Interceptor implements InvocationInterceptor {}

    @Retention(RetentionPolicy.RUNTIME)
    @ExtendWith(Callback.class)
    @interface WithCallback {}

    @WithCallback
    static class Extended {
        @BeforeEach void before() { Callback.log += "C"; }
        @AfterEach void after() { Callback.log += "D"; }
        @AfterAll static void checkLog() { assertEquals("AABCTDE", Callback.log); }
        @Nested class Inner { @Test void test() { Callback.log += "T"; } }
    }

    static class WithField {
        @RegisterExtension static final Interceptor INTERCEPTOR = new Interceptor();
        @Test void test() {}
    }

    @Disabled
    static class DisabledOuter {
        @Nested class Inner { @Test void test() { fail(); } }
    }
}
