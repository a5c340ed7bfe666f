package dev.dwell.bench.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/** Programs that are dear to watch: eight slow requests 6,000 frames deep, or two busy threads among 3,000 quiet ones. */
public final class Burdens {
    private static final int WARM_UP_MILLIS = 5_000;
    private static final int MEASURED_MILLIS = 20_000;
    private static final LongAdder STEPS = new LongAdder();

    private Burdens() {}

    public static void main(String[] arguments) throws IOException {
        boolean deep = arguments[0].equals("deep");
        for (int i = 0; i < (deep ? 8 : 3000); i++) {
            Work.start("worker-" + i, deep ? Burdens::serveDeep : Burdens::doze);
        }
        for (int i = 0; !deep && i < 2; i++) {
            Work.start("busy-" + i, () -> compute(Long.MAX_VALUE));
        }
        Work.sleep(WARM_UP_MILLIS);
        long before = STEPS.sum();
        long start = System.nanoTime();
        Work.sleep(MEASURED_MILLIS);
        System.out.println("rate " + (STEPS.sum() - before) / ((System.nanoTime() - start) / 1e9));
        System.out.println(Files.readString(Path.of("/proc/self/status")).replaceAll("VmHWM:\\s+", "peak "));
    }

    private static void serveDeep() {
        while (true) {
            try (Request request = Dwell.request("GET /deep")) {
                descend(6000 - ThreadLocalRandom.current().nextInt(100));
            }
        }
    }

    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        } else {
            compute(5000);
        }
    }

    private static void compute(long steps) {
        for (long i = 0; i < steps; i++) {
            Work.spin(50_000);
            STEPS.increment();
        }
    }

    private static void doze() {
        while (true) {
            Work.sleep(ThreadLocalRandom.current().nextLong(500, 1500));
        }
    }
}
