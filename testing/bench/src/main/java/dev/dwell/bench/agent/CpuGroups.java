package dev.dwell.bench.agent;

import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.Deflater;

/** Thread groups that use a CPU in different ways. It prints each group's CPU time by the threads' own clocks. */
public final class CpuGroups {
    static final List<String> GROUPS = List.of("loop", "native", "blocked", "bursts", "spinners");

    private final Map<String, LongAdder> cpuNanos = new ConcurrentHashMap<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean over;

    private CpuGroups() {}

    /** Arguments: seconds, and the number of extra spinning threads. */
    public static void main(String[] arguments) throws IOException {
        // The samplers of an agent start in the background.
        Work.sleep(3000);
        new CpuGroups().run(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
    }

    private void run(int seconds, int spinners) throws IOException {
        byte[] text = new byte[1 << 18];
        new Random(1).nextBytes(text);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            socket.setSoTimeout(500);
            start("loop", 1, () -> workAndRest(() -> Work.spin(3_000_000)));
            start("native", 1, () -> workAndRest(() -> deflate(text)));
            start("blocked", 1, () -> read(socket));
            start("bursts", 40, () -> {
                Work.spin(200_000);
                Work.sleep(ThreadLocalRandom.current().nextInt(20, 60));
            });
            start("spinners", spinners, () -> Work.spin(1_000_000));
            Work.sleep(seconds * 1000L);
            over = true;
            threads.forEach(Work::join);
        }
        cpuNanos.forEach((group, nanos) -> System.out.println("cpu " + group + " " + nanos));
    }

    private void start(String group, int count, Runnable step) {
        LongAdder total = cpuNanos.computeIfAbsent(group, name -> new LongAdder());
        for (int i = 0; i < count; i++) {
            threads.add(Work.start(group + "-" + i, () -> {
                while (!over) {
                    step.run();
                }
                total.add(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
            }));
        }
    }

    private static void workAndRest(Runnable work) {
        work.run();
        Work.sleep(ThreadLocalRandom.current().nextInt(1, 8));
    }

    private static void deflate(byte[] text) {
        Deflater deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        Work.sink = deflater.deflate(new byte[text.length * 2]);
        deflater.end();
    }

    private static void read(Socket socket) {
        try {
            Work.sink = socket.getInputStream().read();
        } catch (IOException e) {
            // The time-out: nothing is ever sent.
        }
    }
}
