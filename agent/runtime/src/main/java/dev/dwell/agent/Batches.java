package dev.dwell.agent;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.config.Identity;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.OwnCpu;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.memory.HeapPressure;
import dev.dwell.agent.memory.MemoryProbe;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.resources.HotSpotProbe;
import dev.dwell.agent.resources.ResourceProbe;
import dev.dwell.agent.sample.Types;
import dev.dwell.agent.slow.Watchdog;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts each interval's batch together from its parts. */
final class Batches {
    private final Run run;
    private final Identity identity;
    private final List<BatchPart> parts;
    private long sequence;
    private long startUnixNanos = unixNanos();

    Batches(Run run, Identity identity, Profiles profiles, MemoryProbe memory, Watchdog watchdog) {
        this.run = run;
        this.identity = identity;
        // The watchdog takes stacks from the profiles, and any part may drop something for the health to report.
        this.parts = List.of(
                run.initializers,
                run.hooks,
                new RequestCounts(run.tracker, run.app),
                profiles,
                new ResourceProbe(run.tracker.platformLanes()),
                new HotSpotProbe(new HotSpot(run.internals)),
                memory,
                run.pools,
                watchdog,
                new HeapPressure(run.tracker.budgets, run.health),
                new OwnCpu(),
                run.health);
    }

    /** Called several times a second. Returns whether the interval should end early. */
    boolean tick() {
        boolean early = false;
        for (BatchPart part : parts) {
            try {
                early |= part.tick();
            } catch (OutOfMemoryError e) {
                throw e;
            } catch (RuntimeException | Error e) {
                run.health.failed(part.getClass().getSimpleName(), e);
            }
        }
        return early;
    }

    /** Ends the interval. {@code next} is what to record in the following one; null if there is none. */
    Batch cut(@Nullable Set<String> next, boolean exiting) {
        long end = Math.max(startUnixNanos, unixNanos());
        BatchDraft draft = new BatchDraft(next, exiting);
        draft.batch
                .setFormatVersion(Protocol.FORMAT_VERSION)
                .setInstance(run.instance)
                .setSequence(sequence++)
                .setService(identity.service(run.tracker.tracerService()))
                .putAllLabels(identity.labels())
                .setStartUnixNanos(startUnixNanos)
                .setEndUnixNanos(end);
        startUnixNanos = end;
        draft.status
                .setVersion(run.version)
                .setJavaVersion(System.getProperty("java.version", ""))
                .setProcess(identity.process());
        for (BatchPart part : parts) {
            try {
                part.addTo(draft);
            } catch (OutOfMemoryError e) {
                throw e;
            } catch (RuntimeException | Error e) {
                String name = part.getClass().getSimpleName();
                run.health.failed(name, e);
                draft.status.addNotes(Health.note("part-lost", "", "An interval lacks some data: " + name + ": " + e));
            }
        }
        return draft.build();
    }

    /** The batch as somebody sees it who asked for only some of the types. Samples of a leak go to everybody. */
    static Batch limitedTo(Set<String> asked, Batch batch) {
        Set<String> types = new HashSet<>(asked);
        types.addAll(List.of(Types.HEAP, Types.HEAP_PATHS));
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

    /** The batch as the last that somebody gets. */
    static Batch asLast(Batch batch) {
        return batch.toBuilder()
                .setAgent(batch.getAgent().toBuilder().putGauges("ended", 1))
                .setResources(batch.getResources().toBuilder().putLevels(MemoryProbe.RUNNING, 0))
                .build();
    }

    private static long unixNanos() {
        return Ticker.now() + Ticker.unixOffset();
    }
}
