package dev.dwell.cli.diagnose;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.host.ResourceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running process that the user named by its pid. */
record LiveProcess(long pid) {
    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(24);

    /** The process, if the arguments are one number that is not also a file's name; otherwise null. */
    static @Nullable LiveProcess of(List<String> arguments) {
        if (arguments.size() != 1
                || !arguments.get(0).matches("\\d{1,10}")
                || Files.isRegularFile(Path.of(arguments.get(0)))) {
            return null;
        }
        LiveProcess process = new LiveProcess(Long.parseLong(arguments.get(0)));
        if (process.pid == 0 || ProcessHandle.of(process.pid).isEmpty()) {
            throw new BadInputException("there is no process or file " + process.pid);
        }
        return process;
    }

    static long watchNanos(String duration) {
        long nanos = Units.parseDuration(duration);
        if (nanos < 100_000_000 || nanos > LONGEST_NANOS) {
            throw new BadInputException("--duration is from 100ms to 24h");
        }
        return nanos;
    }

    ResourceReader resources() {
        if (!Files.isDirectory(Path.of("/proc/self/task"))) {
            throw new BadInputException("watching a process needs Linux's /proc");
        }
        return new ResourceReader(Path.of("/"), Long.toString(pid));
    }
}
