package dev.dwell.agent.hook;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One hook in one run of the agent. It switches itself off at its first failure. */
final class ActiveHook {
    /** Only {@code dwell.request.methods} can come near it. */
    private static final int MAX_SITES = 10_000;

    @SuppressWarnings("StaticAssignmentOfThrowable") // It is only a mark.
    private static final Throwable REPORTED = new Throwable();

    private static final int MAX_CAUSES = 8;

    final HookKind kind;
    private final Work work;
    private final Reflection reflection;
    private final MethodPatterns methods;
    private final Map<Advice<?>, Integer> sites = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Hook> hook = new AtomicReference<>();
    private volatile @Nullable Throwable failure;

    ActiveHook(HookKind kind, Work work, Reflection reflection, MethodPatterns methods) {
        this.kind = kind;
        this.work = work;
        this.reflection = reflection;
        this.methods = methods;
    }

    /** Takes no lock, since the caller may hold a class loader's. */
    @Nullable
    Advice<?> adviceFor(String className, String method, String descriptor) {
        if (hook.get() == null) {
            hook.compareAndSet(null, kind.create(work, reflection, methods));
        }
        return Objects.requireNonNull(hook.get()).adviceFor(className, method, descriptor);
    }

    int siteOf(Advice<?> advice) {
        Integer site = sites.get(advice);
        if (site == null) {
            if (sites.size() >= MAX_SITES) {
                throw new IllegalStateException("it matches more than " + MAX_SITES + " methods");
            }
            site = Site.register(advice, this);
            sites.put(advice, site);
        }
        return site;
    }

    boolean hasWoven() {
        return !sites.isEmpty();
    }

    boolean isOn() {
        return failure == null;
    }

    /** Null if there is none, or it has been reported. */
    @Nullable
    Throwable failure() {
        return REPORTED.equals(failure) ? null : failure;
    }

    /** It stays off, and lets go of the cause, whose stack trace keeps the application's classes alive. */
    void reported() {
        failure = REPORTED;
    }

    void failed(Throwable cause) {
        if (!isPassing(cause) && failure == null) {
            failure = cause;
        }
    }

    /** A full stack or heap is the application's trouble, and passes. Reflection and linking wrap those errors. */
    static boolean isPassing(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof OutOfMemoryError || cause instanceof StackOverflowError) {
                return true;
            }
            cause = cause.getCause();
        }
        return failure instanceof VirtualMachineError;
    }
}
