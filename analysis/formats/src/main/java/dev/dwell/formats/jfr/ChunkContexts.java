package dev.dwell.formats.jfr;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import dev.dwell.jfr.JfrType;
import dev.dwell.jfr.LongIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the context of each event of one type, resolving each thread and class once. */
final class ChunkContexts {
    private final JfrChunk chunk;
    private final JfrType type;
    private final Sampler sampler;
    private final ProfileBuilder profile;
    private final boolean keep;
    private final JfrHints.@Nullable Requests requests;
    private final int thread;
    private final int detail;
    private final LongIndex threads = new LongIndex();
    private final List<String> threadNames = new ArrayList<>();
    private long[] javaThreadIds = new long[16];
    private final LongIndex pooledDetails = new LongIndex();
    private final Map<String, Integer> inlineDetails = new HashMap<>();
    private final List<String> details = new ArrayList<>();
    private final LongIndex pairs = new LongIndex();
    private final LongIndex triples = new LongIndex();
    private final BitSet virtual = new BitSet();
    private final Map<Long, String> spanNames;
    private final Map<List<Long>, Integer> inSpans = new HashMap<>();
    private int[] ids = new int[16];

    /**
     * @param hints null if contexts are not to be kept
     * @param weighsByThread whether a sample's weight depends on its thread
     */
    ChunkContexts(
            JfrChunk chunk,
            JfrType type,
            Sampler sampler,
            ProfileBuilder profile,
            @Nullable JfrHints hints,
            boolean weighsByThread) {
        this.chunk = chunk;
        this.type = type;
        this.sampler = sampler;
        this.profile = profile;
        keep = hints != null;
        spanNames = hints == null ? Map.of() : hints.spanNames();
        requests = hints == null ? null : hints.requests();
        thread = keep || weighsByThread ? type.indexOf("sampledThread", "eventThread") : -1;
        // JDK 9 and 10 call a monitor's or a parked object's class "klass".
        detail = sampler.detailField.isEmpty() || (!keep && sampler.accepts == null)
                ? -1
                : type.indexOf(sampler.detailField, "klass");
    }

    /** The index of the thread's field, or -1 if it is not needed. */
    int threadField() {
        return thread;
    }

    int detailField() {
        return detail;
    }

    /** Whether a sample's context depends on when it was taken. */
    boolean needsTime() {
        return requests != null;
    }

    /** The event's context in the profile, or -1 if the sampler does not count the event. */
    int idOf(long threadValue, long detailValue, long contextId, long unixNanos) throws JfrException {
        int threadNumber = keep ? threadNumber(threadValue) : 0;
        int detailNumber = detail < 0 ? 0 : detailNumber(detailValue);
        long key = (long) threadNumber << 32 | detailNumber;
        int request = -1;
        if (requests != null) {
            request = requests.find(javaThreadIds[threadNumber], unixNanos, contextId);
            key = (long) pairs.add(key) << 32 | (request + 1);
        }
        int known = triples.size();
        int number = triples.add(key);
        if (number == known) {
            ids = known == ids.length ? Arrays.copyOf(ids, known * 2) : ids;
            ids[number] = resolve(threadNumber, detail < 0 ? "" : details.get(detailNumber), request);
        }
        return ids[number];
    }

    private int resolve(int threadNumber, String text, int request) {
        if (sampler.accepts != null && !sampler.accepts.test(text)) {
            return -1;
        }
        if (!keep) {
            return profile.contextId(Context.NONE);
        }
        boolean isState = sampler.detailField.equals("state");
        String state = isState && !text.equals("STATE_DEFAULT") ? text.replace("STATE_", "") : "";
        Context context = new Context(threadNames.get(threadNumber), state, isState ? "" : text, "", "", Map.of());
        return profile.contextId(requests == null || request < 0 ? context : requests.attach(context, request));
    }

    long javaThreadId(long value) throws JfrException {
        int number = threadNumber(value);
        return javaThreadIds[number];
    }

    /** The Java thread's id, or {@link VirtualAllocations#ID}. */
    long allocatorId(long value) throws JfrException {
        int number = threadNumber(value);
        return virtual.get(number) ? VirtualAllocations.ID : javaThreadIds[number];
    }

    /** A field in which Pyroscope's agent gives a sample's span; -1 if it is not there, or not needed. */
    int spanField(String name) {
        int index = keep ? type.indexOf(name) : -1;
        return index >= 0 && type.field(index).isOneVarint() ? index : -1;
    }

    /** @param name a key to the names that were sent beside the recording */
    int inSpan(int contextId, long name, long traceHigh, long traceLow) {
        return inSpans.computeIfAbsent(List.of((long) contextId, name, traceHigh, traceLow), key -> {
            Context context = profile.context(contextId);
            return profile.contextId(context.withRequest(
                    name == 0 ? context.request() : spanNames.getOrDefault(name, "[span name " + name + "]"),
                    (traceHigh | traceLow) == 0
                            ? context.trace()
                            : HexFormat.of().toHexDigits(traceHigh)
                                    + HexFormat.of().toHexDigits(traceLow),
                    context.labels()));
        });
    }

    private int threadNumber(long value) throws JfrException {
        int number = threads.add(value);
        if (number == threadNames.size()) {
            javaThreadIds = number == javaThreadIds.length ? Arrays.copyOf(javaThreadIds, number * 2) : javaThreadIds;
            javaThreadIds[number] = thread < 0 ? 0 : chunk.number(type.field(thread), value, "javaThreadId");
            virtual.set(number, thread >= 0 && chunk.number(type.field(thread), value, "virtual") != 0);
            threadNames.add(thread < 0 ? "" : threadName(type.field(thread), value));
        }
        return number;
    }

    private String threadName(JfrField field, long value) throws JfrException {
        String name = chunk.text(field, value, "javaName");
        if (name.isEmpty()) {
            name = chunk.number(field, value, "virtual") != 0 ? "[virtual]" : chunk.text(field, value, "osName");
        }
        return name;
    }

    private int detailNumber(long value) throws JfrException {
        JfrField field = type.field(detail);
        int number = field.pooled()
                ? pooledDetails.add(value)
                : inlineDetails.computeIfAbsent(chunk.text(field, value), text -> details.size());
        if (number == details.size()) {
            boolean isClass = field.type().name().equals("java.lang.Class");
            details.add(isClass ? FrameNames.className(chunk.text(field, value, "name")) : chunk.text(field, value));
        }
        return number;
    }
}
