package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves requests on one pool thread, and forgets to close one of another name. */
public final class Careless {
    public static final int REQUESTS = 200;

    private Careless() {}

    public static void main(String[] arguments) {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        for (int i = 0; i < REQUESTS; i++) {
            Work.get(pool.submit(Careless::serve));
            if (i == 10) {
                Work.get(pool.submit(Careless::forget));
            }
        }
        Work.sleep(700);
        pool.shutdown();
    }

    private static void serve() {
        try (Request request = Dwell.request("GET /orders")) {
            Work.spin(1000);
        }
    }

    private static void forget() {
        Work.sink = Dwell.request("GET /forgotten");
    }
}
