package dev.dwell.formats.jfr;

import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What must be known about a chunk before its samples can be weighed. Command lines are looked at here, and never kept. */
final class ChunkSurvey {
    private static final List<String> SURVEYED = List.of(
            "jdk.ActiveSetting",
            "datadog.DatadogProfilerConfig",
            "jdk.JVMInformation",
            "jdk.BooleanFlag",
            "jdk.ThreadStart",
            "jdk.CPUInformation",
            "jdk.ObjectAllocationSample");

    /** The JIT has compiled little of a JVM younger than this. */
    private static final long YOUNG_JVM_MILLIS = 3000;

    enum Writer {
        JDK("JFR"),
        ASYNC_PROFILER("async-profiler"),
        DATADOG("Datadog");

        final String title;

        Writer(String title) {
            this.title = title;
        }
    }

    /** One thread's allocation samples in the chunk. */
    static final class Allocations {
        long firstTicks = Long.MAX_VALUE;
        long firstWeight;
        double bytes;
        long count;
    }

    final Writer writer;
    /** By event and setting, such as {@code jdk.ExecutionSample#period}. */
    final Map<String, String> settings = new HashMap<>();
    /** By Java thread id. A thread that started in this chunk has an entry whose first sample needs no correction. */
    final Map<Long, Allocations> allocations = new HashMap<>();

    final VirtualAllocations virtualAllocations = new VirtualAllocations();
    final ThrottledEvents throttled = new ThrottledEvents();
    final GcEvents gc = new GcEvents();

    /** Those of {@link ChunkMemory#EVENTS} that it has. */
    final Set<String> memoryEvents = new HashSet<>();

    String jvm = "";
    long processors;
    /** Whether compiled code is known to map every instruction to its inlined method; null if the chunk does not say. */
    @Nullable
    Boolean exactInlining;

    private final JfrChunk chunk;

    ChunkSurvey(JfrChunk chunk) throws JfrException {
        this.chunk = chunk;
        // Only the JDK declares its own events in full; the others declare the few that they write.
        writer = chunk.type("datadog.ExecutionSample") != null
                ? Writer.DATADOG
                : chunk.type("profiler.Log") != null
                                || (chunk.type("jdk.ThreadStart") == null && chunk.type("jdk.ExecutionSample") != null)
                        ? Writer.ASYNC_PROFILER
                        : Writer.JDK;
        List<JfrType> types = chunk.types();
        JfrEvents events = chunk.events();
        Map<Long, String> names = new HashMap<>();
        for (int number = 0; number < types.size(); number++) {
            String name = types.get(number).name();
            if (!SURVEYED.contains(name)
                    && !ThrottledEvents.NAMES.contains(name)
                    && !GcEvents.NAMES.contains(name)
                    && !ChunkMemory.EVENTS.contains(name)) {
                events.passOver(number);
            }
            names.put(types.get(number).id(), types.get(number).name());
        }
        while (events.next()) {
            String name = events.type().name();
            if (ChunkMemory.EVENTS.contains(name)) {
                memoryEvents.add(name);
                events.passOver(events.typeNumber());
            } else if (ThrottledEvents.NAMES.contains(name)) {
                EventFields event = new EventFields(chunk, events);
                throttled.add(name, chunk.header().unixNanos(event.number("startTime")), event.number("throwables"));
            } else {
                note(name, new EventFields(chunk, events), names);
            }
        }
    }

    private void note(String name, EventFields event, Map<Long, String> typeNames) throws JfrException {
        switch (name) {
            case "jdk.ActiveSetting" -> {
                String setting = event.text("name");
                if (ChunkSamplers.SETTINGS.contains(setting)) {
                    settings.put(typeNames.get(event.number("id")) + "#" + setting, event.text("value"));
                }
            }
            case "datadog.DatadogProfilerConfig" -> {
                settings.put("datadog.ExecutionSample#period", event.number("cpuInterval") + "ms");
                settings.put("datadog.MethodSample#period", event.number("wallInterval") + "ms");
            }
            case "jdk.JVMInformation" -> {
                jvm = event.text("jvmVersion").split(" for ", 2)[0];
                boolean young =
                        chunk.header().startNanos() / 1_000_000 - event.number("jvmStartTime") < YOUNG_JVM_MILLIS;
                if (event.text("jvmArguments").contains("+DebugNonSafepoints") || (writer != Writer.JDK && young)) {
                    exactInlining = true;
                }
            }
            case "jdk.BooleanFlag" -> {
                if (event.text("name").equals("DebugNonSafepoints")) {
                    exactInlining = event.number("value") != 0;
                }
            }
            case "jdk.CPUInformation" -> processors = event.number("hwThreads");
            case "jdk.ThreadStart" -> allocationsOf(event.javaThreadId("thread")).firstTicks = Long.MIN_VALUE;
            case "jdk.ObjectAllocationSample" -> {
                if (event.isVirtual("eventThread")) {
                    virtualAllocations.add(event.number("startTime"), event.number("weight"));
                    allocationsOf(VirtualAllocations.ID);
                    return;
                }
                Allocations thread = allocationsOf(event.javaThreadId("eventThread"));
                thread.bytes += (double) event.number("weight");
                thread.count++;
                if (event.number("startTime") < thread.firstTicks) {
                    thread.firstTicks = event.number("startTime");
                    thread.firstWeight = event.number("weight");
                }
            }
            default -> gc.add(name, event, chunk);
        }
    }

    private Allocations allocationsOf(long javaThreadId) {
        return allocations.computeIfAbsent(javaThreadId, id -> new Allocations());
    }
}
