package com.shop.load;

import com.shop.Lifetime;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends the shop a fixed mix of requests. Each customer waits for its answer, so the load cannot run away. */
@Command(name = "load", mixinStandardHelpOptions = true, description = "Loads the shop; for a minute, unless told.")
public final class Load implements Callable<Integer> {
    private static final int TIMEOUT_MILLIS = 30_000;

    @Parameters(paramLabel = "URL", description = "The shop's address.")
    private URI shop;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Of products, recommendations, orders, restock, shipping, history and invoices.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--requests", description = "Stop after this many, and send them without pauses.")
    private long requests;

    @CommandLine.Mixin
    private Lifetime lifetime;

    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final Map<String, LongSummaryStatistics> micros = new TreeMap<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Load()).execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        List<String> names = Traffic.ALL.stream().map(Traffic::name).toList();
        if (!names.containsAll(only) || !"http".equals(shop.getScheme())) {
            System.err.println("Expected an http:// URL, and for --only some of " + String.join(", ", names));
            return 2;
        }
        if (lifetime.isEndless() && requests == 0) {
            lifetime.limitTo(Duration.ofMinutes(1));
        }
        CountDownLatch over = lifetime.begin();
        List<Thread> customers = new ArrayList<>();
        for (Traffic traffic : Traffic.ALL) {
            for (int i = 0; i < traffic.customers() && (only.isEmpty() || only.contains(traffic.name())); i++) {
                Random random = new Random(customers.size());
                customers.add(new Thread(() -> browse(traffic, random, over), traffic.name() + "-" + i));
            }
        }
        customers.forEach(Thread::start);
        for (Thread customer : customers) {
            customer.join();
        }
        return report();
    }

    private void browse(Traffic traffic, Random random, CountDownLatch over) {
        long pause = requests > 0 ? 0 : traffic.pauseMillis();
        try {
            // Customers of one kind arrive together, as they do after a newsletter.
            do {
                if (requests > 0 && sent.incrementAndGet() > requests) {
                    return;
                }
                send(traffic, random.nextInt(10_000));
            } while (!over.await(pause == 0 ? 0 : pause - System.currentTimeMillis() % pause, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(Traffic traffic, int id) {
        long start = System.nanoTime();
        try {
            URI url = shop.resolve(traffic.path().replace("{id}", Integer.toString(id)));
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
            connection.setRequestMethod(traffic.method());
            connection.setRequestProperty("traceparent", traceparent());
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream answer = connection.getInputStream()) {
                answer.transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            failures.incrementAndGet();
            return;
        }
        synchronized (micros) {
            micros.computeIfAbsent(traffic.method() + " " + traffic.path(), name -> new LongSummaryStatistics())
                    .accept((System.nanoTime() - start) / 1000);
        }
    }

    /** Each request begins a trace, as it would at a gateway. */
    private static String traceparent() {
        Random random = ThreadLocalRandom.current();
        return String.format("00-%016x%016x-%016x-01", random.nextLong(), random.nextLong(), random.nextLong());
    }

    private int report() {
        System.out.printf("%-28s %9s %9s %9s%n", "Endpoint", "Requests", "Mean ms", "Max ms");
        micros.forEach((name, times) -> System.out.printf(
                Locale.ROOT,
                "%-28s %9d %9.1f %9.1f%n",
                name,
                times.getCount(),
                times.getAverage() / 1e3,
                times.getMax() / 1e3));
        long answered = micros.values().stream()
                .mapToLong(LongSummaryStatistics::getCount)
                .sum();
        System.out.println(answered + " requests, " + failures + " failed");
        return answered == 0 ? 1 : 0;
    }
}
