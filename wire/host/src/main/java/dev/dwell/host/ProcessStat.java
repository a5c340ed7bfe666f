package dev.dwell.host;

/** The text of {@code /proc/PID/stat}. */
public final class ProcessStat {
    /** The kernel reports times in hundredths of a second on every platform that runs a JVM. */
    static final long TICK_NANOS = 10_000_000;

    private final String[] fields;

    public ProcessStat(String text) {
        // The name, in brackets, may hold spaces and brackets itself.
        fields = KernelFiles.words(text.substring(text.lastIndexOf(')') + 1));
    }

    public long cpuNanos() {
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * TICK_NANOS;
    }

    long majorFaults() {
        return Long.parseLong(fields[9]);
    }
}
