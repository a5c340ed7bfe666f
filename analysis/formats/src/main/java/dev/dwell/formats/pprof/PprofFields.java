package dev.dwell.formats.pprof;

import java.util.List;

/** The field numbers of pprof's Profile message, and the conventions that Dwell adds. */
public final class PprofFields {
    static final int SAMPLE_TYPE = 1;
    static final int SAMPLE = 2;
    static final int MAPPING = 3;
    static final int LOCATION = 4;
    static final int FUNCTION = 5;
    public static final int STRING_TABLE = 6;
    static final int TIME_NANOS = 9;
    static final int DURATION_NANOS = 10;
    static final int COMMENT = 13;
    static final int DEFAULT_SAMPLE_TYPE = 14;

    /** The names of the mappings that carry each {@link Frame.Kind}, in its order. */
    static final List<String> MAPPINGS = List.of("[java]", "[native]", "[kernel.kallsyms]", "[synthetic]");

    private PprofFields() {}
}
