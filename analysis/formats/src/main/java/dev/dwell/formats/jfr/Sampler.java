package dev.dwell.formats.jfr;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How one kind of event becomes samples of one signal. */
final class Sampler {
    /** Where a sample's weight comes from. */
    enum Weight {
        /** The unit, times the field if there is one. */
        TIMES,
        /** The field as a time span, and at least the unit. */
        SPAN,
        /** The field, a float, times the object's size. */
        UPSCALED,
        /** The bytes that an object stands for, where the unit is the mean distance between samples. */
        RANDOM_BYTES,
        /** The field, except in a thread's first sample. */
        SINCE_LAST,
        /** The field times the mean period of the samples that were not lost. */
        LOST
    }

    final Signal signal;
    final Weight weight;
    final String weightField;
    final long unit;
    /** The field that gives the context's class or state; empty for none. */
    String detailField = "";
    /** Which classes or states count; null for all. */
    @Nullable
    Predicate<String> accepts;

    List<Note> notes = List.of();

    /** How many events each recorded one stands for. */
    double scale = 1;

    Sampler(Signal signal, Weight weight, String weightField, long unit) {
        this.signal = signal;
        this.weight = weight;
        this.weightField = weightField;
        this.unit = unit;
    }

    Sampler by(String field) {
        detailField = field;
        return this;
    }

    Sampler only(Predicate<String> details) {
        accepts = details;
        return this;
    }

    Sampler scaled(double factor) {
        scale = factor;
        return this;
    }

    Sampler noting(List<Note> added) {
        notes = added;
        return this;
    }
}
