package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Stream;
import jmmcheck.vm.Machine;
import jmmcheck.vm.Resources;

/** All classes share one namespace, and every loader finds the classes and resources of the class path. */
public class ClassLoader {
    private static final ClassLoader APPLICATION = new ClassLoader("app", null);

    private final String name;
    private final ClassLoader parent;

    protected ClassLoader() { this(APPLICATION); }
    protected ClassLoader(ClassLoader parent) { this(null, parent); }

    protected ClassLoader(String name, ClassLoader parent) {
        this.name = name;
        this.parent = parent;
    }

    public static ClassLoader getSystemClassLoader() { return APPLICATION; }
    public static ClassLoader getPlatformClassLoader() { return APPLICATION; }
    static ClassLoader getClassLoader(Class<?> type) { return type == null ? null : type.getClassLoader0(); }
    protected static boolean registerAsParallelCapable() { return true; }

    public final ClassLoader getParent() { return parent; }
    public String getName() { return name; }
    public final Module getUnnamedModule() { return Module.UNNAMED; }

    public Class<?> loadClass(String name) throws ClassNotFoundException { return loadClass(name, false); }
    final Class<?> loadClass(Module module, String name) { return Machine.findClass(name); }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = Machine.findClass(name);
        return type != null ? type : findClass(name);
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException { throw new ClassNotFoundException(name); }
    protected final Class<?> findLoadedClass(String name) { return null; }
    protected final void resolveClass(Class<?> type) {}
    protected Object getClassLoadingLock(String name) { return this; }

    public static URL getSystemResource(String name) { return APPLICATION.getResource(name); }
    public static InputStream getSystemResourceAsStream(String name) { return APPLICATION.getResourceAsStream(name); }
    public static Enumeration<URL> getSystemResources(String name) throws IOException { return APPLICATION.getResources(name); }

    protected URL findResource(String name) { return null; }
    protected Enumeration<URL> findResources(String name) throws IOException { return Collections.emptyEnumeration(); }

    public URL getResource(String name) {
        URL url = Resources.findFirst(name);
        return url != null ? url : findResource(name);
    }

    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String url : Machine.findResources(name)) urls.add(Resources.createUrl(url));
        urls.addAll(Collections.list(findResources(name)));
        return Collections.enumeration(urls);
    }

    public Stream<URL> resources(String name) throws IOException { return Collections.list(getResources(name)).stream(); }

    public InputStream getResourceAsStream(String name) {
        if (this == APPLICATION) return Resources.openFirst(name);
        try {
            URL url = getResource(name);
            return url == null ? null : url.openStream();
        } catch (IOException e) {
            return null;
        }
    }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length, null); }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        return Machine.defineClass(java.util.Arrays.copyOfRange(bytes, offset, offset + length));
    }
}
