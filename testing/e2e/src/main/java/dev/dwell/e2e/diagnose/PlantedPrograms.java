package dev.dwell.e2e.diagnose;

import static java.util.Objects.requireNonNull;

import dev.dwell.e2e.agent.Work;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Programs with one fault each. */
public final class PlantedPrograms {
    private static final int CPUS = Runtime.getRuntime().availableProcessors();
    private static final Object STOCK = new Object();

    private PlantedPrograms() {}

    /** Runs the planted or healthy program with this name, until standard input ends. */
    public static void main(String[] arguments) throws Exception {
        Steps.Step healthy = HealthyPrograms.ALL.get(arguments[0]);
        if (healthy == null) {
            plant(arguments[0]);
        } else {
            healthy.run();
        }
        Work.obey(line -> {});
        System.exit(0);
    }

    private static void plant(String name) throws Exception {
        switch (name) {
            case "spin":
                Steps.background(2 * CPUS, 0, PlantedPrograms::price);
                break;
            case "heavy-requests":
                Steps.requests(1, 20, PlantedPrograms::price);
                break;
            case "spread-work":
                Steps.background(3 * CPUS, 0, SpreadWork::all);
                break;
            case "neighbours":
            case "quota":
                Steps.background(1, 0, SpreadWork::all);
                break;
            case "exceptions":
                Steps.requests(1, 1, () -> IntStream.range(0, 2000).forEach(line -> parse()));
                break;
            case "garbage":
                Steps.requests(2, 10, PlantedPrograms::render);
                break;
            case "small-heap":
                Deque<long[]> recent = new ArrayDeque<>();
                Steps.background(1, 0, () -> remember(recent));
                break;
            case "explicit-gc":
                List<int[]> kept =
                        IntStream.range(0, 500_000).mapToObj(size -> new int[4]).collect(Collectors.toList());
                HealthyPrograms.serve();
                Steps.background(1, 300, () -> {
                    Work.sink = kept;
                    System.gc();
                });
                break;
            case "humongous":
                Steps.requests(1, 5, PlantedPrograms::export);
                break;
            case "thread-leak":
                Steps.requests(1, 30, () -> Work.start("session", () -> Work.sleep(600_000)));
                break;
            case "direct-leak":
                List<ByteBuffer> buffers = new ArrayList<>();
                Steps.requests(1, 60, () -> buffers.add(ByteBuffer.allocateDirect(800_000)));
                break;
            case "monitor":
                Steps.requests(4, 2, PlantedPrograms::reserve);
                break;
            case "monitor-among-idlers":
                HealthyPrograms.waitForConnections();
                HealthyPrograms.waitForSignals();
                HealthyPrograms.waitInSelector();
                Steps.requests(2, 2, PlantedPrograms::reserve);
                break;
            case "background-lock":
                Lock plain = new ReentrantLock();
                Steps.background(4, 1, () -> hold(plain, 10));
                break;
            case "writer-blocks-readers":
                ReadWriteLock shared = new ReentrantReadWriteLock();
                Steps.requests(4, 5, () -> hold(shared.readLock(), 0));
                Steps.background(1, 100, () -> hold(shared.writeLock(), 150));
                break;
            case "semaphore-limit":
                Semaphore permits = new Semaphore(1, true);
                Steps.requests(4, 1, () -> limited(permits));
                break;
            case "deadlock":
                Lock[] locks = {new ReentrantLock(), new ReentrantLock()};
                Steps.requests(1, 0, () -> transfer(locks[0], locks[1]));
                Steps.requests(1, 0, () -> transfer(locks[1], locks[0]));
                break;
            case "small-pool":
                ExecutorService one = Executors.newFixedThreadPool(1);
                Steps.requests(6, 1, () -> one.submit(() -> Work.sleep(150)).get());
                break;
            case "slow-partner":
                URI slow = Steps.partner(400);
                Steps.requests(2, 10, () -> Steps.get(slow));
                break;
            case "chatty":
                URI fast = Steps.partner(3);
                Steps.requests(1, 100, () -> askOneByOne(fast));
                break;
            case "safepoints":
                Steps.background(1, 0, PlantedPrograms::checksum);
                Steps.requests(1, 2, () -> Work.sink = new byte[100_000]);
                break;
            case "code-cache":
                Steps.background(1, 20, PlantedPrograms::compile);
                break;
            case "deoptimization":
                Steps.background(1, 0, PlantedPrograms::applyRules);
                break;
            case "class-loading":
                Steps.requests(1, 5, PlantedPrograms::findPlugins);
                break;
            case "logging":
                Logger log = fileLog();
                Steps.requests(2, 5, () -> audit(log));
                break;
            case "disk":
                FileChannel file = FileChannel.open(
                        Files.createTempFile("journal", null),
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE,
                        StandardOpenOption.DSYNC);
                ByteBuffer page = ByteBuffer.allocateDirect(4 << 20);
                Steps.background(
                        4,
                        0,
                        () -> file.write(
                                page.duplicate(), ThreadLocalRandom.current().nextInt(32) * (4L << 20)));
                break;
            case "memory-limit":
                List<ByteBuffer> cache = new ArrayList<>();
                Path group = Path.of(System.getProperty("memory.group", ""));
                while (number(group, "usage") < 0.965 * number(group, "limit")) {
                    cache.add(ByteBuffer.allocateDirect(1 << 20));
                }
                Steps.requests(1, 10, () -> Work.sink = cache);
                break;
            default:
                Faults.plant(name);
        }
    }

    private static double number(Path group, String name) throws IOException {
        return Double.parseDouble(Files.readString(group.resolve("memory." + name + "_in_bytes")));
    }

    private static void price() {
        long state = System.nanoTime() | 1;
        for (int round = 0; round < 8_000_000; round++) {
            state ^= state << 13;
            state ^= state >>> 7;
        }
        Work.sink = state;
    }

    static void parse() {
        try {
            Work.sink = Integer.valueOf("n/a");
        } catch (NumberFormatException e) {
            Work.sink = e;
        }
    }

    private static void render() {
        for (int row = 0; row < 4000; row++) {
            Work.sink = new byte[1000];
        }
    }

    private static void remember(Deque<long[]> recent) {
        recent.add(new long[8]);
        Work.sink = recent.size() > 200_000 ? recent.remove() : null;
    }

    private static void export() {
        Work.sink = new byte[3 << 20];
    }

    private static void reserve() {
        synchronized (STOCK) {
            Work.sleep(20);
        }
    }

    private static void hold(Lock lock, long millis) {
        lock.lock();
        try {
            Work.sleep(millis);
        } finally {
            lock.unlock();
        }
    }

    private static void limited(Semaphore permits) throws InterruptedException {
        permits.acquire();
        Work.sleep(20);
        permits.release();
    }

    private static void transfer(Lock from, Lock to) {
        from.lock();
        try {
            Work.sleep(200);
            hold(to, 0);
        } finally {
            from.unlock();
        }
    }

    private static void askOneByOne(URI partner) throws IOException {
        for (int item = 0; item < 30; item++) {
            Steps.get(partner);
        }
    }

    /** Without loop strip mining, a counted loop has no safepoint. */
    private static void checksum() {
        long state = System.nanoTime() | 1;
        for (int round = 0; round < 200_000_000; round++) {
            state ^= state << 13;
            state ^= state >>> 7;
        }
        Work.sink = state;
    }

    private static void compile() {
        JavaCompiler javac = requireNonNull(ToolProvider.getSystemJavaCompiler());
        JavaFileObject source = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return "class A { long n = java.util.stream.Stream.of(1).map(x -> x + 1).count() + missing; }";
            }
        };
        Work.sink = javac.getTask(Writer.nullWriter(), null, problem -> {}, null, null, List.of(source))
                .call();
    }

    /** With the JIT told to give a method up at once, a branch that it left out traps each time. */
    private static void applyRules() {
        int total = 0;
        for (int order = 0; order < 50_000_000; order++) {
            total += discount(order);
        }
        Work.sink = total;
    }

    private static int discount(int order) {
        int total = order;
        if (order > 2_000_000) {
            total += 3;
        }
        if (order > 4_000_000) {
            total *= 5;
        }
        if (order > 6_000_000) {
            total -= 7;
        }
        return order > 8_000_000 ? total ^ 11 : total;
    }

    private static void findPlugins() {
        for (int plugin = 0; plugin < 100; plugin++) {
            try {
                Work.sink = Class.forName("com.acme.Plugin" + plugin);
            } catch (ClassNotFoundException e) {
                Work.sink = e;
            }
        }
    }

    static Logger fileLog() throws IOException {
        Logger log = Logger.getAnonymousLogger();
        log.setUseParentHandlers(false);
        log.addHandler(new StreamHandler(new FileOutputStream("/dev/null"), new SimpleFormatter()));
        return log;
    }

    private static void audit(Logger log) {
        for (int field = 0; field < 300; field++) {
            log.info("field " + field);
        }
    }
}
