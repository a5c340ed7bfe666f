package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves requests before, during and after the shortage that its argument names, and exits with 7. As many services do,
 * it halts on any uncaught error.
 */
public final class Hardship {
    public static final int OWN_STATUS = 7;
    public static final int REQUESTS_AFTER = 30;

    public static final int MILLIS_EACH = 50;
    private static final ExecutorService POOL = Executors.newFixedThreadPool(1);

    private Hardship() {}

    public static void main(String[] arguments) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            System.err.println(thread + " died of " + e + " at " + List.of(e.getStackTrace()));
            Runtime.getRuntime().halt(1);
        });
        serve("before", 10);
        switch (arguments[0]) {
            case "disk":
                fillDisk(Path.of(System.getProperty("java.io.tmpdir"), "filler"));
                break;
            case "files":
                useUpFiles();
                break;
            case "threads":
                useUpThreads();
                break;
            case "heap":
                fillHeap(3000);
                break;
            case "heap-often":
                fillHeapOften();
                break;
            case "heap-held":
                serve("before", 50);
                HeldHeap.fillUntilCalm(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0);
                break;
            case "stack":
                overflowStack();
                break;
            default:
                break;
        }
        serve("between", 20);
        after();
        System.exit(OWN_STATUS);
    }

    private static void after() {
        serve("after", REQUESTS_AFTER);
    }

    private static void serve(String name, int requests) {
        for (int i = 0; i < requests; i++) {
            try (Request request = Dwell.request(name)) {
                Work.get(POOL.submit(() -> Work.spin(1000)));
                Work.burnCpu(MILLIS_EACH);
            }
        }
    }

    /** It stays full. */
    private static void fillDisk(Path file) {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            while (Files.exists(file)) {
                out.write(new byte[4096]);
            }
        } catch (IOException full) {
            serve("during", 40);
        }
    }

    private static void useUpFiles() throws IOException {
        List<Closeable> open = new ArrayList<>();
        long until = System.nanoTime() + 2_000_000_000L;
        while (System.nanoTime() < until) {
            try {
                open.add(new FileInputStream("/dev/null"));
            } catch (IOException none) {
                serve("during", 1);
            }
        }
        for (Closeable file : open) {
            file.close();
        }
    }

    private static void useUpThreads() {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        try {
            while (!over.isDone()) {
                Work.start("idle", over::join);
            }
        } catch (OutOfMemoryError none) {
            serve("during", 40);
        }
        over.complete(true);
    }

    /** Each time, the heap runs out at another step of the agent's. */
    private static void fillHeapOften() {
        serve("before", 50);
        for (int i = 0; i < 12; i++) {
            fillHeap(600);
            serve("between", 2);
        }
        serve("between", 20);
        try (Request request = Dwell.request("slow after")) {
            Work.sleep(1000);
        }
    }

    /** The pool's queue is a hooked place that allocates. */
    private static void fillHeap(long millis) {
        Runnable nothing = () -> {};
        Object[] chain = null;
        // Linking a call or a handler needs memory too.
        LockSupport.parkNanos(1);
        Work.sink = OutOfMemoryError.class;
        try (Request request = Dwell.request("during")) {
            for (long until = System.nanoTime() + millis * 1_000_000; System.nanoTime() < until; ) {
                try {
                    chain = new Object[] {chain, new byte[256]};
                } catch (OutOfMemoryError full) {
                    try {
                        Thread unstarted = new Thread(nothing);
                        unstarted.setDaemon(true);
                        Work.sink = CompletableFuture.completedFuture(unstarted).thenRun(nothing);
                    } catch (OutOfMemoryError stillFull) {
                        LockSupport.parkNanos(100_000_000);
                    }
                }
            }
            Work.sink = chain;
            chain = null;
            Work.sink = chain;
        }
    }

    private static void overflowStack() {
        try (Request request = Dwell.request("during")) {
            // A lambda that is first linked on a full stack can fail for good, with no agent too.
            Runnable nothing = () -> {};
            Work.sink = new CompletableFuture<Boolean>().thenRun(nothing);
            descend(new int[] {2000}, nothing);
        }
    }

    /** Goes down until the stack is full, and calls a hooked method at each depth on the way back. */
    @SuppressWarnings("InfiniteRecursion")
    private static void descend(int[] callsLeft, Runnable stage) {
        try {
            descend(callsLeft, stage);
        } catch (StackOverflowError full) {
            Work.sink = full;
        }
        if (callsLeft[0]-- > 0) {
            Work.sink = new CompletableFuture<Boolean>().thenRun(stage);
        }
    }
}
