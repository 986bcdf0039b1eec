package jmmcheck.junit;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Function;
import jmmcheck.vm.Machine;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** The context of the engine, of a test class or of a test method. */
final class JupiterContext implements ExtensionContext, TestInfo {
    private final JupiterContext parent;
    private final Class<?> testClass;
    private final Method method;
    private final Map<List<Object>, Object> storedValues = new LinkedHashMap<>();
    /** Those of the parent come first. */
    final List<Extension> extensions = new ArrayList<>();
    Object instance;

    JupiterContext(JupiterContext parent, Class<?> testClass, Method method) {
        this.parent = parent;
        this.testClass = testClass;
        this.method = method;
        if (parent != null) extensions.addAll(parent.extensions);
    }

    public Optional<ExtensionContext> getParent() { return Optional.ofNullable(parent); }
    public ExtensionContext getRoot() { return parent == null ? this : parent.getRoot(); }
    public String getUniqueId() { return parent == null ? "[engine:junit-jupiter]" : parent.getUniqueId() + "/[" + getElement().get() + "]"; }
    public Optional<AnnotatedElement> getElement() { return Optional.ofNullable(method != null ? method : testClass); }
    public Optional<Class<?>> getTestClass() { return Optional.ofNullable(testClass); }
    public Optional<Method> getTestMethod() { return Optional.ofNullable(method); }
    public Optional<Object> getTestInstance() { return Optional.ofNullable(instance); }
    public Optional<Throwable> getExecutionException() { return Optional.empty(); } // a failure ends the test
    public Optional<String> getConfigurationParameter(String key) { return Optional.ofNullable(System.getProperty(key)); }
    public <T> Optional<T> getConfigurationParameter(String key, Function<String, T> convert) { return getConfigurationParameter(key).map(convert); }
    public void publishReportEntry(Map<String, String> entry) {}
    public ExecutionMode getExecutionMode() { return ExecutionMode.SAME_THREAD; }
    public Optional<TestInstances> getTestInstances() { throw Machine.reportUnsupported("JUnit's ExtensionContext.getTestInstances"); }

    public ExecutableInvoker getExecutableInvoker() {
        return new ExecutableInvoker() {
            public Object invoke(Method invoked, Object target) {
                if (invoked.getParameterCount() > 0) throw Machine.reportUnsupported("JUnit's parameter resolution, for " + invoked);
                return ReflectionSupport.invokeMethod(invoked, target);
            }

            public <T> T invoke(Constructor<T> constructor, Object outer) { throw Machine.reportUnsupported("JUnit's ExecutableInvoker, for " + constructor); }
        };
    }

    public Optional<TestInstance.Lifecycle> getTestInstanceLifecycle() {
        return getTestClass().map(type -> AnnotationSupport.findAnnotation(type, TestInstance.class).map(TestInstance::value).orElse(TestInstance.Lifecycle.PER_METHOD));
    }

    public String getDisplayName() {
        return AnnotationSupport.findAnnotation(getElement(), DisplayName.class).map(DisplayName::value).orElseGet(() -> {
            if (method == null) return testClass == null ? "JUnit Jupiter" : testClass.getSimpleName();
            StringJoiner name = new StringJoiner(", ", method.getName() + "(", ")");
            for (Class<?> type : method.getParameterTypes()) name.add(type.getSimpleName());
            return name.toString();
        });
    }

    public Set<String> getTags() {
        Set<String> tags = parent == null ? new LinkedHashSet<>() : parent.getTags();
        for (Tag tag : AnnotationSupport.findRepeatableAnnotations(getElement(), Tag.class)) tags.add(tag.value().trim());
        return tags;
    }

    /** Closes the stored resources, the latest first. */
    void closeStore() throws Throwable {
        List<Object> values = new ArrayList<>(storedValues.values());
        Collections.reverse(values);
        for (Object value : values) {
            if (value instanceof Store.CloseableResource resource) resource.close();
        }
    }

    public Store getStore(Namespace namespace) {
        return new Store() {
            public Object get(Object key) {
                Object value = storedValues.get(List.of(namespace, key));
                return value != null || parent == null ? value : parent.getStore(namespace).get(key);
            }

            public <K, V> Object getOrComputeIfAbsent(K key, Function<K, V> create) {
                if (get(key) == null) put(key, create.apply(key));
                return get(key);
            }

            public void put(Object key, Object value) { storedValues.put(List.of(namespace, key), value); }
            public Object remove(Object key) { return storedValues.remove(List.of(namespace, key)); }
            @SuppressWarnings("unchecked") public <V> V get(Object key, Class<V> type) { return (V) get(key); }
            @SuppressWarnings("unchecked") public <V> V remove(Object key, Class<V> type) { return (V) remove(key); }
            @SuppressWarnings("unchecked") public <K, V> V getOrComputeIfAbsent(K key, Function<K, V> create, Class<V> type) { return (V) getOrComputeIfAbsent(key, create); }
        };
    }
}
