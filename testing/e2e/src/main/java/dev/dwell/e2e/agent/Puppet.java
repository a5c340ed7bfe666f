package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import jdk.jfr.Configuration;

/** Does what each line of standard input says. A second word only makes the line, and so its answer, unique. */
public final class Puppet {
    public static final int BURN_MILLIS = 1000;

    private static final List<jdk.jfr.Recording> RECORDINGS = new ArrayList<>();

    private static final List<Closeable> OPEN = new ArrayList<>();

    private Puppet() {}

    public static void main(String[] arguments) {
        Work.obey(line -> {
            try {
                obey(line.split(" ")[0]);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static void obey(String command) throws Exception {
        switch (command) {
            case "first":
                first();
                break;
            case "second":
                second();
                break;
            case "busy":
                Work.start("busy", Puppet::busy);
                break;
            case "virtual":
                Work.get(Work.virtualThreads().submit(Puppet::onVirtualThread));
                break;
            case "slow-request":
                try (Request request = Dwell.request("slow").label("key", "value")) {
                    CompletableFuture.runAsync(Dwell.wrap(Puppet::first)).join();
                }
                break;
            case "touch":
                touchPages();
                break;
            case "record-everything":
                record(Configuration.getConfiguration("profile").getSettings());
                break;
            case "record-at-a-rate":
                record(Map.of("jdk.CPUTimeSample#enabled", "true", "jdk.CPUTimeSample#throttle", "500/s"));
                break;
            case "throw-secret":
                Work.sink = new IllegalStateException(System.getProperty("password"));
                break;
            case "exhaust-heap":
                try {
                    Work.sink = new byte[Math.toIntExact(Runtime.getRuntime().maxMemory())];
                } catch (OutOfMemoryError e) {
                    Work.sink = e;
                }
                break;
            case "use-up-files":
                useUpFiles();
                break;
            case "free-files":
                for (Closeable file : OPEN) {
                    file.close();
                }
                break;
            case "hold-standard-error":
                holdStandardError();
                break;
            case "settle":
                for (int i = 0; i < 200 && !agentThreads().isEmpty(); i++) {
                    Work.sleep(50);
                }
                break;
            case "leftovers":
                System.out.println("threads " + agentThreads() + " recordings "
                        + (jdk.jfr.FlightRecorder.isInitialized()
                                ? jdk.jfr.FlightRecorder.getFlightRecorder().getRecordings()
                                : List.of()));
                break;
            case "exit":
                System.exit(7);
                break;
            default:
                throw new IllegalArgumentException(command);
        }
    }

    /** As a thread does that writes to a pipe which nobody reads. */
    private static void holdStandardError() throws InterruptedException {
        CountDownLatch held = new CountDownLatch(1);
        System.setErr(new PrintStream(new OutputStream() {
            @Override
            public void write(int b) {
                held.countDown();
                Work.sleep(Integer.MAX_VALUE);
            }
        }));
        Work.start("writer", () -> System.err.println());
        held.await();
    }

    private static void useUpFiles() {
        try {
            while (OPEN.size() < 10_000) {
                OPEN.add(new FileInputStream("/dev/null"));
            }
        } catch (FileNotFoundException none) {
            System.out.println("no more files");
        }
    }

    private static void first() {
        Work.burnCpu(BURN_MILLIS);
    }

    private static void second() {
        Work.burnCpu(BURN_MILLIS);
    }

    /** A virtual thread has no CPU clock. */
    private static void onVirtualThread() {
        Work.spin(400_000_000);
    }

    private static void busy() {
        while (true) {
            try (Request request = Dwell.request("busy")) {
                Work.burnCpu(20);
                Work.sink = new byte[1 << 20];
            }
            Work.sleep(20);
        }
    }

    /** For long enough that CPU and a perf event each get a turn. */
    private static void touchPages() {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            buffers.add(ByteBuffer.allocateDirect(1 << 20));
            Work.burnCpu(30);
        }
        Work.sink = buffers;
    }

    private static void record(Map<String, String> settings) {
        jdk.jfr.Recording recording = new jdk.jfr.Recording(settings);
        recording.start();
        RECORDINGS.add(recording);
    }

    private static List<String> agentThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("dwell-") || name.startsWith("Async-profiler"))
                .collect(Collectors.toList());
    }
}
