package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A quiet service whose requests are all fast for over a minute. Then one is slow just after a collection, and some are
 * outliers. It prints how often a second the wheel woke while all were fast, and the collection's length in ms.
 */
public final class RareOutliers {
    private RareOutliers() {}

    public static void main(String[] arguments) throws IOException {
        Object[] live = Stream.generate(Object::new).limit(1_000_000).toArray();
        serveFast(70_000);
        long wakes = wheelWakes();
        serveFast(5000);
        System.out.println((wheelWakes() - wakes) / 5);

        long start = System.nanoTime();
        System.gc();
        long millis = (System.nanoTime() - start) / 1_000_000;
        Work.sleep(5);
        try (Request request = Dwell.request("after a collection")) {
            Work.sleep(600);
        }
        System.out.println(millis);
        Work.sink = live;

        for (int i = 0; i < 3; i++) {
            serveFast(330);
            try (Request request = Dwell.request("usual")) {
                stall();
            }
        }
    }

    private static void stall() {
        Work.sleep(70);
    }

    private static void serveFast(long millis) {
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
            Dwell.request("usual").close();
            Work.sleep(5);
        }
    }

    private static long wheelWakes() throws IOException {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path thread : threads) {
                String status = Files.readString(thread.resolve("status"));
                if (status.startsWith("Name:\tdwell-wheel")) {
                    return Long.parseLong(status.replaceFirst("(?s).*\nvoluntary_ctxt_switches:\t(\\d+).*", "$1"));
                }
            }
        }
        throw new IllegalStateException("the wheel has no thread");
    }
}
