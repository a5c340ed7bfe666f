package dev.dwell.core.slow;

import dev.dwell.core.BadInputException;
import java.util.Comparator;
import java.util.Objects;

/** How a list of slow requests is sorted before it is cut to its limit. */
public record SlowOrder(String key, boolean descending) {
    public static final SlowOrder USUAL = new SlowOrder("", true);

    /** @param text a key, after a minus for the largest first; empty for the usual order */
    public static SlowOrder parse(String text) {
        if (!text.matches("(-?(start|name|duration|status|cause|call|trace))?")) {
            throw new BadInputException("cannot sort by '" + text
                    + "': choose start, name, duration, status, cause, call or trace, after a minus for descending");
        }
        return text.isEmpty() ? USUAL : new SlowOrder(text.replace("-", ""), text.startsWith("-"));
    }

    public boolean isLongestFirst() {
        return key.equals("duration") && descending;
    }

    Comparator<SlowSummary> comparator() {
        Comparator<SlowSummary> ascending = switch (key) {
            case "name" -> Comparator.comparing(SlowSummary::name);
            case "duration" -> Comparator.comparingDouble(SlowSummary::durationMs);
            case "status" -> Comparator.comparing(one -> Objects.toString(one.status(), ""));
            case "cause" -> Comparator.comparing(SlowSummary::cause);
            case "call" ->
                Comparator.comparing(one -> one.dominantCall() == null
                        ? Objects.toString(one.culprit(), "")
                        : one.dominantCall().name());
            case "trace" -> Comparator.comparing(one -> Objects.toString(one.traceId(), ""));
            default -> Comparator.comparing(SlowSummary::start);
        };
        return (descending ? ascending.reversed() : ascending).thenComparing(SlowSummary::id);
    }
}
