package dev.dwell.core.source;

/** What a sum of samples can keep apart. */
public enum Dimension {
    TIME,
    STACK,
    THREAD,
    STATE,
    CLASS,
    REQUEST,
    /** Without those that tell one JVM from another. */
    LABELS
}
