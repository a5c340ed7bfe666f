package dev.dwell.agent.request;

import dev.dwell.api.Scope;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request that a hook found, as the hook holds it. It begins on the thread that found it. */
public final class FoundRequest implements RequestHolder {
    private static final int TRACEPARENT_LENGTH = 55;
    private static final int TRACE_ID_START = 3;
    private static final int TRACE_ID_END = 35;

    private final TrackedRequest request;
    private final Task first;

    FoundRequest(TrackedRequest request, Task first) {
        this.request = request;
        this.first = first;
    }

    /** Takes the trace id from a W3C {@code traceparent}. Anything else in the header is ignored. */
    public FoundRequest trace(@Nullable String traceparent) {
        String header = traceparent == null ? "" : traceparent.strip();
        if (header.length() < TRACEPARENT_LENGTH
                || header.charAt(TRACE_ID_START - 1) != '-'
                || header.charAt(TRACE_ID_END) != '-') {
            return this;
        }
        String id = header.substring(TRACE_ID_START, TRACE_ID_END).toLowerCase(Locale.ROOT);
        boolean zero = true;
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if ((c < '0' || c > '9') && (c < 'a' || c > 'f')) {
                return this;
            }
            zero &= c == '0';
        }
        request.trace(zero ? "" : id, "");
        return this;
    }

    /** For a stream, which lasts as long as its client likes: it is counted, and is never slow. */
    public void markEndless() {
        request.endless = true;
    }

    /** For one whose end may never be seen: it is given up if its thread dies. */
    public void bindToThread() {
        request.boundThread = Thread.currentThread();
    }

    /** Takes it off the thread that found it. */
    public void leaveThread() {
        first.close();
    }

    /** Puts it on this thread; null if it has ended. */
    public @Nullable Scope attach() {
        return request.end() == 0 ? request.attach() : null;
    }

    @Override
    public boolean isLongOver(long now) {
        return request.isLongOver(now);
    }

    /** A status from 500 blames the server. */
    public void endHttp(int status, boolean threw) {
        end(status > 0 ? Integer.toString(status) : "", threw || status >= 500);
    }

    /** Only the first call counts. Any thread may make it. */
    public void end(String status, boolean failed) {
        if (request.isHeldBy(TrackedRequest.HOOK)) {
            request.outcome(status, failed);
            request.release(TrackedRequest.HOOK);
        }
    }

    /** Forgets it uncounted, unless the application has named it meanwhile. */
    public void discard() {
        leaveThread();
        if (request.wasAdopted()) {
            end("", false);
        } else {
            request.discard();
        }
    }
}
