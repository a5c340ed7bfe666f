package dev.dwell.formats.batch;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.WaitingForWork;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.source.JvmRun;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Format;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.Unpacked;
import dev.dwell.formats.jfr.JfrHints;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.HookStatus;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.ResourceUsage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns one batch into a recording with one profile for each type. Contexts hold requests' labels but not the instance's.
 * A malformed batch ends in a {@link BadInputException}.
 */
public final class BatchDecoder {
    private static final int MAX_PAYLOADS = 256;
    private static final int MAX_HOOKS = 500;

    private static final int MAX_SPREAD_ROWS = 300;
    private static final String SLOW = "slow";

    private BatchDecoder() {}

    public static Batch parse(byte[] encoded) {
        try {
            return Batch.parseFrom(encoded);
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("the batch is not a valid Batch message: " + e.getMessage(), e);
        }
    }

    public static Recording decode(Batch batch, ReadOptions options) {
        check(batch);
        Map<String, List<Profile>> byType = new TreeMap<>();
        Provenance period = Provenance.UNKNOWN;
        Set<String> types = new TreeSet<>();
        for (Payload payload : batch.getPayloadsList()) {
            Recording part = read(batch, payload, options);
            period = period.withNotes(part.period().notes());
            types.addAll(payload.getTypesCount() == 0 ? part.types() : payload.getTypesList());
            for (String type : part.types()) {
                Profile best = best(part, type, options);
                String asked = type.equals(Signal.HUMONGOUS) ? Signal.ALLOC : type;
                if (best == null
                        || (payload.getTypesCount() > 0
                                && !payload.getTypesList().contains(asked))) {
                    continue;
                }
                if (best.signal().isLevel()) {
                    byType.put(type, List.of(atItsMoment(best, batch, options)));
                } else {
                    byType.computeIfAbsent(type, added -> new ArrayList<>())
                            .add(withMainNamed(best, batch).times(payload.getWeightScalesOrDefault(type, 1)));
                }
            }
        }
        long start = batch.getStartUnixNanos();
        long end = batch.getEndUnixNanos();
        TimeRange range = options.range(start);
        long duration = range.overlap(start, end);
        period = period.withPeriod(Math.max(start, range.from()), Math.min(end, range.to()), duration)
                .withNotes(notes(batch, ""));
        double inside = range.share(start, end);
        List<Profile> profiles = new ArrayList<>();
        for (List<Profile> parts : byType.values()) {
            Profile profile = join(parts, batch, inside, options);
            Provenance own = profile.provenance().withPeriod(period.startNanos(), period.endNanos(), duration);
            profiles.add(profile.with(own.withNotes(period.notes())
                    .withNotes(notes(batch, profile.signal().type()))));
        }
        return new Recording(
                profiles,
                "",
                SlowFragments.decode(batch),
                BatchRequests.decode(batch, inside),
                RecordedRequests.of(
                        types,
                        batch.getRequestCountsList().stream()
                                .mapToLong(RequestCount::getCount)
                                .sum()),
                hooks(batch),
                List.of(usage(batch).stream().filter(range::holds).toList()),
                List.of(jvm(batch, period)),
                new AppFrames(batch.getAgent().getAppPackagesList()),
                facts(batch),
                period.withNotes(notesWithoutProfile(batch, byType.keySet())));
    }

    /** The time that the levels of a batch with this end are given. A store finds them by it. */
    public static long momentOfLevels(long endNanos) {
        return (endNanos / 1_000_000 - 1) * 1_000_000;
    }

    private static Profile atItsMoment(Profile level, Batch batch, ReadOptions options) {
        long moment = momentOfLevels(batch.getEndUnixNanos());
        boolean inside = options.range(batch.getStartUnixNanos()).contains(moment);
        Profile kept = level.where(row -> inside);
        return options.timed() ? kept.mapTimes(nanos -> moment) : kept;
    }

    private static void check(Batch batch) {
        if (batch.getFormatVersion() < 1 || batch.getFormatVersion() > Protocol.FORMAT_VERSION) {
            throw new BadInputException("the batch has format version " + batch.getFormatVersion()
                    + "; this Dwell reads version " + Protocol.FORMAT_VERSION);
        }
        if (batch.getStartUnixNanos() < 0 || batch.getEndUnixNanos() < batch.getStartUnixNanos()) {
            throw new BadInputException("the batch ends before it starts");
        }
        if (batch.getPayloadsCount() > MAX_PAYLOADS) {
            throw new BadInputException("the batch has more than " + MAX_PAYLOADS + " payloads");
        }
    }

    private static Recording read(Batch batch, Payload payload, ReadOptions options) {
        JfrHints hints = new JfrHints(
                payload.getBeginsRecording(),
                batch.hasAgent(),
                payload.getCpuPeriodNanos() > 0
                        ? payload.getCpuPeriodNanos()
                        : batch.getAgent().getCpuIntervalNanos(),
                PayloadRequests.of(payload, options.stacked()),
                new JfrHints.Memory(
                        payload.getOldestAgeNanos(),
                        payload.getYoungestAgeNanos(),
                        payload.getHeapIntervalBytes(),
                        batch.getResources().getAmountsOrDefault("gc.count:G1 Humongous Allocation", 0) > 0
                                ? Math.round(batch.getResources().getLevelsOrDefault("heap.region.bytes", 0))
                                : 0),
                payload.getSpanNamesMap(),
                Map.of(Signal.CPU, payload.getCpuSampleNanosMap(), Signal.ALLOC, payload.getAllocIntervalBytesMap()));
        try (Unpacked input = Unpacked.of(Bytes.of(payload.getData().toByteArray()), options.maxBytes())) {
            Format format = Format.of(input.bytes());
            if (format == Format.DWELL) {
                throw new BadInputException("a .dwell file is sent as its batches, not inside one");
            }
            // Samples that have no time count at the batch's start.
            boolean untimed = !format.hasTimes();
            Recording recording = Recordings.read(input, untimed ? options.withRange(null, null) : options, hints);
            if (untimed && !options.range(batch.getStartUnixNanos()).contains(batch.getStartUnixNanos())) {
                return recording.withProfiles(recording.profiles().stream()
                        .map(profile -> profile.where(row -> false))
                        .toList());
            }
            return options.stacked() && payload.getHandOversCount() > 0
                    ? recording.withProfiles(recording.profiles().stream()
                            .map(new PayloadHandOvers(payload, options.lines())::stack)
                            .toList())
                    : recording;
        } catch (BadInputException e) {
            throw new BadInputException("a payload cannot be read: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Chooses among the wanted samplers if there are any, so that a raw event can still be picked. */
    private static @Nullable Profile best(Recording part, String type, ReadOptions options) {
        Profile wanted = part.withProfiles(part.profiles().stream()
                        .filter(profile -> options.wanted().test(profile.signal()))
                        .toList())
                .find(type, null);
        return wanted == null ? part.find(type, null) : wanted;
    }

    /** async-profiler names a thread as it finds it when it stops, and by then the launcher may have renamed main's. */
    private static Profile withMainNamed(Profile profile, Batch batch) {
        Predicate<Context> renamed = context -> context.thread().equals("DestroyJavaVM");
        return batch.hasAgent() && profile.contexts().stream().anyMatch(renamed)
                ? profile.mapContexts(context -> renamed.test(context)
                        ? new Context(
                                "main",
                                context.state(),
                                context.objectClass(),
                                context.request(),
                                context.trace(),
                                context.labels())
                        : context)
                : profile;
    }

    /** Payloads of one type follow each other in time, as when the agent changes its rate or its engine. */
    private static Profile join(List<Profile> parts, Batch batch, double inside, ReadOptions options) {
        Signal signal = parts.get(0).signal();
        boolean cpu = signal.type().equals(Signal.CPU) && options.wanted().test(signal);
        Profile joined = parts.get(0);
        boolean waits = signal.type().equals(Signal.LOCK)
                && options.wanted().test(signal)
                && batch.getUnsampledWaits().getWaitsCount() > 0;
        if (parts.size() > 1 || waits || (cpu && batch.getUnsampledCpuNanosCount() > 0)) {
            Stacks.Builder stacks = new Stacks.Builder();
            ProfileBuilder all = new ProfileBuilder(signal, stacks, options.timed());
            parts.forEach(all::addAll);
            if (waits) {
                LockWaitRows.add(batch, signal, options, stacks, all);
            }
            new TreeMap<>(cpu ? batch.getUnsampledCpuNanosMap() : Map.<String, Long>of()).forEach((name, nanos) -> {
                String label = "[JVM: " + name + "]";
                if (nanos > 0) {
                    spread(
                            Math.round(nanos * inside),
                            stacks.child(Stacks.ROOT, Frame.synthetic(label)),
                            all.contextId(Context.ofThread(label)),
                            batch,
                            all);
                }
            });
            joined = waits ? WaitingForWork.removeFrom(all.build()) : all.build();
        }
        boolean measured = cpu && batch.getProcessCpuNanos() > 0 && inside == 1;
        return measured
                ? joined.with(joined.provenance().withCoverage(joined.totalWeight(), batch.getProcessCpuNanos()))
                : joined;
    }

    /** Time that is known only for the whole batch is shared among its seconds, so that a timeline shows no spike. */
    private static void spread(long nanos, int stack, int context, Batch batch, ProfileBuilder profile) {
        long length = batch.getEndUnixNanos() - batch.getStartUnixNanos();
        long rows = Math.max(1, Math.min(MAX_SPREAD_ROWS, Math.round(length / 1e9)));
        for (long row = 0; row < rows; row++) {
            long share = nanos / rows + (row == rows - 1 ? nanos % rows : 0);
            profile.add(stack, context, share, 0, batch.getStartUnixNanos() + length / rows * row + length / rows / 2);
        }
    }

    private static List<Note> notes(Batch batch, String type) {
        List<Note> notes = new ArrayList<>();
        for (AgentNote note : batch.getAgent().getNotesList()) {
            if (note.getType().equals(type)) {
                notes.add(new Note(note.getCode(), note.getMessage()));
            }
        }
        return notes;
    }

    /** Such as those on slow requests, or on an event that was refused. */
    private static List<Note> notesWithoutProfile(Batch batch, Set<String> types) {
        return batch.getAgent().getNotesList().stream()
                .filter(note -> note.getType().equals(SLOW)
                        || (note.getCode().equals("event-refused") && !types.contains(note.getType())))
                .map(note -> new Note(note.getCode(), note.getMessage()))
                .toList();
    }

    /** What the batch's source could have counted requests with. */
    static HookReport hooks(Batch batch) {
        if (!batch.getAgent().hasHooks()) {
            return batch.hasAgent() ? HookReport.without(HookReport.Source.AGENT_WITHOUT_HOOKS) : HookReport.FOREIGN;
        }
        HookStatus status = batch.getAgent().getHooks();
        if (status.getEnabledCount() + status.getFoundCount() + status.getFailedCount() > MAX_HOOKS) {
            throw new BadInputException("the batch names more than " + MAX_HOOKS + " hooks");
        }
        return new HookReport(
                HookReport.Source.AGENT,
                Set.copyOf(status.getEnabledList()),
                Set.copyOf(status.getFoundList()),
                Set.copyOf(status.getFailedList()));
    }

    private static JvmRun jvm(Batch batch, Provenance period) {
        long started = batch.getAgent().getProcess().getStartUnixMillis() * 1_000_000;
        return new JvmRun(
                batch.getInstance(),
                JvmRun.versionOf(batch.getLabelsMap()),
                started > 0 ? started : batch.getStartUnixNanos(),
                period.startNanos(),
                period.endNanos());
    }

    private static List<Usage> usage(Batch batch) {
        ResourceUsage used = batch.getResources();
        return used.getDurationNanos() <= 0
                ? List.of()
                : List.of(new Usage(
                        batch.getEndUnixNanos(),
                        used.getDurationNanos(),
                        used.getAmountsMap(),
                        used.getLevelsMap(),
                        used.getUnavailableMap(),
                        LoopBlocks.decode(used)));
    }

    private static Map<String, String> facts(Batch batch) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("service", batch.getService());
        facts.put("instance", batch.getInstance());
        facts.put("jvm", batch.getAgent().getJavaVersion());
        facts.put("agent", batch.getAgent().getVersion());
        facts.values().removeIf(String::isEmpty);
        return facts;
    }
}
