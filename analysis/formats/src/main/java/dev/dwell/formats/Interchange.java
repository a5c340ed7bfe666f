package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What pprof and OTLP share: whole weights, units by name, and contexts as labels. */
public final class Interchange {
    /** The most bytes in one pprof or OTLP message, unpacked. */
    public static final int MAX_BYTES = 512 << 20;

    /** The most frames in all samples of one message together, inlined ones counted each time. */
    public static final long MAX_FRAMES = 1_000_000_000;

    private static final String THREAD = "thread.name";
    private static final String STATE = "thread.state";
    private static final String CLASS = "object.class";
    private static final String REQUEST = "request";
    private static final String TRACE = "trace_id";

    private Interchange() {}

    /** Each row's weight as a whole number. Remainders carry over, so the total is off by less than one. */
    public static long[] wholeWeights(Profile profile) {
        long unit = Math.round(Math.pow(10, profile.scale()));
        long[] weights = new long[profile.size()];
        long carried = unit / 2;
        for (int row = 0; row < weights.length; row++) {
            carried += profile.weight(row) % unit;
            weights[row] = profile.weight(row) / unit + carried / unit;
            carried %= unit;
        }
        return weights;
    }

    /** The nanoseconds in one of a unit of time; 0 for any other unit. */
    private static long nanosIn(String unit) {
        return switch (unit) {
            case "nanoseconds", "ns" -> 1;
            case "microseconds", "us" -> 1000;
            case "milliseconds", "ms" -> 1_000_000;
            case "seconds", "s" -> 1_000_000_000;
            default -> 0;
        };
    }

    /** A sample type with its unit in Dwell's terms. */
    public static Signal signal(String type, String unit, String event) {
        String own = nanosIn(unit) > 0
                ? Units.NANOSECONDS
                : unit.equals("By") ? Units.BYTES : unit.isEmpty() ? Units.COUNT : unit;
        return new Signal(type.isEmpty() ? "samples" : type, own, event);
    }

    /** A value in the unit that {@link #signal} gives. */
    public static long weight(long value, String unit) {
        if (value < 0) {
            throw new BadInputException(
                    "it has negative values, as a profile of differences does; give the two originals to 'dwell diff'");
        }
        long factor = Math.max(1, nanosIn(unit));
        return value > Long.MAX_VALUE / factor ? Long.MAX_VALUE : value * factor;
    }

    public static Map<String, String> labels(Context context) {
        Map<String, String> labels = new TreeMap<>();
        context.labels().forEach((key, value) -> labels.put(isReserved(key) ? "label." + key : key, value));
        labels.putAll(Map.of(
                THREAD,
                context.thread(),
                STATE,
                context.state(),
                CLASS,
                context.objectClass(),
                REQUEST,
                context.request(),
                TRACE,
                context.trace()));
        labels.values().removeIf(String::isEmpty);
        return labels;
    }

    public static Context context(Map<String, String> labels) {
        Map<String, String> rest = new TreeMap<>();
        labels.forEach((key, value) -> {
            if (!isReserved(key)) {
                rest.put(key.startsWith("label.") && isReserved(key.substring(6)) ? key.substring(6) : key, value);
            }
        });
        String thread =
                labels.getOrDefault(THREAD, labels.getOrDefault("thread name", labels.getOrDefault("thread", "")));
        return new Context(
                thread,
                labels.getOrDefault(STATE, ""),
                labels.getOrDefault(CLASS, ""),
                labels.getOrDefault(REQUEST, ""),
                labels.getOrDefault(TRACE, ""),
                rest);
    }

    private static boolean isReserved(String key) {
        return List.of(THREAD, STATE, CLASS, REQUEST, TRACE).contains(key);
    }

    /** Refuses a stack, or a message, with more frames than the limits allow. */
    public static void checkFrames(long inStack, long inMessage) {
        if (inStack > Stacks.MAX_DEPTH || inMessage > MAX_FRAMES) {
            throw new BadInputException("it has a stack of more than " + Units.count(Stacks.MAX_DEPTH)
                    + " frames, or more than " + Units.count(MAX_FRAMES) + " frames in all");
        }
    }
}
