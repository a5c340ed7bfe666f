package dev.dwell.formats.jfr;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Knows what each writer's events mean, and what they weigh under the settings in force. */
final class ChunkSamplers {
    /** The settings that weights depend on. No other is read: some hold paths and patterns. */
    static final Set<String> SETTINGS = Set.of(
            "period",
            "throttle",
            "interval",
            "event",
            "engine",
            "wall",
            "lock",
            "enabled",
            "alloc",
            "nativemem",
            "threshold",
            "jstackdepth");

    private static final long MILLISECOND = 1_000_000;
    private static final String SAMPLE = "jdk.ExecutionSample";
    private static final Set<String> CPU_EVENTS =
            Set.of("", "null", "cpu", "itimer", "ctimer", "cpu-clock", "task-clock");

    /** The events between two of async-profiler's samples when no interval is given; 1 for those not listed. */
    private static final Map<String, Long> PERF_INTERVALS = Map.of(
            "cycles",
            1_000_000L,
            "instructions",
            1_000_000L,
            "cache-references",
            1_000_000L,
            "branch-instructions",
            1_000_000L,
            "L1-dcache-load-misses",
            1_000_000L,
            "cache-misses",
            1000L,
            "branch-misses",
            1000L,
            "LLC-load-misses",
            1000L,
            "dTLB-load-misses",
            1000L,
            "context-switches",
            2L);

    private final ChunkSurvey survey;
    private final ChunkHistory earlier;
    private final Map<String, String> settings;
    private final JfrHints hints;
    private final boolean jdk;
    private final long processors;

    ChunkSamplers(ChunkSurvey survey, ChunkHistory earlier, ChunkHistory including, JfrHints hints) {
        this.survey = survey;
        this.earlier = earlier;
        this.hints = hints;
        processors = including.processors();
        settings = including.settings().getOrDefault(survey.writer, Map.of());
        jdk = survey.writer == ChunkSurvey.Writer.JDK;
    }

    /** Empty for an event that is not a sample. */
    List<Sampler> of(String event) {
        return switch (event) {
            case SAMPLE ->
                jdk
                        ? List.of(periodic(signal(Signal.CPU, Units.NANOSECONDS, event, event, true), "", 20))
                        : asyncProfiler();
            case "jdk.CPUTimeSample" ->
                List.of(new Sampler(time(Signal.CPU, event), Sampler.Weight.SPAN, "samplingPeriod", 0)
                        .noting(inlining()));
            case "jdk.CPUTimeSamplesLost" -> {
                long period = period(
                        "jdk.CPUTimeSample#throttle",
                        hints.cpuIntervalNanos() > 0 ? hints.cpuIntervalNanos() : 10 * MILLISECOND);
                yield List.of(
                        new Sampler(time(Signal.CPU, "jdk.CPUTimeSample"), Sampler.Weight.LOST, "lostSamples", period));
            }
            case "jdk.NativeMethodSample" -> List.of(periodic(time("native", event), "", 20));
            case "datadog.ExecutionSample" -> List.of(periodic(time(Signal.CPU, event), "weight", 10));
            case "datadog.MethodSample" ->
                List.of(periodic(time(Signal.WALL, event), "weight", 50).by("state"));
            case "profiler.WallClockSample" ->
                List.of(new Sampler(time(Signal.WALL, event), Sampler.Weight.TIMES, "samples", wallInterval())
                        .by("state"));
            case "jdk.ObjectAllocationInNewTLAB" ->
                jdk
                        ? allocation(event, "TLAB", Sampler.Weight.TIMES, "tlabSize")
                        : List.of(new Sampler(
                                        signal(Signal.ALLOC, Units.BYTES, event, "TLAB", false),
                                        Sampler.Weight.RANDOM_BYTES,
                                        "tlabSize",
                                        allocationInterval(settings))
                                .by("objectClass"));
            case "jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite" ->
                List.of(new Sampler(
                                signal(Signal.IO, Units.NANOSECONDS, event, "io", false),
                                Sampler.Weight.SPAN,
                                "duration",
                                0)
                        .noting(Stream.concat(
                                        threshold(event, "Reads and writes"),
                                        throttle(event, "reads and writes").stream())
                                .toList()));
            case "jdk.ObjectAllocationOutsideTLAB" -> allocation(event, "TLAB", Sampler.Weight.TIMES, "allocationSize");
            case "jdk.ObjectAllocationSample" -> allocation(event, event, Sampler.Weight.SINCE_LAST, "weight");
            case "datadog.ObjectSample" -> allocation(event, event, Sampler.Weight.UPSCALED, "weight");
            case "jdk.JavaMonitorEnter" -> List.of(lock(event).by("monitorClass"));
            case "jdk.ThreadPark" ->
                List.of(
                        lock(event).by("parkedClass").only(type -> !jdk || isLock(type)),
                        new Sampler(time("park", event), Sampler.Weight.SPAN, "duration", 0).by("parkedClass"));
            case "jdk.VirtualThreadPinned" ->
                List.of(new Sampler(time("pinned", event), Sampler.Weight.SPAN, "duration", 0));
            case "jdk.JavaExceptionThrow" -> List.of(exceptions(event));
            case "datadog.ExceptionSample" ->
                List.of(counted(Signal.EXCEPTION, event, 1).by("type"));
            case "profiler.Malloc" ->
                List.of(new Sampler(
                        signal("malloc", Units.BYTES, event, event, false), Sampler.Weight.TIMES, "size", 1));
            case "profiler.LiveObject" ->
                List.of(new Sampler(
                                signal("live", Units.BYTES, event, event, false),
                                Sampler.Weight.TIMES,
                                "allocationSize",
                                1)
                        .by("objectClass"));
            default -> List.of();
        };
    }

    /** By Java thread id, the intervals that replace a sampler's unit. */
    Map<Long, Long> unitsByThread(Sampler sampler) {
        return hints.intervalsByThread().getOrDefault(sampler.signal.type(), Map.of());
    }

    /** Whether the agent's sampler for this event was on, so that no events means none happened. */
    boolean watched(String event) {
        if (jdk) {
            // The agent declares only the events that it turned on. On a saturated CPU these may get no sample at all.
            return hints.fromAgent() && (event.equals(SAMPLE) || event.equals("jdk.CPUTimeSample"));
        }
        return hints.fromAgent() && setting(event + "#enabled").equals("true");
    }

    /** async-profiler writes every engine's samples as one event; its settings say what they are. */
    private List<Sampler> asyncProfiler() {
        String event = setting("jdk.ActiveRecording#event");
        long interval = number(SAMPLE + "#interval");
        boolean walls = settings.containsKey(SAMPLE + "#wall");
        Sampler wall = new Sampler(time(Signal.WALL, SAMPLE), Sampler.Weight.TIMES, "", wallInterval()).by("state");
        if (event.equals("wall") || (walls && (event.isEmpty() || event.equals("null")))) {
            return List.of(wall);
        }
        Sampler main;
        if (!CPU_EVENTS.contains(event)) {
            main = counted(event, SAMPLE, interval > 0 ? interval : PERF_INTERVALS.getOrDefault(event, 1L));
        } else if (settings.containsKey(SAMPLE + "#interval")) {
            main = new Sampler(
                            time(Signal.CPU, SAMPLE),
                            Sampler.Weight.TIMES,
                            "",
                            interval > 0 ? interval : 10 * MILLISECOND)
                    .noting(Stream.concat(inlining().stream(), tick(interval).stream())
                            .toList());
        } else {
            main = periodic(time(Signal.CPU, SAMPLE), "", 10);
        }
        // With both engines on and no batching, only the state tells their samples apart.
        return walls
                ? List.of(
                        main.by("state").only(state -> state.equals("STATE_DEFAULT")),
                        wall.only(state -> !state.equals("STATE_DEFAULT")))
                : List.of(main);
    }

    /** The agent's batches say how much CPU time their samples cover, which shows the same. */
    private List<Note> tick(long interval) {
        boolean timer = List.of("ctimer", "itimer").contains(setting("jdk.ActiveRecording#engine"));
        return timer && !hints.fromAgent() && interval > 0 && interval < 10 * MILLISECOND
                ? List.of(new Note(
                        "interval-under-tick",
                        "async-profiler's timer fires once in a kernel tick (1 to 10 ms) at most, so with an interval of "
                                + Units.duration((double) interval) + " totals may be too low. Shares hold."))
                : List.of();
    }

    private long wallInterval() {
        long interval = number(SAMPLE + "#wall") > 0
                ? number(SAMPLE + "#wall")
                : setting("jdk.ActiveRecording#event").equals("wall") ? number(SAMPLE + "#interval") : 0;
        return interval > 0 ? interval : 50 * MILLISECOND;
    }

    private Sampler periodic(Signal signal, String multiplier, long usualMillis) {
        boolean cpu = signal.type().equals(Signal.CPU);
        long period = period(signal.event() + "#period", cpu ? hints.cpuIntervalNanos() : 0);
        List<Note> notes = new ArrayList<>(cpu ? inlining() : List.of());
        if (signal.biased()) {
            notes.add(
                    new Note(
                            "biased-sampler",
                            "jdk.ExecutionSample sees only threads that run Java code, and only a few at a time: native, GC and JIT time is missing, and totals are too low on a busy machine."));
        }
        if (period == 0) {
            notes.add(new Note(
                    "period-assumed",
                    "The recording does not state its sampling period. The usual " + usualMillis
                            + " ms is assumed: shares hold, totals may not."));
        }
        return new Sampler(signal, Sampler.Weight.TIMES, multiplier, period > 0 ? period : usualMillis * MILLISECOND)
                .noting(notes);
    }

    private List<Note> inlining() {
        return hints.fromAgent() || Boolean.TRUE.equals(survey.exactInlining)
                ? List.of()
                : List.of(
                        new Note(
                                "inlined-leaves",
                                "Inlined leaves may be misattributed: nothing shows that the JVM ran with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints. Trust callers' totals over small methods' self time."));
    }

    private List<Sampler> allocation(String event, String sampler, Sampler.Weight weight, String field) {
        return List.of(new Sampler(signal(Signal.ALLOC, Units.BYTES, event, sampler, false), weight, field, 1)
                .by("objectClass"));
    }

    /** async-profiler's lock setting is a sampling interval: a shorter wait stands for that much waiting. */
    private Sampler lock(String event) {
        return new Sampler(
                        signal(Signal.LOCK, Units.NANOSECONDS, event, "locks", false),
                        Sampler.Weight.SPAN,
                        "duration",
                        jdk ? 0 : number("jdk.JavaMonitorEnter#lock"))
                .noting(threshold(event, "Waits for locks").toList());
    }

    private Stream<Note> threshold(String event, String what) {
        long least = jdk ? period(event + "#threshold", 0) : 0;
        return least == 0
                ? Stream.of()
                : Stream.of(
                        new Note(
                                Trust.THRESHOLD,
                                what + " under " + Units.duration((double) least)
                                        + " were not recorded, so many short ones would not show. Lower the event's threshold to see them."));
    }

    /** Only if the chunk has enough events for the limit to have held any back. */
    private List<Note> throttle(String event, String what) {
        String limit = setting(event + "#throttle").replace(" ", "");
        if (hints.fromAgent()
                || !limit.matches("\\d{1,9}/s")
                || survey.throttled.busiestSecond(event) < 0.8 * Long.parseLong(limit.replace("/s", ""))) {
            return List.of();
        }
        return List.of(new Note(
                "throttled",
                "JFR kept at most " + limit.replace("/s", "") + " " + what + " a second, so the total is too low."));
    }

    private Sampler exceptions(String event) {
        Sampler sampler = counted(Signal.EXCEPTION, event, 1).by("thrownClass");
        double scale = hints.fromAgent() || !setting(event + "#throttle").contains("/")
                ? 1
                : survey.throttled.exceptionsPerEvent();
        return scale == 1
                ? sampler.noting(throttle(event, "exceptions"))
                : sampler.scaled(scale)
                        .noting(List.of(new Note(
                                "throttled",
                                "JFR kept only some exceptions; counts are scaled to the JVM's own total.")));
    }

    /** async-profiler's default is one byte under 512 KB. */
    static long allocationInterval(Map<String, String> settings) {
        long interval = number(settings, "jdk.ObjectAllocationInNewTLAB#alloc");
        return interval > 0 ? interval : (512 << 10) - 1;
    }

    /** async-profiler cuts a stack at this depth without saying so. The JDK marks its own. */
    int cutDepth() {
        long stated = number("jdk.ActiveRecording#jstackdepth");
        return survey.writer != ChunkSurvey.Writer.ASYNC_PROFILER
                ? Integer.MAX_VALUE
                : stated > 0 ? (int) Math.min(stated, Integer.MAX_VALUE) : hints.fromAgent() ? 4096 : 2048;
    }

    /** The most CPU time that the machine had in a span; unlimited if the recording does not say. */
    double capacity(long nanos) {
        return processors == 0 || nanos <= 0 ? Double.POSITIVE_INFINITY : (double) processors * nanos;
    }

    /** A park on anything else, a condition above all, is a thread with nothing to do. */
    private static boolean isLock(String parkedClass) {
        return parkedClass.startsWith("java.util.concurrent.locks.Reentrant")
                || parkedClass.startsWith("java.util.concurrent.locks.StampedLock");
    }

    private Sampler counted(String type, String event, long each) {
        return new Sampler(signal(type, Units.COUNT, event, event, false), Sampler.Weight.TIMES, "", each);
    }

    private Signal time(String type, String event) {
        return signal(type, Units.NANOSECONDS, event, event, false);
    }

    private Signal signal(String type, String unit, String event, String sampler, boolean biased) {
        return new Signal(type, unit, event, survey.writer.title + " " + sampler, biased);
    }

    /**
     * An allocation sample weighs what its thread allocated since the one before. For a thread older than the recording,
     * the first therefore holds the thread's whole past. It is cut to the mean of the thread's other samples.
     */
    long sinceLast(long javaThreadId, long ticks, long weight) {
        if (javaThreadId == VirtualAllocations.ID) {
            return hints.beginsRecording() && !earlier.allocating().contains(javaThreadId)
                    ? survey.virtualAllocations.corrected(ticks, weight)
                    : weight;
        }
        ChunkSurvey.Allocations thread = survey.allocations.get(javaThreadId);
        if (thread == null
                || ticks != thread.firstTicks
                || !hints.beginsRecording()
                || earlier.allocating().contains(javaThreadId)) {
            return weight;
        }
        double bytes = 0;
        long count = 0;
        for (ChunkSurvey.Allocations other : thread.count > 1 ? List.of(thread) : survey.allocations.values()) {
            bytes += other.bytes - (double) other.firstWeight;
            count += other.firstTicks == Long.MIN_VALUE ? other.count : other.count - 1;
        }
        return count == 0 ? weight : Math.min(weight, (long) (bytes / count));
    }

    private String setting(String key) {
        return settings.getOrDefault(key, "");
    }

    private long number(String key) {
        return number(settings, key);
    }

    static long number(Map<String, String> settings, String key) {
        String value = settings.getOrDefault(key, "");
        return !value.isEmpty() && value.length() < 16 && value.chars().allMatch(digit -> digit >= '0' && digit <= '9')
                ? Long.parseLong(value)
                : 0;
    }

    private long period(String key, long otherwise) {
        try {
            return settings.containsKey(key) ? Units.parseDuration(setting(key)) : otherwise;
        } catch (BadInputException notAPeriod) {
            return otherwise;
        }
    }
}
