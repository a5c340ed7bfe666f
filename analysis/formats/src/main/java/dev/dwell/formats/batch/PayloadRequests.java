package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Context;
import dev.dwell.formats.jfr.JfrHints;
import dev.dwell.jfr.LongIndex;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ScopedRequest;
import dev.dwell.protocol.v1.ThreadScopes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins samples to a payload's requests, by thread and time or by the context id that a sample carries. */
final class PayloadRequests implements JfrHints.Requests {
    private record Scopes(long[] starts, long[] ends, int[] requests) {}

    private final Payload payload;
    private final LongIndex threads = new LongIndex();
    private final List<Scopes> scopes = new ArrayList<>();

    /** Numbers the pairs of a request and a hand-over, from the count of requests on. */
    private final LongIndex pairs = new LongIndex();

    private final List<Long> pairsByNumber = new ArrayList<>();
    private final boolean stacked;

    private PayloadRequests(Payload payload, boolean stacked) {
        this.payload = payload;
        this.stacked = stacked;
        for (ThreadScopes thread : payload.getScopesList()) {
            if (threads.add(thread.getJavaThreadId()) != scopes.size()) {
                throw malformed();
            }
            scopes.add(unpack(thread));
        }
        for (int request : payload.getContextRequestsMap().values()) {
            checked(request);
        }
    }

    /** @param stacked mark the contexts of handed-over work for {@link PayloadHandOvers} */
    static JfrHints.@Nullable Requests of(Payload payload, boolean stacked) {
        return payload.getRequestsCount() == 0 ? null : new PayloadRequests(payload, stacked);
    }

    private Scopes unpack(ThreadScopes thread) {
        int count = thread.getGapNanosCount();
        if (thread.getDurationNanosCount() != count
                || thread.getRequestCount() != count
                || (thread.getHandOverCount() != 0 && thread.getHandOverCount() != count)) {
            throw malformed();
        }
        Scopes unpacked = new Scopes(new long[count], new long[count], new int[count]);
        for (int i = 0; i < count; i++) {
            unpacked.starts[i] = (i == 0 ? 0 : unpacked.ends[i - 1]) + thread.getGapNanos(i);
            unpacked.ends[i] = unpacked.starts[i] + thread.getDurationNanos(i);
            unpacked.requests[i] =
                    number(checked(thread.getRequest(i)), thread.getHandOverCount() == 0 ? 0 : thread.getHandOver(i));
            if ((thread.getGapNanos(i) | thread.getDurationNanos(i) | unpacked.starts[i] | unpacked.ends[i]) < 0) {
                throw malformed();
            }
        }
        return unpacked;
    }

    private int number(int request, int handOver) {
        if (handOver < 0 || handOver > payload.getHandOversCount()) {
            throw malformed();
        }
        if (!stacked || handOver == 0) {
            return request;
        }
        long pair = (long) handOver << 32 | request;
        int number = pairs.add(pair);
        if (number == pairsByNumber.size()) {
            pairsByNumber.add(pair);
        }
        return payload.getRequestsCount() + number;
    }

    private int checked(int request) {
        if (request < 0 || request >= payload.getRequestsCount()) {
            throw malformed();
        }
        return request;
    }

    private static BadInputException malformed() {
        return new BadInputException("a payload's request scopes are malformed");
    }

    @Override
    public int find(long javaThreadId, long unixNanos, long contextId) {
        int thread = javaThreadId > 0 ? threads.find(javaThreadId) : -1;
        if (thread < 0) {
            return contextId == 0 ? -1 : payload.getContextRequestsOrDefault(contextId, -1);
        }
        Scopes own = scopes.get(thread);
        int found = Arrays.binarySearch(own.starts, unixNanos);
        int scope = found >= 0 ? found : -found - 2;
        return scope >= 0 && unixNanos < own.ends[scope] ? own.requests[scope] : -1;
    }

    @Override
    public Context attach(Context context, int request) {
        if (request >= payload.getRequestsCount()) {
            long pair = pairsByNumber.get(request - payload.getRequestsCount());
            return PayloadHandOvers.mark(attach(context, (int) pair), (int) (pair >> 32));
        }
        ScopedRequest scoped = payload.getRequests(request);
        return context.withRequest(
                scoped.getName(), scoped.getTraceId(), scoped.getLabelsCount() == 0 ? Map.of() : scoped.getLabelsMap());
    }
}
