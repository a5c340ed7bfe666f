package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Sends numbered batches as agents do, each again and again until it is acknowledged, and keeps the acknowledged total. */
public final class SteadySender implements AutoCloseable {
    public static final String SERVICE = "steady";

    private static final int INSTANCES = 6;

    private final AtomicLong acknowledgedBatches = new AtomicLong();
    private final AtomicLong acknowledgedWeight = new AtomicLong();
    private final List<Thread> threads;
    private volatile boolean finishing;
    private volatile boolean closed;

    public SteadySender(String url) {
        TestClient client = new TestClient(url);
        threads = IntStream.range(0, INSTANCES)
                .mapToObj(instance -> new Thread(() -> send(client, instance)))
                .toList();
        threads.forEach(Thread::start);
    }

    private void send(TestClient client, int instance) {
        Random random = new Random(instance);
        for (long sequence = 1; !finishing; sequence++) {
            long start = System.currentTimeMillis() - 60_000;
            long weight = 1L + random.nextInt(1_000_000);
            // A new stack each time, so that a lost dictionary entry shows too.
            byte[] batch = new TestBatch(SERVICE, "jvm" + instance, sequence, start)
                    .cpu("m.A.main;m.A.f" + instance + "x" + sequence + ";m.A.leaf", weight)
                    .requests("GET /", 1)
                    .slow(sequence, "GET /", "", start, 0, 600, true, "reserve")
                    .bytes();
            // Every fifth is sent twice, as after an acknowledgement that was lost.
            for (int left = sequence % 5 == 0 ? 2 : 1; left > 0 && !closed; LockSupport.parkNanos(100_000_000)) {
                left -= client.push(batch).code() == Status.Code.OK ? 1 : 0;
            }
            acknowledgedWeight.addAndGet(weight);
            acknowledgedBatches.incrementAndGet();
        }
    }

    /** Waits until some more batches have been acknowledged. */
    public void awaitProgress() {
        long target = acknowledgedBatches.get() + 3 * INSTANCES;
        await().atMost(Child.PATIENCE).until(() -> acknowledgedBatches.get() >= target);
    }

    /** Begins no more batches, and waits until those begun are acknowledged. */
    public void finish() {
        finishing = true;
        await().atMost(Child.PATIENCE).until(() -> threads.stream().noneMatch(Thread::isAlive));
    }

    public void assertStoredExactlyOnce(Server server) {
        JsonNode top = server.api("top?service=" + SERVICE);
        assertThat(top.get("total").asLong()).isEqualTo(acknowledgedWeight.get());
        assertThat(top.at("/frames/0/self").asLong()).isEqualTo(acknowledgedWeight.get());
        assertThat(top.get("frameCount").asLong()).isEqualTo(acknowledgedBatches.get() + 2);
        assertThat(server.api("endpoints?service=" + SERVICE)
                        .at("/endpoints/0/count")
                        .asLong())
                .isEqualTo(acknowledgedBatches.get());
        assertThat(server.api("services?service=" + SERVICE)
                        .at("/services/0/requests")
                        .asLong())
                .isEqualTo(acknowledgedBatches.get());
        assertThat(server.api("slow-requests?service=" + SERVICE).get("count").asLong())
                .isEqualTo(Math.min(5_000, acknowledgedBatches.get()));
    }

    @Override
    public void close() {
        finishing = true;
        closed = true;
    }
}
