package dev.dwell.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

/** A real JVM gives these answers only in a race, so a stand-in gives them here. */
class InternalsTest {
    @Test
    void aClassThatIsBeingUnloadedIsLeftOut() {
        assertThat(listing(new Class<?>[] {String.class, null, Thread.class}).loadedClasses())
                .containsExactly(String.class, Thread.class);
    }

    @Test
    void aHaltingJvmHasNoClasses() {
        assertThat(listing(null).loadedClasses()).isEmpty();
    }

    private static Internals listing(Class<?>[] classes) {
        return new Internals((Instrumentation) Proxy.newProxyInstance(
                InternalsTest.class.getClassLoader(),
                new Class<?>[] {Instrumentation.class},
                (proxy, method, arguments) -> classes));
    }
}
