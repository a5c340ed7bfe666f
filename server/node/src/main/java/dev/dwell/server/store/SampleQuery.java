package dev.dwell.server.store;

import java.util.Set;

/**
 * Which samples of one service to sum, and what to keep apart.
 *
 * @param request empty for any, and likewise {@code trace}
 * @param stepMs the length of the steps of {@link Dimension#TIME}, counted from the selection's start
 */
public record SampleQuery(
        Selection selection, Series series, String request, String trace, Set<Dimension> by, long stepMs) {
    public enum Dimension {
        TIME,
        STACK,
        THREAD,
        STATE,
        CLASS,
        REQUEST,
        LABELS
    }
}
