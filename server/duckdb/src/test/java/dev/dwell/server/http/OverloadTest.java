package dev.dwell.server.http;

import static dev.dwell.server.http.RunningServer.batch;
import static dev.dwell.server.http.RunningServer.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.rpc.RetryInfo;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpHeaders;
import com.linecorp.armeria.common.MediaType;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.Node;
import dev.dwell.server.ingest.Intake;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.store.UnavailableException;
import io.grpc.Status;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private final CompletableFuture<Boolean> durable = new CompletableFuture<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile boolean diskFull;

    /** A server whose store takes as long as the test likes. */
    private RunningServer stalled() {
        Node node = new Node(new Retention(Duration.ofDays(1), Clock.systemUTC()), false);
        node.ingestInto(new Intake() {
            @Override
            public CompletableFuture<Boolean> accept(Batch batch) {
                accepted.incrementAndGet();
                return durable;
            }

            @Override
            public void check() {
                if (diskFull) {
                    throw UnavailableException.exhausted("the disk is full");
                }
            }

            @Override
            public void close() {}
        });
        return new RunningServer(node, Tokens.NONE);
    }

    @Test
    void pushesBackWhileTheStoreLagsAndRecovers() throws IOException {
        try (RunningServer running = stalled()) {
            byte[] batch = batch("shop").bytes();
            var waiting = Stream.generate(() -> running.client.call(Protocol.PUSH_METHOD, batch))
                    .limit(512)
                    .toList();
            await().atMost(Duration.ofMinutes(1)).until(() -> accepted.get() == 512);

            assertThat(running.client.push(batch).code()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
            assertThat(error(running.client.http().post("/v1development/profiles", new byte[0])))
                    .startsWith("429");
            assertOtlpSendersAreToldToRetry(running);
            assertThat(waiting).noneMatch(CompletableFuture::isDone);

            durable.complete(false);
            assertThat(waiting).allMatch(reply -> reply.join().code() == Status.Code.OK);
            assertThat(running.client.push(batch).code()).isEqualTo(Status.Code.OK);
        }
    }

    private static void assertOtlpSendersAreToldToRetry(RunningServer running) throws IOException {
        AggregatedHttpResponse grpc = running.client
                .http()
                .prepare()
                .post("/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export")
                .content(MediaType.parse("application/grpc"), new byte[5])
                .execute();
        HttpHeaders ending = grpc.trailers().isEmpty() ? grpc.headers() : grpc.trailers();
        var status = com.google.rpc.Status.parseFrom(Base64.getDecoder().decode(ending.get("grpc-status-details-bin")));
        assertThat(status.getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED.value());
        assertThat(status.getDetails(0).unpack(RetryInfo.class).getRetryDelay().getSeconds())
                .isEqualTo(5);

        AggregatedHttpResponse http = running.client
                .http()
                .prepare()
                .post("/v1development/profiles")
                .content(MediaType.parse("application/x-protobuf"), new byte[0])
                .execute();
        assertThat(http.status().code()).isEqualTo(429);
        assertThat(http.headers().get("retry-after")).isEqualTo("5");
        assertThat(com.google.rpc.Status.parseFrom(http.content().array()).getMessage())
                .isEqualTo(status.getMessage());
    }

    @Test
    void aFullDiskFailsTheHealthCheckWith503() {
        try (RunningServer running = stalled()) {
            diskFull = true;

            assertThat(error(running.client.http().get("/healthz")))
                    .startsWith("503")
                    .contains("the disk is full");
        }
    }

    @Test
    void stoppingWaitsForTheBatchesUnderWay() {
        RunningServer running = stalled();
        var reply = running.client.call(Protocol.PUSH_METHOD, batch("shop").bytes());
        await().atMost(Duration.ofMinutes(1)).until(() -> accepted.get() == 1);

        Thread stopping = new Thread(running::close);
        stopping.start();
        await().atMost(Duration.ofMinutes(1)).until(() -> stopping.getState() == Thread.State.WAITING);
        durable.complete(false);

        assertThat(reply.join().code()).isEqualTo(Status.Code.OK);
    }

    @Test
    void aBatchOverTheLimitIsRefusedUnread() {
        try (RunningServer running = stalled()) {
            assertThat(running.client
                            .push(new byte[Protocol.MAX_BATCH_BYTES + 1])
                            .code())
                    .isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
            assertThat(accepted).hasValue(0);
        }
    }
}
