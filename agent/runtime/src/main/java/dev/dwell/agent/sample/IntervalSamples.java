package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.memory.GcLog;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Reads what the samplers recorded in one interval, and writes it as a batch's payloads. */
final class IntervalSamples {
    private static final int MAX_PAYLOAD_BYTES = Protocol.MAX_BATCH_BYTES / 4;
    private static final String PAYLOAD = "a payload";

    /** Those that add up over time, such as CPU samples. */
    final List<Recorded> recordings = new ArrayList<>();

    /** Those of memory that is still held. */
    final List<Recorded> levels = new ArrayList<>();

    private final AgentStatus.Builder status;
    private final Attempts attempts;

    IntervalSamples(AgentStatus.Builder status, Attempts attempts) {
        this.status = status;
        this.attempts = attempts;
    }

    void read(JfrSampler jfr, byte[] chunks) {
        attempts.run(Attempts.JFR, () -> jfr.read(chunks)).ifPresent(recordings::add);
        attempts.run(Attempts.JFR, () -> jfr.readOldObjects(chunks)).ifPresent(levels::add);
        LiveObjects.notePaths(jfr.oldObjects(), status);
    }

    void read(AsyncSampler async, AsyncRun.Chunk chunk, Mounts mounts) {
        attempts.run(Attempts.ASYNC, () -> async.read(chunk, mounts)).ifPresent(recordings::add);
        attempts.run(Attempts.ASYNC, () -> async.readUnfreed(chunk)).ifPresent(levels::add);
        attempts.run(Attempts.ASYNC, () -> async.readLive(chunk)).ifPresent(levels::add);
    }

    /** Scales the types that took turns up to the whole time. */
    void scaleTurns(List<String> types) {
        double allNanos = Recorded.nanosOf(recordings);
        for (String type : types) {
            List<Recorded> own = recordings.stream()
                    .filter(recorded -> recorded.types.contains(type))
                    .collect(Collectors.toList());
            double ownNanos = Recorded.nanosOf(own);
            own.forEach(recorded -> recorded.weightScales.put(type, allNanos / ownNanos));
            status.addNotes(Health.note(
                    "multiplexed",
                    type,
                    String.join(" and ", types) + " took turns of a second; totals are scaled up to the whole time."));
        }
    }

    /** @param collected as it was before any object was written */
    void addTo(Batch.Builder batch, ScopeJoin join, Mounts mounts, GcLog.State collected) {
        for (Recorded recorded : recordings) {
            attempts.run(PAYLOAD, () -> withScopes(recorded, join)).ifPresent(batch::addPayloads);
            if (recorded.types.contains(Types.EXCEPTION) && recorded.weightScales.containsKey(Types.EXCEPTION)) {
                status.addNotes(Health.note(
                        "throttled",
                        Types.EXCEPTION,
                        "Only some exceptions were recorded; counts are scaled to the JVM's total"));
            }
        }
        for (Recorded level : levels) {
            if (!level.types.contains(Types.HEAP) || LiveObjects.judgeSurvival(level, collected, status)) {
                attempts.run(PAYLOAD, level::toPayload).ifPresent(batch::addPayloads);
            }
        }
        if (mounts.hasCarriers() || join.hasVirtualThreads()) {
            recordings.forEach(recorded -> VirtualThreadNotes.add(recorded, mounts.hasCarriers(), status));
        }
    }

    private static Payload.Builder withScopes(Recorded recorded, ScopeJoin join) throws IOException {
        Payload.Builder payload = recorded.toPayload();
        if (payload.getData().size() > MAX_PAYLOAD_BYTES) {
            throw new IOException("it is over " + (MAX_PAYLOAD_BYTES >> 20) + " MB");
        }
        join.addScopes(recorded, payload);
        return payload;
    }
}
