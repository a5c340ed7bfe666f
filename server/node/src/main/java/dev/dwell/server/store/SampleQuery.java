package dev.dwell.server.store;

import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Series;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which samples of one service to sum, and what to keep apart.
 *
 * @param request empty for any, and likewise {@code trace}
 * @param stepMs the length of the steps of {@link Dimension#TIME}, counted from {@code originMs}
 * @param versions the rollups to read; null in a store of raw rows
 */
public record SampleQuery(
        Selection selection,
        Series series,
        String request,
        String trace,
        Set<Dimension> by,
        long originMs,
        long stepMs,
        long @Nullable [] versions) {}
