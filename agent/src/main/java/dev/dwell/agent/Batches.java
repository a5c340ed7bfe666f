package dev.dwell.agent;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.resources.ResourceProbe;
import dev.dwell.agent.sample.Samplers;
import dev.dwell.agent.sample.Types;
import dev.dwell.agent.slow.Watchdog;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts each interval's batch together from its parts. */
final class Batches {
    private final Identity identity;
    private final String instance;
    private final String version;
    private final List<String> appPackages;
    private final RequestTracker tracker;
    private final Watchdog watchdog;
    private final Samplers samplers;
    private final Health health;
    private final ResourceProbe resources = new ResourceProbe();
    private long sequence;
    private long startUnixNanos = unixNanos();

    Batches(Run run, Identity identity, Watchdog watchdog, Samplers samplers) {
        this.identity = identity;
        this.instance = run.instance;
        this.version = run.version;
        this.appPackages = run.settings.list(Setting.APP_PACKAGES);
        this.tracker = run.tracker;
        this.health = run.health;
        this.watchdog = watchdog;
        this.samplers = samplers;
    }

    /** Ends the interval. {@code next} is what to record in the following one; null if there is none. */
    Batch cut(@Nullable Set<String> next, boolean exiting) {
        long end = Math.max(startUnixNanos, unixNanos());
        Batch.Builder batch = Batch.newBuilder()
                .setFormatVersion(Protocol.FORMAT_VERSION)
                .setInstance(instance)
                .setSequence(sequence++)
                .setService(identity.service())
                .putAllLabels(identity.labels())
                .setStartUnixNanos(startUnixNanos)
                .setEndUnixNanos(end);
        startUnixNanos = end;
        AgentStatus.Builder status = AgentStatus.newBuilder()
                .setVersion(version)
                .setJavaVersion(System.getProperty("java.version", ""))
                .addAllAppPackages(appPackages);

        batch.addAllRequestCounts(tracker.drainCounts());
        samplers.cut(batch, status, tracker, next, exiting);
        watchdog.report(batch, status);
        health.report(status);
        return batch.setResources(resources.sinceLast()).setAgent(status).build();
    }

    /** The batch as somebody sees it who asked for only some of the types. */
    static Batch limitedTo(Set<String> types, Batch batch) {
        Batch.Builder limited = batch.toBuilder().clearPayloads();
        for (Payload payload : batch.getPayloadsList()) {
            List<String> kept =
                    payload.getTypesList().stream().filter(types::contains).collect(Collectors.toList());
            if (!kept.isEmpty()) {
                limited.addPayloads(payload.toBuilder().clearTypes().addAllTypes(kept));
            }
        }
        limited.setAgent(batch.getAgent().toBuilder()
                .clearNotes()
                .addAllNotes(batch.getAgent().getNotesList().stream()
                        .filter(note -> note.getType().isEmpty()
                                || note.getType().equals(Health.SLOW)
                                || types.contains(note.getType()))
                        .collect(Collectors.toList())));
        return (types.contains(Types.CPU) ? limited : limited.clearUnsampledCpuNanos()).build();
    }

    private static long unixNanos() {
        return Ticker.now() + Ticker.unixOffset();
    }
}
