package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.ArrayList;
import java.util.List;

/** Burns {@value #HOT_MILLIS} ms of CPU in {@code hotMethod}, then serves fast requests and three slow ones. */
public final class KnownWork {
    public static final int HOT_MILLIS = 2000;
    public static final int FAST_REQUESTS = 200;
    public static final int SLOW_REQUESTS = 3;
    public static final int SLOW_MILLIS = 700;

    private KnownWork() {}

    public static void main(String[] arguments) {
        hotMethod();
        for (int i = 0; i < FAST_REQUESTS; i++) {
            Dwell.request("GET /fast").close();
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < SLOW_REQUESTS; i++) {
            threads.add(Work.start("slow-" + i, KnownWork::slowRequest));
        }
        threads.forEach(Work::join);
        System.out.println("finished");
    }

    private static void hotMethod() {
        Work.burnCpu(HOT_MILLIS);
    }

    private static void slowRequest() {
        try (Request request = Dwell.request("GET /slow")) {
            request.label("tenant", "acme");
            waitForNothing();
        }
    }

    private static void waitForNothing() {
        try {
            Thread.sleep(SLOW_MILLIS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
