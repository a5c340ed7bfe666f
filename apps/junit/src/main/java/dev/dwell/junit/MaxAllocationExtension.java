package dev.dwell.junit;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Applies {@link MaxAllocation}. */
final class MaxAllocationExtension implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        Method method = call.getExecutable();
        String limit = AnnotationSupport.findAnnotation(method, MaxAllocation.class)
                .or(() -> Stream.<Class<?>>iterate(
                                context.getRequiredTestClass(), Objects::nonNull, Class::getEnclosingClass)
                        .flatMap(type -> AnnotationSupport.findAnnotation(type, MaxAllocation.class).stream())
                        .findFirst())
                .orElseThrow()
                .value();
        Allocations.check(
                limit,
                invocation::proceed,
                () -> ReflectionSupport.invokeMethod(
                        method,
                        call.getTarget().orElse(null),
                        call.getArguments().toArray()));
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        interceptTestMethod(invocation, call, context);
    }
}
