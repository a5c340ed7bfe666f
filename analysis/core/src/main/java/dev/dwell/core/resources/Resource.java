package dev.dwell.core.resources;

import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One row of the USE table. A null figure is unavailable, and its detail says why.
 *
 * @param utilization the fraction in use of what may be used
 * @param saturation how much waits, in the terms that its detail gives
 * @param limiting whether this resource holds the work back
 */
public record Resource(
        String name,
        @Nullable Double utilization,
        @Nullable Double saturation,
        @Nullable Double errors,
        boolean limiting,
        Details details) {
    public record Details(String utilization, String saturation, String errors) {}

    /** A figure with its words. */
    record Cell(@Nullable Double value, String detail) {
        static Cell of(@Nullable Double value, DoubleFunction<String> words, String reason) {
            return new Cell(value, value == null ? "unavailable: " + reason : words.apply(value));
        }

        /** With a further remark, if its figure is above the least that is worth one. */
        Cell and(@Nullable Double figure, double least, DoubleFunction<String> words) {
            return figure != null && figure > least ? new Cell(value, detail + "; " + words.apply(figure)) : this;
        }

        double orZero() {
            return Measures.orZero(value);
        }
    }

    Resource(String name, Cell utilization, Cell saturation, Cell errors, boolean limiting) {
        this(
                name,
                utilization.value,
                saturation.value,
                errors.value,
                limiting,
                new Details(utilization.detail, saturation.detail, errors.detail));
    }
}
