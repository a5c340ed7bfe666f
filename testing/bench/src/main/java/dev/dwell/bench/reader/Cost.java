package dev.dwell.bench.reader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The elapsed time and peak resident memory of a whole process. */
record Cost(double seconds, double megabytes) {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+)");

    static Cost of(List<String> command, Map<String, String> environment) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        long start = System.nanoTime();
        Process process = builder.start();
        double kilobytes = 0;
        while (!process.waitFor(10, TimeUnit.MILLISECONDS)) {
            kilobytes = Math.max(kilobytes, peak(process));
        }
        if (process.exitValue() != 0) {
            throw new IllegalStateException(command + " ended with status " + process.exitValue());
        }
        return new Cost((System.nanoTime() - start) / 1e9, kilobytes / 1024);
    }

    private static double peak(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Double.parseDouble(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    static Cost median(List<Cost> runs) {
        return new Cost(middle(runs, Cost::seconds), middle(runs, Cost::megabytes));
    }

    private static double middle(List<Cost> runs, ToDoubleFunction<Cost> part) {
        return runs.stream().mapToDouble(part).sorted().toArray()[runs.size() / 2];
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.2f s, %.0f MB", seconds, megabytes);
    }
}
