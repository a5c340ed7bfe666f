package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** One slow request for each case that the agent must explain, all at once. Each is named for its method. */
public final class SlowCases {
    public static final int DEEP_FRAMES = 3000;

    private static final ExecutorService POOL = Executors.newCachedThreadPool();

    private SlowCases() {}

    public static void main(String[] arguments) throws IOException {
        List<Thread> cases = new ArrayList<>();
        cases.add(request("lockThenSleep", SlowCases::lockThenSleep));
        cases.add(request("readSocket", SlowCases::readSocket));
        cases.add(request("handOver", SlowCases::handOver));
        cases.add(request("fanOut", SlowCases::fanOut));
        cases.add(request("waitInQueue", SlowCases::waitInQueue));
        cases.add(request("outlived", SlowCases::outlived));
        cases.add(request("deep", () -> aMethodWhoseNameIsLongEnoughForTheStackToFillTwoHundredKilobytes(DEEP_FRAMES)));
        cases.add(request("GET /events", SlowCases::nap));
        cases.add(request("GET /reports/daily", SlowCases::nap));
        cases.add(request("GET /search", () -> Work.sleep(150)));
        cases.add(Work.start("async", SlowCases::endElsewhere));
        if (Runtime.version().feature() >= 21) {
            cases.add(request("onVirtualThread", SlowCases::onVirtualThread));
        }
        deadlock();
        cases.forEach(Work::join);
        System.exit(0);
    }

    private static Thread request(String name, Runnable work) {
        return Work.start(name, () -> {
            try (Request request = Dwell.request(name)) {
                work.run();
            }
        });
    }

    private static void lockThenSleep() {
        Object stock = new Object();
        CompletableFuture<Boolean> held = new CompletableFuture<>();
        Work.start("restocker", () -> {
            synchronized (stock) {
                held.complete(true);
                restock();
            }
        });
        Work.get(held);
        reserve(stock);
        Work.sleep(340);
    }

    private static void restock() {
        Work.sleep(920);
    }

    private static void reserve(Object stock) {
        synchronized (stock) {
            stock.notifyAll();
        }
    }

    private static void readSocket() {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            socket.setSoTimeout(1500);
            Work.sink = socket.getInputStream().read();
        } catch (IOException e) {
            // The time-out: nothing is ever sent.
        }
    }

    private static void handOver() {
        Work.get(POOL.submit(Dwell.wrap(SlowCases::nap)));
    }

    private static void onVirtualThread() {
        Work.get(Work.virtualThreads().submit(Dwell.wrap(SlowCases::nap)));
    }

    private static void fanOut() {
        Runnable nap = SlowCases::nap;
        CompletableFuture.allOf(
                        CompletableFuture.runAsync(Dwell.wrap(nap), POOL),
                        CompletableFuture.runAsync(Dwell.wrap(nap), POOL),
                        CompletableFuture.runAsync(Dwell.wrap(nap), POOL))
                .join();
    }

    private static void waitInQueue() {
        ExecutorService one = Executors.newSingleThreadExecutor();
        one.execute(SlowCases::nap);
        Work.get(one.submit(Dwell.wrap(() -> Work.spin(1000))));
    }

    private static void outlived() {
        POOL.execute(Dwell.wrap(() -> Work.sleep(600_000)));
        nap();
    }

    private static void endElsewhere() {
        Request request = Dwell.begin("endElsewhere");
        Work.get(POOL.submit(() -> {
            try (Scope scope = request.attach()) {
                nap();
            }
        }));
        Work.join(Work.start("closer", request::close));
        request.close();
    }

    private static void aMethodWhoseNameIsLongEnoughForTheStackToFillTwoHundredKilobytes(int depth) {
        if (depth > 1) {
            aMethodWhoseNameIsLongEnoughForTheStackToFillTwoHundredKilobytes(depth - 1);
        } else {
            nap();
        }
    }

    /** One thread holds a monitor and the other a lock. */
    @SuppressWarnings("LockNotBeforeTry")
    private static void deadlock() {
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        CompletableFuture<Boolean> hasMonitor = new CompletableFuture<>();
        CompletableFuture<Boolean> hasLock = new CompletableFuture<>();
        request("stuck", () -> {
            synchronized (monitor) {
                hasMonitor.complete(true);
                Work.get(hasLock);
                lock.lock();
            }
        });
        Work.start("other-side", () -> {
            lock.lock();
            hasLock.complete(true);
            Work.get(hasMonitor);
            reserve(monitor);
        });
    }

    private static void nap() {
        Work.sleep(1500);
    }
}
