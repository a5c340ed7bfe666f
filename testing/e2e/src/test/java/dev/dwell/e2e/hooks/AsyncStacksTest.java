package dev.dwell.e2e.hooks;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.Jdk;
import org.junit.jupiter.api.Nested;

/** The suite on each stack. A plain check has each once, and both transports and both lines of Netty among them. */
class AsyncStacksTest {
    @Nested
    class WebFlux extends AsyncStackSuite {
        WebFlux() {
            super(AsyncStack.WEBFLUX, Transport.EPOLL, Jdk.newest());
        }
    }

    @Nested
    class Vertx extends AsyncStackSuite {
        Vertx() {
            super(AsyncStack.VERTX, Transport.NIO, Jdk.current());
        }
    }

    @Nested
    class Ktor extends AsyncStackSuite {
        Ktor() {
            super(AsyncStack.KTOR, Transport.EPOLL, Jdk.newest());
        }
    }

    @Nested
    class PekkoOnNetty41 extends AsyncStackSuite {
        PekkoOnNetty41() {
            super(AsyncStack.PREVIOUS_PEKKO, Transport.NIO, Jdk.current());
        }
    }

    @Nested
    @FullCheck
    class WebFluxOnNio extends AsyncStackSuite {
        WebFluxOnNio() {
            super(AsyncStack.WEBFLUX, Transport.NIO, Jdk.current());
        }
    }

    @Nested
    @FullCheck
    class VertxOnEpoll extends AsyncStackSuite {
        VertxOnEpoll() {
            super(AsyncStack.VERTX, Transport.EPOLL, Jdk.newest());
        }
    }

    @Nested
    @FullCheck
    class KtorOnNio extends AsyncStackSuite {
        KtorOnNio() {
            super(AsyncStack.KTOR, Transport.NIO, Jdk.current());
        }
    }

    @Nested
    @FullCheck
    class Pekko extends AsyncStackSuite {
        Pekko() {
            super(AsyncStack.PEKKO, Transport.EPOLL, Jdk.newest());
        }
    }

    @Nested
    @FullCheck
    class PreviousWebFlux extends AsyncStackSuite {
        PreviousWebFlux() {
            super(AsyncStack.PREVIOUS_WEBFLUX, Transport.EPOLL, Jdk.current());
        }
    }

    @Nested
    @FullCheck
    class PreviousVertx extends AsyncStackSuite {
        PreviousVertx() {
            super(AsyncStack.PREVIOUS_VERTX, Transport.NIO, Jdk.newest());
        }
    }
}
