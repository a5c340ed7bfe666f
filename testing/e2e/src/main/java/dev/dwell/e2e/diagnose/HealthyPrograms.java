package dev.dwell.e2e.diagnose;

import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.logging.Logger;

/** Programs that have no fault, though each has something that could be taken for one. */
final class HealthyPrograms {
    static final Map<String, Steps.Step> ALL = new TreeMap<>();

    static {
        ALL.put("idle", () -> {});
        ALL.put("light-requests", HealthyPrograms::serve);
        ALL.put("idle-acceptors", HealthyPrograms::waitForConnections);
        ALL.put("idle-consumers", HealthyPrograms::waitForTasks);
        ALL.put("semaphore-signal", HealthyPrograms::waitForSignals);
        ALL.put("shared-selector", HealthyPrograms::waitInSelector);
        ALL.put("short-lock", () -> Steps.requests(4, 10, HealthyPrograms::count));
        ALL.put("some-garbage", () -> Steps.requests(2, 4, () -> Work.sink = new byte[150_000]));
        ALL.put("some-logging", () -> {
            Logger log = PlantedPrograms.fileLog();
            Steps.requests(2, 20, () -> log.info("served"));
        });
        ALL.put("some-exceptions", () -> Steps.requests(2, 20, PlantedPrograms::parse));
        ALL.put("periodic-job", () -> Steps.background(1, 1000, () -> Work.burnCpu(100)));
        ALL.put("ample-pool", () -> {
            ExecutorService pool = Executors.newFixedThreadPool(8);
            Steps.requests(4, 10, () -> pool.submit(() -> Work.sleep(5)).get());
        });
        ALL.put("fast-calls", () -> {
            URI partner = Steps.partner(2);
            Steps.requests(2, 50, () -> Steps.get(partner));
        });
        ALL.put("many-sleepers", () -> Steps.background(300, 2000, () -> {}));
    }

    private HealthyPrograms() {}

    static void serve() {
        Steps.requests(2, 10, () -> Work.spin(100_000));
    }

    private static synchronized void count() {
        Work.spin(5_000);
    }

    static void waitForConnections() throws IOException {
        ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocketChannel channel =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        Steps.background(6, 0, () -> socket.accept().close());
        Steps.background(4, 0, () -> channel.accept().close());
        Steps.background(1, 300, () -> new Socket(socket.getInetAddress(), socket.getLocalPort()).close());
    }

    private static void waitForTasks() {
        BlockingQueue<Integer> tasks = new LinkedBlockingQueue<>();
        Steps.background(8, 0, () -> Work.spin(tasks.take()));
        Steps.background(1, 5, () -> tasks.addAll(Collections.nCopies(8, 5_000)));
    }

    static void waitForSignals() {
        Semaphore work = new Semaphore(0);
        Steps.background(6, 0, work::acquire);
        Steps.background(1, 50, work::release);
    }

    static void waitInSelector() throws IOException {
        Selector selector = Selector.open();
        Steps.background(4, 1, () -> selector.select(200));
    }
}
