package dev.dwell.formats.jfr;

import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.ReadOptions;
import dev.dwell.jfr.AllocationSamples;
import dev.dwell.jfr.FreedAddresses;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.jfr.JfrType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One chunk's samples of memory that is still held, and of objects too large for G1's regions. Their stacks always have lines. */
final class ChunkMemory {
    static final String LIVE = "profiler.LiveObject";
    static final String OLD = "jdk.OldObjectSample";
    static final Set<String> EVENTS = Set.of(LIVE, OLD, FreedAddresses.MALLOC, FreedAddresses.FREE);

    private static final Set<String> ALLOCATIONS =
            Set.of("jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB");

    /**
     * @param nanos when it was written
     * @param bytes what it stands for; for JFR's, which do not say, the heap's use when it was allocated
     * @param path empty if none was looked for, or found
     */
    record Sample(
            Stacks.Builder tree,
            int stack,
            String objectClass,
            String thread,
            long nanos,
            long allocatedNanos,
            long bytes,
            String path) {}

    record Block(long address, Sample sample) {}

    final JfrHeader header;
    final Set<String> present;
    final List<Sample> live = new ArrayList<>();
    final List<Sample> old = new ArrayList<>();
    final List<Sample> humongous = new ArrayList<>();
    final List<Block> unfreed = new ArrayList<>();
    final @Nullable FreedAddresses freed;
    final String writer;

    /** @param settings as in {@link ChunkSurvey#settings} */
    ChunkMemory(
            JfrChunk chunk, ChunkSurvey survey, Map<String, String> settings, JfrHints hints, Predicate<Signal> wanted)
            throws JfrException {
        header = chunk.header();
        present = survey.memoryEvents;
        writer = survey.writer.title;
        boolean blocks = (present.contains(FreedAddresses.MALLOC) || present.contains(FreedAddresses.FREE))
                && wanted.test(LiveProfiles.signal(Signal.NATIVE, FreedAddresses.MALLOC));
        freed = blocks ? new FreedAddresses(chunk) : null;
        long region = survey.gc.hasHumongous()
                ? survey.gc.regionBytes
                : hints.memory().humongousRegionBytes();
        if (!blocks && region == 0 && !present.contains(LIVE) && !present.contains(OLD)) {
            return;
        }
        ChunkStacks stacks = new ChunkStacks(chunk, ReadOptions.Lines.ALL, Integer.MAX_VALUE);
        long allocInterval = ChunkSamplers.number(settings, "jdk.ObjectAllocationInNewTLAB#alloc");
        long measured = hints.memory().intervalBytes();
        long liveInterval = measured > 0 ? measured : ChunkSamplers.allocationInterval(settings);
        long mallocInterval = ChunkSamplers.number(settings, FreedAddresses.MALLOC + "#nativemem");
        for (JfrEvents events = chunk.events(); events.next(); ) {
            String name = events.type().name();
            if (name.equals(LIVE)) {
                EventFields event = new EventFields(chunk, events);
                long bytes = AllocationSamples.standsFor(event.number("allocationSize"), liveInterval);
                live.add(sample(event, stacks, FrameNames.className(event.text("objectClass", "name")), bytes, ""));
            } else if (name.equals(OLD)) {
                old.add(oldObject(chunk, events.type(), new EventFields(chunk, events), stacks));
            } else if (freed != null && name.equals(FreedAddresses.MALLOC)) {
                EventFields event = new EventFields(chunk, events);
                if (!freed.frees(event.number("address"), event.number("startTime"))) {
                    unfreed.add(new Block(
                            event.number("address"),
                            sample(event, stacks, "", Math.max(event.number("size"), mallocInterval), "")));
                }
            } else if (region > 0 && ALLOCATIONS.contains(name)) {
                EventFields event = new EventFields(chunk, events);
                long size = event.number("allocationSize");
                if (size > region / 2) {
                    String type = FrameNames.className(event.text("objectClass", "name"));
                    humongous.add(sample(event, stacks, type, AllocationSamples.standsFor(size, allocInterval), ""));
                }
            } else {
                events.passOver(events.typeNumber());
            }
        }
    }

    private Sample oldObject(JfrChunk chunk, JfrType type, EventFields event, ChunkStacks stacks) throws JfrException {
        int index = type.indexOf("object");
        if (index < 0) {
            return sample(event, stacks, "", event.number("lastKnownHeapUsage"), "");
        }
        JfrField object = type.field(index);
        long id = event.number("object");
        boolean reached = event.number("root") != 0 || chunk.number(object, id, "referrer") != 0;
        return sample(
                event,
                stacks,
                HolderPath.classOf(chunk, object, id),
                event.number("lastKnownHeapUsage"),
                reached ? HolderPath.of(chunk, object, id, event.text("root", "type")) : "");
    }

    private Sample sample(EventFields event, ChunkStacks stacks, String objectClass, long bytes, String path)
            throws JfrException {
        long nanos = header.unixNanos(event.number("startTime"));
        long allocated = event.number("allocationTime");
        return new Sample(
                stacks.tree,
                stacks.of(event.number("stackTrace")),
                objectClass,
                event.text("eventThread", "javaName"),
                nanos,
                allocated == 0 ? nanos : header.unixNanos(allocated),
                Math.max(0, bytes),
                path);
    }
}
