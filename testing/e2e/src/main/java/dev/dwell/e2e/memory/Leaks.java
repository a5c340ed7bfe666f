package dev.dwell.e2e.memory;

import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.zip.Deflater;

/**
 * {@code Leaks CASE [STEPS]} takes so many steps a second, 100 by default, until its standard input ends. A step makes 1 MB of
 * garbage, and keeps at most 2% of that. It prints {@code ready}, and {@code out of memory} if it gets there.
 */
public final class Leaks {
    /** What a step leaks on the heap. */
    public static final int KEPT_BYTES = 20_000;

    private static final int PIECES = 10;
    private static final Map<Long, byte[]> SESSIONS = new HashMap<>();
    private static final List<Runnable> LISTENERS = new ArrayList<>();
    private static final ThreadLocal<List<byte[]>> AUDIT = ThreadLocal.withInitial(ArrayList::new);
    private static final Queue<byte[]> OUTBOX = new LinkedBlockingQueue<>();
    private static final List<Object> KEPT = new ArrayList<>();

    private Leaks() {}

    public static void main(String[] args) {
        LongConsumer step = step(args[0]);
        long stepNanos = 1_000_000_000L / (args.length > 1 ? Integer.parseInt(args[1]) : 100);
        Work.start("worker", () -> {
            long start = System.nanoTime();
            try {
                for (long number = 0; ; number++) {
                    render();
                    step.accept(number);
                    LockSupport.parkNanos(start + number * stepNanos - System.nanoTime());
                }
            } catch (OutOfMemoryError e) {
                SESSIONS.clear();
                System.out.println("out of memory");
            }
        });
        Work.obey(line -> {});
        System.exit(0);
    }

    private static LongConsumer step(String name) {
        switch (name) {
            case "static-map":
                return Leaks::login;
            case "listeners":
                return number -> subscribe();
            case "thread-local":
                return number -> audit();
            case "queue":
                return number -> enqueue();
            case "class-loader":
                return number -> reload();
            case "threads":
                return Leaks::spawn;
            case "deflater":
                return Leaks::compress;
            case "direct":
                return number -> buffer();
            case "explicit-gc":
                return Leaks::tidy;
            case "humongous":
                return Leaks::export;
            default:
                return HealthyMemory.step(name);
        }
    }

    private static void render() {
        for (int piece = 0; piece < 1000; piece++) {
            Work.sink = new byte[1000];
        }
    }

    private static void login(long number) {
        for (int piece = 0; piece < PIECES; piece++) {
            SESSIONS.put(number * PIECES + piece, new byte[KEPT_BYTES / PIECES]);
        }
    }

    private static void subscribe() {
        long[] history = new long[KEPT_BYTES / Long.BYTES];
        LISTENERS.add(() -> history[0]++);
    }

    private static void audit() {
        AUDIT.get().add(new byte[KEPT_BYTES]);
    }

    private static void enqueue() {
        OUTBOX.add(new byte[KEPT_BYTES]);
    }

    private static void reload() {
        KEPT.add(new PluginLoader().load());
    }

    private static void spawn(long number) {
        if (number % 10 == 0) {
            new Thread(() -> Work.sleep(Long.MAX_VALUE), "poller-" + number).start();
        }
    }

    private static void compress(long number) {
        if (number % 5 == 0) {
            KEPT.add(new Deflater());
        }
    }

    private static void buffer() {
        KEPT.add(ByteBuffer.allocateDirect(KEPT_BYTES));
    }

    private static void tidy(long number) {
        if (number % 50 == 0) {
            System.gc();
        }
    }

    private static void export(long number) {
        Work.sink = new byte[(4 << 20) + (int) (number % 8)];
    }

    /** What a {@link PluginLoader} loads. */
    public static final class Plugin {}

    private static final class PluginLoader extends ClassLoader {
        Class<?> load() {
            try (InputStream in = Leaks.class.getResourceAsStream("Leaks$Plugin.class")) {
                byte[] code = in.readAllBytes();
                return defineClass(null, code, 0, code.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
