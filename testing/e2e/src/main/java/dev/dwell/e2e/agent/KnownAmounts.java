package dev.dwell.e2e.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Work whose true amount it prints, for recordings that other tools make. */
public final class KnownAmounts {
    static volatile @Nullable Object sink;

    private KnownAmounts() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "arrays":
                arrays();
                deep(300);
                break;
            case "storm":
                storm();
                read();
                break;
            case "churn":
                besideShortThreads();
                break;
            default:
                threadForEachRequest();
        }
    }

    /** 1,000 MB, in arrays as large as async-profiler's interval. */
    private static void arrays() {
        for (int i = 0; i < 2000; i++) {
            sink = new byte[512 << 10];
        }
    }

    private static void deep(int frames) {
        if (frames > 0) {
            deep(frames - 1);
        } else {
            IntStream.range(0, 100).forEach(i -> sink = new byte[512 << 10]);
        }
    }

    /** 1,000 MB on this thread, and 250 MB and a second of CPU time on 1,000 that come and go meanwhile. */
    private static void besideShortThreads() throws InterruptedException {
        for (int i = 0; i < 1000; i++) {
            onMain();
            Thread thread = new Thread(KnownAmounts::onShortThread);
            thread.start();
            thread.join();
            Work.sleep(1);
        }
        System.exit(0); // So this thread outlasts the recording.
    }

    private static void onMain() {
        IntStream.range(0, 1024).forEach(i -> sink = new byte[1008]);
    }

    private static void onShortThread() {
        IntStream.range(0, 256).forEach(i -> sink = new byte[1008]);
        Work.burnCpu(1);
    }

    /** 35,000 exceptions, at an even pace. */
    private static void storm() {
        long start = System.nanoTime();
        for (int i = 0; i < 35_000; i++) {
            LockSupport.parkNanos(start + i * 100_000L - System.nanoTime());
            sink = new IllegalStateException();
        }
    }

    /** Waits 300 ms for a socket. */
    private static void read() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket accepted = server.accept()) {
            Work.start("writer", () -> {
                Work.sleep(300);
                try {
                    accepted.shutdownOutput();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            sink = client.getInputStream().read();
        }
    }

    /** 2,000 MB, over as many virtual threads, of which one in ten allocates nine tenths. */
    private static void threadForEachRequest() throws ReflectiveOperationException, InterruptedException {
        for (int request = 0; request < 2000; request++) {
            int kilobytes = request % 10 == 0 ? 9216 : 114;
            Runnable work = () -> IntStream.range(0, kilobytes).forEach(i -> sink = new byte[1008]);
            ((Thread) Thread.class
                            .getMethod("startVirtualThread", Runnable.class)
                            .invoke(null, work))
                    .join();
            Work.sleep(1);
        }
    }
}
