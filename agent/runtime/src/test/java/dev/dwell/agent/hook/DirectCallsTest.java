package dev.dwell.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;

class DirectCallsTest {
    /** Stands for a framework's type. */
    public interface Message {
        String header(String name);

        String header(int index);

        int status();
    }

    public interface Reply extends Message {
        boolean isLast();
    }

    public interface Replies {
        Object header(Object reply, String name);

        int status(Object reply);

        boolean isLast(Object reply);
    }

    private final DirectCalls<Replies> replies = new DirectCalls<>(Replies.class);

    @Test
    void itCallsAHiddenClassThroughInterfacesThatOnlyAnotherLoaderHas() throws Exception {
        URL classes = Reply.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Class<?>[] types = {loader.loadClass(Reply.class.getName())};
            Object reply =
                    Proxy.newProxyInstance(loader, types, (proxy, method, arguments) -> switch (method.getName()) {
                        case "header" -> "value of " + arguments[0];
                        case "status" -> 404;
                        default -> true;
                    });

            assertThat(replies.on(reply).header(reply, "host")).isEqualTo("value of host");
            assertThat(replies.on(reply).status(reply)).isEqualTo(404);
            assertThat(replies.on(reply).isLast(reply)).isTrue();
        }
    }

    @Test
    void aMethodThatThrowsGivesNothing() {
        Object recycled = Proxy.newProxyInstance(
                Reply.class.getClassLoader(), new Class<?>[] {Reply.class}, (proxy, method, arguments) -> {
                    throw new IllegalStateException("recycled");
                });

        assertThat(replies.on(recycled).header(recycled, "host")).isNull();
        assertThat(replies.on(recycled).status(recycled)).isZero();
        assertThat(replies.on(recycled).isLast(recycled)).isFalse();
    }

    @Test
    void anObjectOfAnotherKindIsRefusedByName() {
        assertThatThrownBy(() -> replies.on("text")).hasMessageStartingWith("java.lang.String has no usable ");
    }
}
