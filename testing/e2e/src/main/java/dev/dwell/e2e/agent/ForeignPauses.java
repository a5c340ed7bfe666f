package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.lang.management.ManagementFactory;
import java.util.LinkedList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stops the world again and again while a request is watched, and then serves a slow request in peace. */
public final class ForeignPauses {
    private static final int OBJECTS = 20_000_000;
    private static final int PAUSERS = 2;
    private static final int PAUSES_EACH = 5;

    private static volatile boolean paused;

    private ForeignPauses() {}

    /** The argument says what stops the world: {@code dumps} of the threads, which search the heap for locks, or {@code collections}. */
    @SuppressWarnings("JdkObsolete") // Its nodes are the many small objects that make a pause long.
    public static void main(String[] arguments) {
        Runnable pause = arguments[0].equals("dumps")
                ? () -> ManagementFactory.getThreadMXBean().dumpAllThreads(false, true)
                : System::gc;
        Work.sink = IntStream.range(0, OBJECTS).mapToObj(i -> "").collect(Collectors.toCollection(LinkedList::new));
        Thread watched = Work.start("watched", () -> {
            try (Request request = Dwell.request("during")) {
                while (!paused) {
                    Work.sleep(1);
                }
            }
        });
        Work.sleep(500);
        List<Thread> pausers = IntStream.range(0, PAUSERS)
                .mapToObj(i -> Work.start(
                        "pauser-" + i, () -> IntStream.range(0, PAUSES_EACH).forEach(n -> pause.run())))
                .collect(Collectors.toList());
        pausers.forEach(Work::join);
        paused = true;
        Work.join(watched);
        try (Request request = Dwell.request("after")) {
            stall();
        }
    }

    /** Longer than the budget takes to earn one burst back. */
    private static void stall() {
        Work.sleep(6000);
    }
}
