package dev.dwell.core.profile;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a profile measures, and by what means.
 *
 * @param type {@code cpu}, {@code alloc}, a perf event, or another format's own sample type
 * @param event the raw event; several are joined by {@link #AND}
 * @param sampler events of one type and sampler add up; those of different samplers see the same thing twice
 * @param biased the sampler is known to misjudge this type, so any other is preferred
 */
public record Signal(String type, String unit, String event, String sampler, boolean biased) {
    public static final String CPU = "cpu";
    public static final String WALL = "wall";
    public static final String ALLOC = "alloc";
    public static final String LOCK = "lock";
    public static final String IO = "io";
    public static final String EXCEPTION = "exception";
    public static final String HEAP = "heap";

    /** Its samples' class is the path of references that holds them. */
    public static final String HEAP_PATHS = "heap-paths";

    /** In bytes. JFR's samples of threads in native code have this type too, in nanoseconds. */
    public static final String NATIVE = "native";

    public static final String HUMONGOUS = "humongous";
    public static final String AND = " + ";
    private static final Set<String> LEVELS = Set.of(HEAP, HEAP_PATHS, "live", "inuse_space", "inuse_objects");

    public Signal(String type, String unit, String event) {
        this(type, unit, event, event, false);
    }

    /** The signal of both profiles' samples together. */
    public Signal and(Signal other) {
        if (!type.equals(other.type) || !unit.equals(other.unit)) {
            throw new BadInputException(
                    "cannot add " + other.type + " in " + other.unit + " to " + type + " in " + unit);
        }
        if (event.equals(other.event) && biased == other.biased) {
            return this;
        }
        Set<String> events = new TreeSet<>(events());
        events.addAll(other.events());
        return new Signal(type, unit, String.join(AND, events), sampler, biased || other.biased);
    }

    /** Whether it says what there is at one moment. Such profiles of one JVM are never added. */
    public boolean isLevel() {
        return LEVELS.contains(type) || (type.equals(NATIVE) && unit.equals(Units.BYTES));
    }

    public List<String> events() {
        return event.isEmpty() ? List.of() : List.of(event.split(" \\+ "));
    }

    /** A text that is equal exactly when two signals are. */
    public String key() {
        return String.join("\n", type, unit, event, sampler);
    }
}
