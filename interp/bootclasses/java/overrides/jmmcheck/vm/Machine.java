package jmmcheck.vm;

/** The native interface through which the boot classes call the VM. */
public final class Machine {
    /** The deadline of an untimed wait. */
    public static final long NO_DEADLINE = 0;

    private Machine() {}

    /** Returns whether the current thread is instrumented, that is, runs under a memory model. */
    public static native boolean isInstrumented();

    /** Aborts the program as unsupported. It never returns; the result type lets callers write {@code throw}. */
    public static native Error reportUnsupported(String reason);

    /** Returns the deadline that is {@code nanos} from now. {@code nanos} must be positive. */
    public static native long computeDeadline(long nanos);

    /** Returns the least nanoseconds that can have passed in a test, or -1 if no hang guard may expire. */
    public static native long readEarliestTime();

    /** Resumes {@code thread} if it waits, so that it checks its condition again. */
    public static native void wakeThread(Thread thread);

    /** Writes {@code text} to standard output (stream 1) or standard error (stream 2). */
    public static native void printText(int stream, String text);

    public static native void writeBytes(int stream, byte[] bytes, int offset, int length);

    /** Returns the next byte of standard input, or -1 at end of file. */
    public static native int readByte();

    /** Returns the content of the file at {@code path}. A test may read only the class path and the JDK's data files. */
    public static native byte[] readFile(String path) throws java.io.FileNotFoundException;

    /** Returns the URLs of the resources called {@code name}, in the JDK and on the class path. */
    public static native String[] findResources(String name);

    /** Returns the content of the resource at {@code url}, or null if there is none. */
    public static native byte[] readResource(String url);

    /** Returns the system properties as alternating keys and values. */
    public static native String[] listProperties();

    public static native String getProperty(String key);

    /** Returns the class with the binary name {@code name}, or null if there is none. */
    public static native Class<?> findClass(String name);

    /** Defines the class that {@code classFile} declares. */
    public static native Class<?> defineClass(byte[] classFile);

    /** Returns whether {@code type} is a JDK class or a boot class. */
    public static native boolean isLibraryClass(Class<?> type);

    /** Returns the class of the caller's caller. */
    public static native Class<?> getCallerClass();
}
