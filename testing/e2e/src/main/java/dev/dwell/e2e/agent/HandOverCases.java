package dev.dwell.e2e.agent;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A service that hands work over in each of the JDK's ways, and knows nothing of Dwell. Each path is one case. */
public final class HandOverCases {
    public static final int NAP_MILLIS = 600;

    private final ExecutorService single = Executors.newSingleThreadExecutor(named("reports"));
    private final ExecutorService many = Executors.newCachedThreadPool(named("workers"));
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, named("timer"));
    private final ForkJoinPool forkJoin = new ForkJoinPool(1);
    private final CompletableFuture<String> shared = new CompletableFuture<>();
    private final CountDownLatch stageAdded = new CountDownLatch(1);

    private HandOverCases() {}

    public static void main(String[] arguments) throws IOException {
        HandOverCases cases = new HandOverCases();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 16);
        server.setExecutor(Executors.newFixedThreadPool(Integer.parseInt(arguments[0]), named("http")));
        cases.byPath()
                .forEach((path, work) -> server.createContext("/" + path, exchange -> {
                    try {
                        byte[] answer = String.valueOf(work.call()).getBytes(StandardCharsets.UTF_8);
                        exchange.sendResponseHeaders(200, answer.length);
                        exchange.getResponseBody().write(answer);
                        exchange.close();
                    } catch (Exception e) {
                        throw new IOException(e);
                    }
                }));
        server.start();
        System.out.println(
                "Listening on http://127.0.0.1:" + server.getAddress().getPort());
        System.in.readAllBytes();
        System.exit(0);
    }

    private Map<String, Callable<?>> byPath() {
        Map<String, Callable<?>> cases = new HashMap<>();
        cases.put("nap", HandOverCases::nap);
        cases.put(
                "chain",
                () -> CompletableFuture.supplyAsync(HandOverCases::nap, single)
                        .thenApply(String::trim)
                        .join());
        cases.put("behind", this::behindBackgroundWork);
        cases.put("fan-out", this::fanOut);
        cases.put("fork-join", () -> forkJoin.submit(HandOverCases::nap).get());
        cases.put(
                "default-pool",
                () -> CompletableFuture.supplyAsync(HandOverCases::nap).join());
        cases.put("thread", () -> onThread(new Thread(HandOverCases::nap)));
        cases.put("subclass", () -> onThread(new Napper()));
        cases.put("virtual", this::onVirtualThread);
        cases.put(
                "delayed",
                () -> timer.schedule(() -> "late", NAP_MILLIS, TimeUnit.MILLISECONDS)
                        .get());
        cases.put("stage", this::addStage);
        cases.put(
                "complete",
                () -> stageAdded.await(1, TimeUnit.MINUTES) && many.submit(() -> shared.complete("x")) != null);
        cases.put("periodic", this::startPeriodicWork);
        cases.put("outlive", this::startLaterWork);
        cases.put("in-turn", () -> askForPrice() + askForTax());
        cases.put("own-tasks", HandOverCases::useOwnTaskObjects);
        cases.put("shared-task", this::queueSharedTask);
        return cases;
    }

    private static String nap() {
        try {
            Thread.sleep(NAP_MILLIS);
            return "rested";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The periodic task serves no request. */
    private String behindBackgroundWork() throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        Future<?> cleaning = timer.scheduleWithFixedDelay(() -> cleanUp(begun), 0, 1, TimeUnit.HOURS);
        begun.await();
        String answer = timer.submit(() -> "done").get();
        cleaning.cancel(false);
        return answer;
    }

    /** While the task waits in one pool for this request, a timer that serves none gives the same object to another. */
    private String queueSharedTask() throws InterruptedException {
        Semaphore done = new Semaphore(0);
        Runnable task = done::release;
        single.execute(HandOverCases::nap);
        single.execute(task);
        Future<?> other = timer.scheduleWithFixedDelay(() -> many.execute(task), 0, 1, TimeUnit.HOURS);
        done.acquire(2);
        other.cancel(false);
        return "done";
    }

    private static void cleanUp(CountDownLatch begun) {
        begun.countDown();
        try {
            Thread.sleep(NAP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private int fanOut() throws InterruptedException {
        return many.invokeAll(Collections.nCopies(3, (Callable<String>) HandOverCases::nap))
                .size();
    }

    private static String onThread(Thread thread) throws InterruptedException {
        thread.start();
        thread.join();
        return "joined";
    }

    private String onVirtualThread() throws Exception {
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        return virtual.submit(HandOverCases::nap).get();
    }

    /** Another request completes the future, and its worker runs this one's stage. */
    private String addStage() {
        CompletableFuture<String> stage = shared.thenApply(value -> nap());
        stageAdded.countDown();
        return stage.join();
    }

    private String startPeriodicWork() {
        CountDownLatch rounds = new CountDownLatch(3);
        Future<?> periodic = timer.scheduleAtFixedRate(() -> periodicRound(rounds), 0, 1, TimeUnit.MILLISECONDS);
        Work.sink = periodic;
        try {
            rounds.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        periodic.cancel(false);
        return "ran";
    }

    private static void periodicRound(CountDownLatch rounds) {
        compute(100);
        rounds.countDown();
    }

    private String startLaterWork() {
        many.execute(this::firstHop);
        return "started";
    }

    private void firstHop() {
        Work.sleep(50);
        single.execute(HandOverCases::secondHop);
    }

    private static void secondHop() {
        compute(400);
        System.out.println("Computed");
    }

    private String askForPrice() throws Exception {
        return ask(HandOverCases::workOutPrice);
    }

    private String askForTax() throws Exception {
        return ask(HandOverCases::workOutTax);
    }

    /** The pool sees one class of task, whoever asks. */
    private String ask(Runnable question) throws Exception {
        return many.submit(() -> {
                    question.run();
                    return "answered";
                })
                .get();
    }

    private static void workOutPrice() {
        compute(10);
    }

    private static void workOutTax() {
        compute(10);
    }

    private static void compute(int millis) {
        long state = 1;
        for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end; ) {
            for (int i = 0; i < 10_000; i++) {
                state = state * 6364136223846793005L + i;
            }
        }
        Work.sink = state;
    }

    /** A priority queue casts its tasks, and {@code remove} looks for the very object. */
    private static String useOwnTaskObjects() throws InterruptedException {
        StringBuilder order = new StringBuilder();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new PriorityBlockingQueue<>());
        CountDownLatch queued = new CountDownLatch(1);
        Ranked removed = new Ranked(2, order, queued);
        List.of(new Ranked(0, order, queued), new Ranked(3, order, queued), removed, new Ranked(1, order, queued))
                .forEach(pool::execute);
        boolean found = pool.remove(removed);
        queued.countDown();
        pool.shutdown();
        return pool.awaitTermination(1, TimeUnit.MINUTES) && found ? order.toString() : "not found";
    }

    private static ThreadFactory named(String pool) {
        AtomicInteger count = new AtomicInteger();
        return task -> new Thread(task, pool + "-" + count.incrementAndGet());
    }

    private static final class Napper extends Thread {
        @Override
        public void run() {
            nap();
        }
    }

    private static final class Ranked implements Runnable, Comparable<Ranked> {
        private final int rank;
        private final StringBuilder order;
        private final CountDownLatch queued;

        Ranked(int rank, StringBuilder order, CountDownLatch queued) {
            this.rank = rank;
            this.order = order;
            this.queued = queued;
        }

        @Override
        public void run() {
            try {
                queued.await();
                order.append(rank);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public int compareTo(Ranked other) {
            return Integer.compare(rank, other.rank);
        }
    }
}
