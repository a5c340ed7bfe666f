package dev.dwell.bench.diagnose;

import dev.dwell.e2e.diagnose.Faults;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** {@code bench/run use-cost}: the CPU time of {@code dwell use} on a JVM with 1,000 threads, beside pidstat's. */
public final class UseCostBench {
    private UseCostBench() {}

    public static void main(String[] args) throws InterruptedException {
        try (Child jvm = Jvm.on(Jdk.current()).start(Faults.class, "threads")) {
            jvm.awaitOutput("ready");
            try (Child use = Cli.start("use", jvm.pid(), "-d", "70s");
                    Child pidstat =
                            Child.start(List.of("pidstat", "-t", "-u", "-p", Long.toString(jvm.pid()), "5", "14"))) {
                TimeUnit.SECONDS.sleep(5);
                double started = cpuSeconds(use);
                double peerStarted = cpuSeconds(pidstat);
                TimeUnit.SECONDS.sleep(60);
                System.out.printf(
                        Locale.ROOT,
                        "dwell use: %.2f s to start, then %.2f%% of a core; pidstat every 5 s: %.2f%%%n",
                        started,
                        (cpuSeconds(use) - started) / 0.6,
                        (cpuSeconds(pidstat) - peerStarted) / 0.6);
                use.finish().orFail();
            }
        }
    }

    private static double cpuSeconds(Child child) {
        return ProcessHandle.of(child.pid())
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow()
                        .toNanos()
                / 1e9;
    }
}
