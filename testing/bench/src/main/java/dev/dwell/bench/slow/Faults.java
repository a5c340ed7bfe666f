package dev.dwell.bench.slow;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.dwell.api.Dwell;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.zip.Deflater;

/** One method for each way to lose time. Only this class counts as the application, so each is its own culprit. */
public final class Faults {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final SlowServer server = new SlowServer();

    Faults() throws IOException {}

    void compute(int millis) {
        Work.burnCpu(millis);
    }

    void compress(int millis) {
        byte[] text = new byte[1 << 16];
        new Random(millis).nextBytes(text);
        for (long end = endIn(millis); System.nanoTime() < end; ) {
            Deflater deflater = new Deflater();
            deflater.setInput(text);
            deflater.finish();
            Work.sink = deflater.deflate(new byte[text.length * 2]);
            deflater.end();
        }
    }

    void computeAmongSpinners(int millis) {
        long end = endIn(millis);
        for (int i = 0; i < 5 * Runtime.getRuntime().availableProcessors(); i++) {
            Work.start("spinner", () -> spinUntil(end));
        }
        while (System.nanoTime() < end) {
            Work.spin(50_000);
        }
    }

    void computeDuringCollections(int millis) {
        long end = endIn(millis);
        Work.start("collector", () -> {
            while (System.nanoTime() < end) {
                System.gc();
                Work.sleep(15);
            }
        });
        while (System.nanoTime() < end) {
            Work.spin(50_000);
        }
    }

    void enterMonitor(int millis) {
        Object monitor = new Object();
        holdElsewhere(held -> {
            synchronized (monitor) {
                held.countDown();
                Work.sleep(millis);
            }
        });
        synchronized (monitor) {
            monitor.notifyAll();
        }
    }

    @SuppressWarnings("LockNotBeforeTry")
    void takeLock(int millis) {
        Lock lock = new ReentrantLock();
        holdElsewhere(held -> hold(lock, held, millis));
        lock.lock();
        lock.unlock();
    }

    @SuppressWarnings("LockNotBeforeTry")
    void takeReadLock(int millis) {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        holdElsewhere(held -> hold(lock.writeLock(), held, millis));
        lock.readLock().lock();
        lock.readLock().unlock();
    }

    void readSocket(int millis) throws IOException {
        try (InputStream answer = server.url(millis).toURL().openStream()) {
            Work.sink = answer.readAllBytes();
        }
    }

    void callHttpClient(int millis) throws IOException, InterruptedException {
        Work.sink = http.send(HttpRequest.newBuilder(server.url(millis)).build(), HttpResponse.BodyHandlers.ofString());
    }

    void manyShortCalls(int millis) throws IOException {
        for (long end = endIn(millis); System.nanoTime() < end; ) {
            try (InputStream answer = server.url(15).toURL().openStream()) {
                Work.sink = answer.readAllBytes();
            }
        }
    }

    void sleep(int millis) throws InterruptedException {
        Thread.sleep(millis);
    }

    void borrowConnection(HikariDataSource pool, int millis) throws SQLException {
        holdElsewhere(held -> {
            try (Connection only = pool.getConnection()) {
                held.countDown();
                Work.sleep(millis);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        pool.getConnection().close();
    }

    void submitToBusyPool(int millis) throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> Work.sleep(millis));
        pool.submit(Dwell.wrap(() -> Work.spin(1000))).get();
        pool.shutdown();
    }

    static HikariDataSource poolOfOne() {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:h2:mem:");
        config.setMaximumPoolSize(1);
        return new HikariDataSource(config);
    }

    private static void hold(Lock lock, CountDownLatch held, int millis) {
        lock.lock();
        try {
            held.countDown();
            Work.sleep(millis);
        } finally {
            lock.unlock();
        }
    }

    private static void holdElsewhere(Consumer<CountDownLatch> holder) {
        CountDownLatch held = new CountDownLatch(1);
        Work.start("holder", () -> holder.accept(held));
        try {
            held.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void spinUntil(long end) {
        while (System.nanoTime() < end) {
            Work.spin(50_000);
        }
    }

    private static long endIn(int millis) {
        return System.nanoTime() + millis * 1_000_000L;
    }
}
