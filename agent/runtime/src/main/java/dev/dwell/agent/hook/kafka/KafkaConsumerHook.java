package dev.dwell.agent.hook.kafka;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.RequestTracker;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A listener of Spring's is a request for each call. In a plain loop a request lasts from one record to the next; where
 * the loop does not take them one by one from {@code ConsumerRecords}, from one poll to the next.
 */
public final class KafkaConsumerHook implements Hook {
    private static final int MAX_TOPICS_IN_A_NAME = 3;

    private final RequestTracker tracker;
    private final Member topic;
    private final Member partitions;
    private final Member headers;
    private final Member lastHeader;
    private final Member value;

    @SuppressWarnings("ThreadLocalUsage") // Loops must not outlive a recording's hooks.
    private final ThreadLocal<Loop> loops = ThreadLocal.withInitial(Loop::new);

    private final Advice<Loop> poll = new Advice<>((self, a, b) -> loops.get().stop(), this::polled);
    private final Advice<Object> close =
            Advice.before((self, a, b) -> loops.get().stop());
    private final Advice<Loop> next = new Advice<>((self, a, b) -> loops.get().ifPolled(), this::taken);
    private final Advice<Loop> springLoop =
            new Advice<>((self, a, b) -> loops.get().inSpring(true), (loop, result, thrown) -> loop.inSpring(false));
    private final Advice<FoundRequest> springRecord = Advice.request((self, record, none) -> ofRecord(record));
    private final Advice<FoundRequest> springBatch = Advice.request((self, records, list) -> ofBatch(records));

    public KafkaConsumerHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        topic = reflection.method("topic");
        partitions = reflection.method("partitions");
        headers = reflection.method("headers");
        lastHeader = reflection.method("lastHeader", 1);
        value = reflection.method("value");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.endsWith("/KafkaConsumer")) {
            return method.equals("poll") ? poll : method.equals("close") ? close : null;
        }
        return Map.<String, Advice<?>>of(
                        "makeNext", next,
                        "pollAndInvoke", springLoop,
                        "invokeOnMessage", springRecord,
                        "invokeBatchOnMessage", springBatch)
                .get(method);
    }

    private void polled(Loop loop, @Nullable Object records, @Nullable Throwable thrown) throws IllegalAccessException {
        if (records != null && !loop.inSpring) {
            loop.begin(ofBatch(records), true);
            loop.polled = loop.open != null;
        }
    }

    /** The iterator gives null after the last record. */
    private void taken(Loop loop, @Nullable Object record, @Nullable Throwable thrown) throws IllegalAccessException {
        loop.end();
        if (record != null) {
            loop.begin(ofRecord(record), false);
        }
    }

    private @Nullable FoundRequest ofRecord(Object record) throws IllegalAccessException {
        if (tracker.running() != null) {
            return null;
        }
        byte[] traceparent = (byte[]) value.read(lastHeader.read(headers.read(record), "traceparent"));
        return tracker.found("process " + topic.text(record))
                .trace(traceparent == null ? null : new String(traceparent, StandardCharsets.US_ASCII));
    }

    private @Nullable FoundRequest ofBatch(Object records) throws IllegalAccessException {
        Set<String> topics = new TreeSet<>();
        for (Object partition : (Set<?>) Objects.requireNonNullElse(partitions.read(records), Set.of())) {
            topics.add(String.valueOf(topic.text(partition)));
        }
        if (topics.isEmpty() || tracker.running() != null) {
            return null;
        }
        String names = topics.size() > MAX_TOPICS_IN_A_NAME ? "many topics" : String.join(",", topics);
        return tracker.found("process " + names + " (batch)");
    }

    /** One thread's plain poll loop. */
    private static final class Loop {
        boolean inSpring;

        /** Whether the last poll gave records, outside any other request. */
        boolean polled;

        @Nullable
        FoundRequest open;

        /** Whether the open request stands for the whole poll, which it does only until a record is taken. */
        boolean wholePoll;

        void begin(@Nullable FoundRequest request, boolean whole) {
            open = request;
            wholePoll = whole;
            if (request != null) {
                request.bindToThread();
            }
        }

        Loop inSpring(boolean inside) {
            inSpring = inside;
            return this;
        }

        @Nullable
        Loop ifPolled() {
            if (open != null && wholePoll) {
                open.discard();
                open = null;
            }
            return polled ? this : null;
        }

        void end() {
            if (open != null) {
                open.leaveThread();
                open.end("", false);
                open = null;
            }
        }

        Loop stop() {
            end();
            polled = false;
            return this;
        }
    }
}
