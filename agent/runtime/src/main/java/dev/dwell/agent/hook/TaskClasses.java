package dev.dwell.agent.hook;

import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.jvm.Privileged;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the class of the application's task inside the wrappers that executors put around it. */
public final class TaskClasses extends ClassValue<List<Member>> {
    private static final int MAX_WRAPPERS = 8;
    private static final List<String> WRAPPERS = List.of(
            "java.lang.Thread",
            "java.lang.VirtualThread",
            "java.util.concurrent.",
            "jdk.internal.",
            "dev.dwell.api.",
            "io.netty.util.concurrent.",
            "io.opentelemetry.",
            "io.vertx.core.impl.",
            "org.springframework.",
            "reactor.core.scheduler.");

    /** Where wrappers keep the next task, the likeliest first. The last is in {@code Dwell.wrap} of older API jars. */
    private static final List<String> FIELDS = List.of(
            "cont",
            "holder",
            "target",
            "task",
            "val$task",
            "callable",
            "fn",
            "runnable",
            "delegate",
            "val$blockingCodeHandler",
            "arg$2");

    private final Reflection reflection;

    TaskClasses(Reflection reflection) {
        this.reflection = reflection;
    }

    public String of(Object task) throws IllegalAccessException {
        Object at = task;
        for (int depth = 0; depth < MAX_WRAPPERS; depth++) {
            List<Member> inner = get(at.getClass());
            Object next = inner.isEmpty() ? null : inner.get(0).read(at);
            if (next == null) {
                break;
            }
            at = next;
        }
        return at.getClass().getName();
    }

    /** Empty for a class that is no wrapper. */
    @Override
    protected List<Member> computeValue(Class<?> type) {
        String name = type.getName();
        boolean foreignLambda = name.contains("$$Lambda") && !name.startsWith("dev.dwell.api.");
        if (foreignLambda || WRAPPERS.stream().noneMatch(name::startsWith)) {
            return List.of();
        }
        Set<String> declared = new HashSet<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            for (Field field : Privileged.get(at::getDeclaredFields)) {
                if (!field.getType().isPrimitive()) {
                    declared.add(field.getName());
                }
            }
        }
        return FIELDS.stream()
                .filter(declared::contains)
                .limit(1)
                .map(reflection::field)
                .collect(Collectors.toList());
    }
}
