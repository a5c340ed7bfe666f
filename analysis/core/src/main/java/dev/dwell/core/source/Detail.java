package dev.dwell.core.source;

import dev.dwell.core.report.Grouping;
import java.util.EnumSet;
import java.util.Set;

/**
 * The least that a report needs of a profile. A source may give more.
 *
 * @param operations the number of requests that the samples belong to, and the time recorded within the range
 */
public record Detail(Set<Dimension> by, boolean lines, boolean operations) {
    public static final Detail STACKS = of(Dimension.STACK);

    /** For a format that has room for everything. */
    public static final Detail ALL = new Detail(EnumSet.range(Dimension.STACK, Dimension.REQUEST), true, true);

    public static Detail of(Dimension first, Dimension... more) {
        return new Detail(EnumSet.of(first, more), false, false);
    }

    public static Detail of(Grouping grouping) {
        return switch (grouping) {
            case THREAD -> of(Dimension.STACK, Dimension.THREAD);
            case STATE -> of(Dimension.STACK, Dimension.STATE);
            case REQUEST -> of(Dimension.STACK, Dimension.REQUEST);
            case OBJECT -> of(Dimension.STACK, Dimension.CLASS);
            case LINE -> new Detail(STACKS.by, true, false);
            default -> STACKS;
        };
    }

    public Detail withOperations() {
        return new Detail(by, lines, true);
    }

    public boolean usesContexts() {
        return !EnumSet.of(Dimension.TIME, Dimension.STACK).containsAll(by);
    }
}
