package dev.dwell.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.memory.ExplicitCollections;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TestTrackers;
import dev.dwell.agent.sample.AsyncLibrary;
import dev.dwell.agent.sample.Carriers;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class WeaverTest {
    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker = TestTrackers.with("", health);
    private final MethodPatterns patterns = new MethodPatterns(List.of("*WeaverTest$Shapes.*"));
    private final Reflection reflection = new Reflection(new Internals(null));
    private final ActiveHook hook = new ActiveHook(
            HookKind.METHODS,
            new Work(
                    tracker,
                    new Pools(() -> 0),
                    new LockTimer(System::nanoTime, tracker.budgets, health),
                    new Carriers(new AsyncLibrary(new Internals(null)), tracker, new Internals(null), health),
                    new ExplicitCollections(),
                    new AppCode(List.of(), new Internals(null), () -> 0),
                    reflection,
                    health),
            reflection,
            patterns);
    private final Weaver weaver = new Weaver(List.of(hook), patterns);

    /** Wide locals, a loop at the first instruction, handlers, a monitor, and each kind of return. */
    public static final class Shapes implements LongUnaryOperator {
        @Override
        public long applyAsLong(long n) {
            while (n > 100) {
                n /= 2;
            }
            try {
                synchronized (this) {
                    return half(2.0, "x", n) + (isOdd(n) ? name().length() : 0L);
                }
            } catch (ArithmeticException e) {
                throw new IllegalStateException("zero", e);
            }
        }

        static int half(double wide, String text, long n) {
            return (int) (100 / n / (long) wide) + text.length();
        }

        boolean isOdd(long n) {
            return n % 2 == 1;
        }

        String name() {
            return "four";
        }
    }

    private static byte[] shapes() throws IOException {
        try (InputStream in = WeaverTest.class.getResourceAsStream("WeaverTest$Shapes.class")) {
            return in.readAllBytes();
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private byte[] weave(byte[] code) {
        return weaver.transform(null, new Loader(), Shapes.class.getName().replace('.', '/'), null, null, code);
    }

    private LongUnaryOperator woven() throws Exception {
        return (LongUnaryOperator)
                new Loader().define(weave(shapes())).getConstructor().newInstance();
    }

    @Test
    void aWovenClassVerifiesAndReturnsAndThrowsAsBefore() throws Exception {
        LongUnaryOperator woven = woven();

        for (long n : new long[] {1, 2, 25, 12_345}) {
            assertThat(woven.applyAsLong(n)).isEqualTo(new Shapes().applyAsLong(n));
        }
        assertThatThrownBy(() -> woven.applyAsLong(0)).hasMessage("zero");
        assertThat(tracker.drainCounts(place -> null))
                .singleElement()
                .matches(count -> count.getName().equals("WeaverTest$Shapes.applyAsLong"))
                .matches(count -> count.getCount() == 5 && count.getErrorCount() == 1);
    }

    @Test
    void aClassFileOfAnUnknownVersionIsLeftAlone() throws IOException {
        byte[] future = shapes();
        future[7] = 127;

        assertThat(weave(future)).isNull();
        assertThat(hook.isOn()).isTrue();
    }

    @Test
    void adviceThatFailsSwitchesItsHookOffButAFullStackOrHeapDoesNot() throws Exception {
        LongUnaryOperator woven = woven();
        Bridge.enter(hook.siteOf(throwing(new StackOverflowError())), null, null, null);
        Bridge.enter(hook.siteOf(throwing(new BootstrapMethodError(new OutOfMemoryError()))), null, null, null);
        assertThat(hook.isOn()).isTrue();

        assertThat(Bridge.enter(hook.siteOf(throwing(new NoSuchMethodError("gone"))), null, null, null))
                .isNull();
        assertThat(hook.failure()).hasMessage("gone");
        assertThat(woven.applyAsLong(2)).isEqualTo(26);
        assertThat(tracker.drainCounts(place -> null)).isEmpty();
    }

    @Test
    void aClassThatLoadedUnseenIsWovenAtTheNextLookAndOnlyOnce() throws IOException {
        Class<?> unseen = new Loader().define(shapes());
        List<Class<?>> retransformed = new ArrayList<>();
        Instrumentation jvm = jvmWith(new Class<?>[] {String.class, unseen}, retransformed);
        AtomicLong now = new AtomicLong();
        MissedClasses missed = new MissedClasses(weaver, new Internals(jvm), 60, now::get);

        now.set(59);
        missed.weaveIfDue(jvm);
        assertThat(retransformed).isEmpty();
        now.set(60);
        missed.weaveIfDue(jvm);
        assertThat(retransformed).containsExactly(unseen);
        now.set(120);
        missed.weaveIfDue(jvm);
        assertThat(retransformed).containsExactly(unseen);
    }

    /** Stands in for a JVM that shows the weaver a class only when it is asked to. */
    private Instrumentation jvmWith(Class<?>[] loaded, List<Class<?>> retransformed) {
        return (Instrumentation) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Instrumentation.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("retransformClasses")) {
                        return method.getName().equals("isModifiableClass") ? true : loaded;
                    }
                    for (Class<?> type : (Class<?>[]) arguments[0]) {
                        retransformed.add(type);
                        weaver.transform(
                                null, type.getClassLoader(), type.getName().replace('.', '/'), type, null, shapes());
                    }
                    return null;
                });
    }

    private static Advice<Object> throwing(Error error) {
        return Advice.before((self, a, b) -> {
            throw error;
        });
    }
}
