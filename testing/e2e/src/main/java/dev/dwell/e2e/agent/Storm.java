package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Turns a thousand requests of one endpoint slow at once, 150 frames deep, and a moment later ten of another. */
public final class Storm {
    public static final int MANY = 1000;
    public static final int FEW = 10;

    private static final int DEPTH = 150;

    private Storm() {}

    /** The argument is each request's length in milliseconds. They wake often, so no snapshot can be reused. */
    public static void main(String[] arguments) {
        long millis = Long.parseLong(arguments[0]);
        CompletableFuture<Boolean> go = new CompletableFuture<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < MANY + FEW; i++) {
            boolean few = i >= MANY;
            threads.add(Work.start("storm-" + i, () -> {
                Work.get(go);
                Work.sleep(few ? 500 : 0);
                try (Request request = Dwell.request(few ? "GET /few" : "GET /many")) {
                    descend(DEPTH, millis);
                }
            }));
        }
        long start = System.nanoTime();
        go.complete(true);
        threads.forEach(Work::join);
        System.out.println("seconds " + (System.nanoTime() - start) / 1e9);
    }

    private static void descend(int depth, long millis) {
        if (depth > 0) {
            descend(depth - 1, millis);
            return;
        }
        for (long left = millis; left > 0; left -= 80) {
            Work.sleep(Math.min(left, 80));
        }
    }
}
