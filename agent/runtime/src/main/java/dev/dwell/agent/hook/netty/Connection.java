package dev.dwell.agent.hook.netty;

import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestHolder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests that are open on one of a server's connections. Only its loop's thread touches them. */
final class Connection implements RequestHolder {
    /** In HTTP/1.1 answers leave in the order of their requests. */
    final Deque<Exchange> inOrder = new ArrayDeque<>(2);

    final Map<Integer, Exchange> byStream = new HashMap<>();

    /** When the watchdog first found unread bytes on it; 0 if it has not. */
    volatile long unreadSince;

    /** How long the bytes that are being read now had waited. */
    long waitedNanos;

    boolean wasRead;

    /** It holds a request only until that is answered. */
    @Override
    public boolean isLongOver(long now) {
        return false;
    }

    void closeAll() {
        inOrder.forEach(Exchange::end);
        byStream.values().forEach(Exchange::end);
        inOrder.clear();
        byStream.clear();
    }

    /** One request and its answer so far. */
    static final class Exchange {
        final FoundRequest found;
        int status;

        Exchange(FoundRequest found) {
            this.found = found;
        }

        void answered(int code, @Nullable String contentType) {
            status = code;
            if (contentType != null && contentType.startsWith("text/event-stream")) {
                found.markEndless();
            }
        }

        void end() {
            found.endHttp(status, false);
        }
    }
}
