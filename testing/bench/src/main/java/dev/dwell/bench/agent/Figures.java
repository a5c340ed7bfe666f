package dev.dwell.bench.agent;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads workloads' figures and prints benchmarks' rows. */
public final class Figures {
    private Figures() {}

    /** The number that follows a word at the start of a line. */
    public static double after(String word, String output) {
        Matcher match =
                Pattern.compile("(?m)^" + Pattern.quote(word) + " (\\S+)").matcher(output);
        if (!match.find()) {
            throw new IllegalStateException("no " + word + " in:\n" + output);
        }
        return Double.parseDouble(match.group(1));
    }

    public static double median(Collection<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** A size in a process's status, such as {@code VmRSS}. */
    static double megabytes(long pid, String field) throws IOException {
        String status = Files.readString(Path.of("/proc/" + pid + "/status"));
        return after(field + ":", status.replaceAll("[ \t]+", " ")) / 1024;
    }

    static long processCpuNanos() {
        return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getProcessCpuTime();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    public static void row(String format, Object... values) {
        System.out.println("| " + String.format(Locale.ROOT, format, values) + " |");
    }
}
