package dev.dwell.agent;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.OwnCpu;
import dev.dwell.agent.hook.Hooks;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.resources.ResourceProbe;
import dev.dwell.agent.sample.Samplers;
import dev.dwell.agent.sample.Types;
import dev.dwell.agent.slow.LongLockWaits;
import dev.dwell.agent.slow.Watchdog;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.protocol.v1.UnsampledWaits;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts each interval's batch together from its parts. */
final class Batches {
    private static final long TAILS_EVERY_NANOS = 500_000_000;

    private final Identity identity;
    private final String instance;
    private final String version;
    private final AppCode app;
    private final Hooks hooks;
    private final Pools pools;
    private final RequestTracker tracker;
    private final Watchdog watchdog;
    private final Samplers samplers;
    private final Health health;
    private final ResourceProbe resources = new ResourceProbe();
    private final OwnCpu ownCpu = new OwnCpu();
    private final LongLockWaits lockWaits;
    private long sequence;
    private long nextTails;
    private long start = Ticker.now();
    private long startUnixNanos = unixNanos();

    Batches(Run run, Identity identity, Watchdog watchdog, Samplers samplers, LongLockWaits lockWaits) {
        this.identity = identity;
        this.instance = run.instance;
        this.version = run.version;
        this.app = run.app;
        this.hooks = run.hooks;
        this.pools = run.pools;
        this.tracker = run.tracker;
        this.health = run.health;
        this.watchdog = watchdog;
        this.samplers = samplers;
        this.lockWaits = lockWaits;
    }

    /** Called several times a second. Returns whether the interval should end early. */
    boolean tick() {
        hooks.tick();
        pools.lookIfDue();
        if (Ticker.now() >= nextTails) {
            nextTails = Ticker.now() + TAILS_EVERY_NANOS;
            tracker.endpoints().learnTails();
            app.refreshIfManyAreNew();
        }
        if (samplers.recordsLocksInRuns()) {
            lockWaits.lookIfDue(samplers.lastBreak());
        } else {
            lockWaits.forget();
        }
        return samplers.tick() || tracker.isLogHalfFull();
    }

    /** Ends the interval. {@code next} is what to record in the following one; null if there is none. */
    Batch cut(@Nullable Set<String> next, boolean exiting) {
        long end = Math.max(startUnixNanos, unixNanos());
        Batch.Builder batch = Batch.newBuilder()
                .setFormatVersion(Protocol.FORMAT_VERSION)
                .setInstance(instance)
                .setSequence(sequence++)
                .setService(identity.service(tracker.tracerService()))
                .putAllLabels(identity.labels())
                .setStartUnixNanos(startUnixNanos)
                .setEndUnixNanos(end);
        startUnixNanos = end;
        AgentStatus.Builder status = AgentStatus.newBuilder()
                .setVersion(version)
                .setJavaVersion(System.getProperty("java.version", ""))
                .setProcess(identity.process())
                .addAllAppPackages(app.refresh())
                .setHooks(hooks.status());

        batch.addAllRequestCounts(tracker.drainCounts(app::callerOf));
        boolean hadLocks = samplers.recordsLocksInRuns();
        if (hadLocks || (next != null && next.contains(Types.LOCK))) {
            lockWaits.look(samplers.lastBreak());
        }
        long before = start;
        start = Ticker.now();
        samplers.cut(batch, status, tracker, app, next, exiting);
        if (hadLocks) {
            lockWaits.look(samplers.lastBreak());
            batch.setUnsampledWaits(lockWaits.drain(before, start));
            noteUnnamedMonitors(batch.getUnsampledWaits(), status);
        }
        ResourceUsage.Builder usage = resources.sinceLast().toBuilder();
        pools.report(usage);
        watchdog.report(batch, usage, status);
        health.report(status);
        ownCpu.report(status, usage.getDurationNanos());
        return batch.setResources(usage).setAgent(status).build();
    }

    private static void noteUnnamedMonitors(UnsampledWaits waits, AgentStatus.Builder status) {
        if (waits.getWaitsList().stream().anyMatch(wait -> wait.getLockClass().isEmpty())) {
            status.addNotes(
                    Health.note(
                            "virtual-threads-monitor-class",
                            Types.LOCK,
                            "Some waits of virtual threads for monitors have their time and stack, but not the monitor's class"));
        }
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
        if (!types.contains(Types.LOCK)) {
            limited.clearUnsampledWaits();
        }
        return (types.contains(Types.CPU) ? limited : limited.clearUnsampledCpuNanos()).build();
    }

    private static long unixNanos() {
        return Ticker.now() + Ticker.unixOffset();
    }
}
