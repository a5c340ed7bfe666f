package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The names of profile types. */
public final class Types {
    public static final String CPU = "cpu";
    public static final String ALLOC = "alloc";
    public static final String LOCK = "lock";
    public static final String WALL = "wall";
    public static final String EXCEPTION = "exception";
    public static final String NATIVE = "native";

    /** For the samplers, this is JFR's, which goes on for as long as it is wanted. */
    public static final String HEAP = "heap";

    /** async-profiler's way to the type {@link #HEAP}, which gives one result when it stops. Users cannot name it. */
    public static final String LIVE = "live";

    public static final String HEAP_PATHS = "heap-paths";

    private static final List<String> BUILT_IN = List.of(CPU, ALLOC, LOCK, WALL, EXCEPTION, HEAP, NATIVE);

    private Types() {}

    /** The types in the settings that can be recorded here, with one sentence for each that cannot. {@code none} asks for none. */
    public static Set<String> usable(Settings settings, Consumer<String> refusals) {
        Set<String> usable = new LinkedHashSet<>();
        for (String type : settings.list(Setting.EVENTS)) {
            String refusal = null;
            if (PerfEvents.isKnown(type)) {
                refusal = PerfEvents.ofThisMachine().refusal(type);
                refusal = refusal == null ? PerfEvents.danger(settings.flag(Setting.PERF_ALLOWED)) : refusal;
            } else if (!BUILT_IN.contains(type)) {
                refusal = "there is no such event; choose from " + String.join(", ", BUILT_IN) + ", "
                        + String.join(", ", PerfEvents.names());
            }
            if (refusal == null) {
                usable.add(type);
            } else if (!type.equals("none")) {
                refusals.accept(cannotRecord(type, refusal));
            }
        }
        return usable;
    }

    static String cannotRecord(String type, String reason) {
        return "Cannot record an event: " + type + ": " + reason;
    }
}
