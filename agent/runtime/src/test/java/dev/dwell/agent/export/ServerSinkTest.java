package dev.dwell.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.Headers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerSinkTest {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Health health = new Health(new Log(lines::add));
    private final MockWebServer server = new MockWebServer();
    private final AtomicLong clock = new AtomicLong();
    private ServerSink sink;

    @BeforeEach
    void start() throws IOException {
        server.setProtocols(List.of(okhttp3.Protocol.H2_PRIOR_KNOWLEDGE));
        server.start(InetAddress.getLoopbackAddress(), 0);
        sink = sinkTo(server.getPort());
    }

    @AfterEach
    void stop() {
        sink.close(System.nanoTime());
        server.close();
    }

    @Test
    void aBatchIsSentAgainUntilItIsTakenAndOrderIsKept() throws Exception {
        answerEarly("14", "busy");
        answerEarly("8", "busy");
        answerOk(2);
        sink.accept(batch(1));
        sink.accept(batch(2));

        assertThat(List.of(nextSequence(), nextSequence(), nextSequence(), nextSequence()))
                .containsExactly(1L, 1L, 1L, 2L);
        assertThat(lines).singleElement().asString().contains("Cannot send to the server", "busy");
    }

    @Test
    void aRefusedBatchIsDroppedWithTheServersReason() throws Exception {
        answerEarly("3", "bad%20batch");
        answerOk(1);
        sink.accept(batch(1));
        sink.accept(batch(2));

        assertThat(List.of(nextSequence(), nextSequence())).containsExactly(1L, 2L);
        assertThat(lines).containsExactly("The server refused a batch: bad batch");
        assertThat(health.drops(Drop.REFUSED_BATCHES)).isEqualTo(1);
    }

    @Test
    void aBatchThatAProxyAlwaysRefusesDoesNotHoldUpTheOthers() throws Exception {
        MockResponse forbidden = new MockResponse.Builder().code(403).build();
        Collections.nCopies(4, forbidden).forEach(server::enqueue);
        for (int i = 0; i < 3; i++) {
            answerOk(1);
            server.enqueue(forbidden);
        }
        answerOk(1);
        sink.accept(batch(1));
        assertThat(nextSequence()).isEqualTo(1);
        LongStream.rangeClosed(2, 5)
                .forEach(sequence ->
                        sink.accept(Batch.newBuilder().setSequence(sequence).build()));

        for (long sequence : List.of(1L, 1L, 1L, 5L, 1L, 4L, 1L, 3L, 1L, 2L)) {
            assertThat(nextSequence()).isEqualTo(sequence);
        }
        assertThat(health.drops(Drop.REFUSED_BATCHES)).isEqualTo(1);
        assertThat(lines).last().asString().startsWith("The server refused a batch: later ones get through");
    }

    @Test
    void aFullBacklogDropsItsOldestAndCountsThem() throws Exception {
        sink.accept(batch(1));
        assertThat(nextSequence()).isEqualTo(1);
        LongStream.rangeClosed(2, 6).forEach(sequence -> sink.accept(batch(sequence)));
        answerOk(3);

        assertThat(List.of(nextSequence(), nextSequence())).containsExactly(5L, 6L);
        assertThat(health.drops(Drop.BATCHES)).isEqualTo(3);
    }

    @Test
    void aCallThatOutlastsItsOwnTimeOutIsMadeAgainOnANewConnection() throws Exception {
        answerOk(1);
        server.enqueue(new MockResponse.Builder()
                .onResponseStart(SocketEffect.Stall.INSTANCE)
                .build());
        answerOk(2);
        sink.accept(batch(1));
        sink.accept(batch(2));
        assertThat(List.of(nextSequence(), nextSequence())).containsExactly(1L, 2L);

        clock.addAndGet(TimeUnit.SECONDS.toNanos(61));
        sink.accept(batch(3));

        RecordedRequest again = server.takeRequest(20, TimeUnit.SECONDS);
        assertThat(again).isNotNull();
        assertThat(again.getConnectionIndex()).isEqualTo(1);
        assertThat(nextSequence()).isEqualTo(3);
        assertThat(lines).singleElement().asString().contains("it did not answer within 60 s");
    }

    /** The server grants a gigabyte, in HTTP/2's SETTINGS and WINDOW_UPDATE frames, and then stops reading. */
    @Test
    void soIsOneThatIsStuckInWriting() throws Exception {
        try (ServerSocket frozen = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            frozen.setSoTimeout(20_000);
            sink.close(System.nanoTime() + TimeUnit.SECONDS.toNanos(20));
            sink = sinkTo(frozen.getLocalPort());
            sink.accept(Batch.newBuilder().setService("s".repeat(32 << 20)).build());
            try (Socket first = frozen.accept()) {
                first.getOutputStream()
                        .write(HexFormat.of()
                                .parseHex("000006040000000000000440000000" + "00000408000000000040000000"));
                assertThat(first.getInputStream().readNBytes(1 << 20)).hasSize(1 << 20);
                await().during(Duration.ofMillis(300)).until(first.getInputStream()::available, bytes -> bytes > 0);

                clock.addAndGet(TimeUnit.SECONDS.toNanos(61));
                sink.accept(batch(2));

                frozen.accept().close();
                assertThat(lines).singleElement().asString().contains("it did not answer within 60 s");
            }
        }
    }

    private ServerSink sinkTo(int port) {
        String settings = "token=secret,buffer.size=2500B,server=http://127.0.0.1:" + port;
        return new ServerSink(new Settings(settings, new Properties(), Map.of()), health, reply -> {}, clock::get);
    }

    private static Batch batch(long sequence) {
        return Batch.newBuilder()
                .setSequence(sequence)
                .setService("s".repeat(1000))
                .build();
    }

    private void answerOk(int times) {
        for (int i = 0; i < times; i++) {
            server.enqueue(new MockResponse.Builder()
                    .body("\0\0\0\0\0")
                    .trailers(Headers.of("grpc-status", "0"))
                    .build());
        }
    }

    private void answerEarly(String status, String message) {
        server.enqueue(new MockResponse.Builder()
                .addHeader("grpc-status", status)
                .addHeader("grpc-message", message)
                .build());
    }

    private long nextSequence() throws Exception {
        RecordedRequest request = server.takeRequest(1, TimeUnit.MINUTES);
        assertThat(request.getTarget()).isEqualTo("/dwell.v1.Ingest/Push");
        assertThat(request.getHeaders().get("authorization")).isEqualTo("Bearer secret");
        return Batch.parseFrom(request.getBody().substring(5).toByteArray()).getSequence();
    }
}
