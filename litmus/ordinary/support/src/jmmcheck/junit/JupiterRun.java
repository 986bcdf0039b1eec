package jmmcheck.junit;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.BaseStream;
import jmmcheck.vm.Machine;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

/** The extensions and parameters of one JUnit 5 test. Its caller runs the lifecycle. */
final class JupiterRun {
    private static final List<Class<?>> SUPPORTED_EXTENSIONS = List.of(
        Extension.class, ExecutionCondition.class, ParameterResolver.class, TestInstancePostProcessor.class, TestWatcher.class,
        BeforeAllCallback.class, BeforeEachCallback.class, BeforeTestExecutionCallback.class,
        AfterTestExecutionCallback.class, AfterEachCallback.class, AfterAllCallback.class);

    private JupiterContext context = new JupiterContext(null, null, null);
    /** The instances that have been constructed since a context was last entered, and that of the innermost class. */
    private final List<Object> newInstances = new ArrayList<>();
    private Object instance;
    private final List<PreparedCall> preparedCalls = new ArrayList<>();
    private Object[] arguments = {};
    private RepetitionInfo repetition;

    void addInstance(Object created) { newInstances.add(instance = created); }

    void enterClass(Class<?> testClass) throws Exception {
        context = new JupiterContext(context, testClass, null);
        registerAnnotatedExtensions(testClass);
        for (Extension extension : AnnotationSupport.findAnnotatedFieldValues(testClass, RegisterExtension.class, Extension.class)) registerExtension(extension);
        initializeInstances();
    }

    void enterMethod(Class<?> declaringClass, String signature) throws Exception {
        initializeInstances();
        context = new JupiterContext(context, context.getRequiredTestClass(), findMethod(declaringClass, signature));
        context.instance = instance;
        registerAnnotatedExtensions(context.getRequiredTestMethod());
    }

    private void initializeInstances() throws Exception {
        for (Object created : newInstances) {
            for (TestInstancePostProcessor processor : listExtensions(TestInstancePostProcessor.class, false)) processor.postProcessTestInstance(created, context);
            for (Extension extension : AnnotationSupport.findAnnotatedFieldValues(created, RegisterExtension.class, Extension.class)) registerExtension(extension);
            context.instance = created;
        }
        newInstances.clear();
    }

    private static String formatSignature(Method method) {
        return method.getName() + MethodType.methodType(method.getReturnType(), method.getParameterTypes()).toMethodDescriptorString();
    }

    private static Method findMethod(Class<?> declaringClass, String signature) {
        for (Method method : declaringClass.getDeclaredMethods()) {
            if (signature.equals(formatSignature(method))) return method;
        }
        throw Machine.reportUnsupported("the class path has another version of " + declaringClass.getName());
    }

    private void registerAnnotatedExtensions(AnnotatedElement element) {
        for (ExtendWith annotation : AnnotationSupport.findRepeatableAnnotations(element, ExtendWith.class)) {
            for (Class<? extends Extension> type : annotation.value()) {
                boolean isRegistered = context.extensions.stream().anyMatch(extension -> extension.getClass() == type);
                if (!isRegistered && !type.getName().equals("org.junit.jupiter.params.ParameterizedTestExtension")) registerExtension(ReflectionSupport.newInstance(type));
            }
        }
    }

    private void registerExtension(Extension extension) {
        checkSupport(extension.getClass(), extension);
        context.extensions.add(extension);
    }

    private static void checkSupport(Class<?> type, Extension extension) {
        if (type == null || !Extension.class.isAssignableFrom(type)) return;
        if (type.isInterface() && type.getName().startsWith("org.junit.") && !SUPPORTED_EXTENSIONS.contains(type)) {
            throw Machine.reportUnsupported("JUnit's " + type.getSimpleName() + ", which " + extension.getClass().getName() + " implements");
        }
        checkSupport(type.getSuperclass(), extension);
        for (Class<?> supertype : type.getInterfaces()) checkSupport(supertype, extension);
    }

    private <T> List<T> listExtensions(Class<T> type, boolean isReversed) {
        List<T> selected = new ArrayList<>();
        for (Extension extension : context.extensions) {
            if (type.isInstance(extension)) selected.add(isReversed ? 0 : selected.size(), type.cast(extension));
        }
        return selected;
    }

    void checkConditions() {
        for (ExecutionCondition condition : listExtensions(ExecutionCondition.class, false)) {
            if (condition.evaluateExecutionCondition(context).isDisabled()) throw new TestAbortedException("disabled");
        }
    }

    /** Returns the index of each invocation of the parameterized method, each followed by a NUL character. */
    String listTests() throws Exception {
        StringBuilder names = new StringBuilder();
        for (int index = 1, count = JupiterArguments.listInvocations(context).size(); index <= count; index++) names.append('[').append(index).append("]\0");
        if (names.length() == 0) throw Machine.reportUnsupported("a parameterized test with no arguments");
        return names.toString();
    }

    void selectTest(int index, int testCount) throws Exception {
        List<Object[]> invocations = JupiterArguments.listInvocations(context);
        if (invocations.size() != testCount) throw Machine.reportUnsupported("a parameterized test whose number of invocations varies");
        arguments = invocations.get(index);
    }

    void selectRepetition(int index, int repetitionCount) {
        repetition = new RepetitionInfo() {
            public int getCurrentRepetition() { return index + 1; }
            public int getTotalRepetitions() { return repetitionCount; }
        };
    }

    void runBeforeAll() throws Exception { for (var callback : listExtensions(BeforeAllCallback.class, false)) callback.beforeAll(context); }
    void runBeforeEach() throws Exception { for (var callback : listExtensions(BeforeEachCallback.class, false)) callback.beforeEach(context); }
    void runBeforeTest() throws Exception { for (var callback : listExtensions(BeforeTestExecutionCallback.class, false)) callback.beforeTestExecution(context); }
    void runAfterTest() throws Exception { for (var callback : listExtensions(AfterTestExecutionCallback.class, true)) callback.afterTestExecution(context); }

    void runAfterEach() throws Throwable {
        for (var callback : listExtensions(AfterEachCallback.class, true)) callback.afterEach(context);
        context.closeStore();
    }

    /** Leaves the contexts inside that of {@code testClass}, which an aborted test may not have entered. */
    void returnToClass(Class<?> testClass) {
        while (context.getTestMethod().isPresent() || context.getRequiredTestClass() != testClass) context = (JupiterContext) context.getParent().get();
    }

    void runAfterAll() throws Throwable {
        for (var callback : listExtensions(AfterAllCallback.class, true)) callback.afterAll(context);
        context.closeStore();
        if (context.getParent().get() == context.getRoot()) ((JupiterContext) context.getRoot()).closeStore();
    }

    private record PreparedCall(Class<?> declaringClass, String signature, Object[] arguments) {}

    /** Computes the arguments that need no extension. Set-up does so in advance, since reflection is slow in a search. */
    Object[] prepareArguments(Class<?> declaringClass, String signature) throws ReflectiveOperationException {
        for (PreparedCall call : preparedCalls) {
            if (call.declaringClass == declaringClass && call.signature.equals(signature)) return call.arguments;
        }
        Method method = findMethod(declaringClass, signature);
        Parameter[] parameters = method.getParameters();
        Object[] prepared = new Object[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            Class<?> type = parameters[i].getType();
            checkSupport(parameters[i]);
            if (i < arguments.length && method.equals(context.getTestMethod().orElse(null))) prepared[i] = JupiterArguments.convertArgument(arguments[i], parameters[i]);
            else if (type == TestInfo.class) prepared[i] = context;
            else if (type == RepetitionInfo.class && repetition != null) prepared[i] = repetition;
            else if (type == TestReporter.class) prepared[i] = (TestReporter) context::publishReportEntry;
            else prepared[i] = new ParameterView(parameters[i], i, Modifier.isStatic(method.getModifiers()) ? null : instance);
        }
        preparedCalls.add(new PreparedCall(declaringClass, signature, prepared));
        return prepared;
    }

    Object[] resolveArguments(Class<?> declaringClass, String signature) throws ReflectiveOperationException {
        Object[] resolved = prepareArguments(declaringClass, signature).clone();
        for (int i = 0; i < resolved.length; i++) {
            if (resolved[i] instanceof ParameterView view) resolved[i] = resolveParameter(view);
        }
        return resolved;
    }

    private static void checkSupport(Parameter parameter) {
        if (parameter.getType().getName().startsWith("org.junit.jupiter.params.")) throw Machine.reportUnsupported("JUnit's " + parameter.getType().getSimpleName());
        for (Annotation annotation : parameter.getAnnotations()) {
            if (annotation.annotationType().getName().startsWith("org.junit.")) throw Machine.reportUnsupported("JUnit's @" + annotation.annotationType().getSimpleName());
        }
    }

    private Object resolveParameter(ParameterView view) {
        for (ParameterResolver resolver : listExtensions(ParameterResolver.class, false)) {
            if (resolver.supportsParameter(view, context)) return resolver.resolveParameter(view, context);
        }
        throw Machine.reportUnsupported("a parameter that no supported extension resolves: " + view.getParameter() + " of " + view.getDeclaringExecutable());
    }

    private record ParameterView(Parameter getParameter, int getIndex, Object target) implements ParameterContext {
        public Optional<Object> getTarget() { return Optional.ofNullable(target); }
        public boolean isAnnotated(Class<? extends Annotation> type) { return AnnotationSupport.isAnnotated(getParameter, type); }
        public <A extends Annotation> Optional<A> findAnnotation(Class<A> type) { return AnnotationSupport.findAnnotation(getParameter, type); }
        public <A extends Annotation> List<A> findRepeatableAnnotations(Class<A> type) { return AnnotationSupport.findRepeatableAnnotations(getParameter, type); }
    }

    /** Calls the test factory, and runs its tests in order. */
    void runTest() throws Throwable {
        Method factory = context.getRequiredTestMethod();
        if (runDynamicTests(ReflectionSupport.invokeMethod(factory, instance, resolveArguments(factory.getDeclaringClass(), formatSignature(factory)))) == 0) {
            throw new TestAbortedException("no dynamic test passed");
        }
    }

    /** Returns the number of tests in {@code nodes} that were not aborted. */
    private static int runDynamicTests(Object nodes) throws Throwable {
        if (nodes instanceof DynamicTest test) {
            try {
                test.getExecutable().execute();
                return 1;
            } catch (TestAbortedException aborted) {
                return 0;
            }
        }
        if (nodes instanceof DynamicContainer container) nodes = container.getChildren();
        if (nodes instanceof Object[] array) nodes = Arrays.asList(array);
        Iterator<?> iterator = nodes instanceof BaseStream<?, ?> stream ? stream.iterator() : nodes instanceof Iterable<?> all ? all.iterator() : (Iterator<?>) nodes;
        int passedCount = 0;
        while (iterator.hasNext()) passedCount += runDynamicTests(iterator.next());
        return passedCount;
    }
}
