package jmmcheck.junit;

import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.util.*;
import jmmcheck.vm.Machine;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.*;
import org.junit.jupiter.params.support.AnnotationConsumerInitializer;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** The arguments of a parameterized test. Only such a test needs junit-jupiter-params. */
final class JupiterArguments {
    private JupiterArguments() {}

    /** Returns the arguments of each invocation, from JUnit's own providers. */
    static List<Object[]> listInvocations(ExtensionContext context) throws Exception {
        Method method = context.getRequiredTestMethod();
        List<Object[]> invocations = new ArrayList<>();
        for (ArgumentsSource source : AnnotationSupport.findRepeatableAnnotations(method, ArgumentsSource.class)) {
            ArgumentsProvider provider = AnnotationConsumerInitializer.initialize(method, ReflectionSupport.newInstance(source.value()));
            provider.provideArguments(context).forEachOrdered(arguments -> invocations.add(arguments.get()));
        }
        return invocations;
    }

    /** Applies JUnit's implicit conversion of a string. A reflective call widens the other arguments. */
    static Object convertArgument(Object argument, Parameter parameter) throws ReflectiveOperationException {
        if (argument instanceof org.junit.jupiter.api.Named<?> named) argument = named.getPayload();
        Class<?> type = MethodType.methodType(parameter.getType()).wrap().returnType();
        if (!(argument instanceof String text) || type.isInstance(text)) return argument;
        if (type == Character.class && text.length() == 1) return text.charAt(0);
        if (type == Class.class) return Class.forName(text);
        if (Number.class.isAssignableFrom(type)) text = text.replace("_", "");
        for (String name : List.of("decode", "valueOf", "parse", "fromString", "of")) {
            for (Class<?> textType : List.of(String.class, CharSequence.class)) {
                Method factory = ReflectionSupport.findMethod(type, name, textType).orElse(null);
                if (factory != null && Modifier.isStatic(factory.getModifiers())) return ReflectionSupport.invokeMethod(factory, null, text);
            }
        }
        throw Machine.reportUnsupported("JUnit's conversion of a string to " + type.getName());
    }
}
