package dev.dwell.agent.export;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.jvm.HeapCanary;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.PushReply;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Sends a batch as one unary gRPC call over OkHttp's HTTP/2. Where a proxy does not pass that, it posts the batch over
 * plain HTTP, which older servers do not take.
 */
final class IngestClient {
    private static final String OK = "0";
    private static final String INVALID_ARGUMENT = "3";
    private static final Set<String> TOKEN_REFUSED = Set.of("7", "16");
    private static final String WRONG_TOKEN = "it refused the token in dwell.token";
    private static final String NOT_DWELL = "it is not a Dwell server";
    private static final MediaType GRPC = MediaType.get("application/grpc");
    private static final String PROTOBUF = "application/x-protobuf";
    private static final int FRAME_HEADER_BYTES = 5;
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(60);
    private static final int MAX_REPLY_BYTES = 16 << 10;

    private final LongSupplier clock;
    private final String server;
    private final Request.Builder template = new Request.Builder();
    private final DirectSocketFactory sockets = new DirectSocketFactory();
    private final OkHttpClient http;
    private final OkHttpClient grpc;
    private boolean plain;
    /** Whether the way in use has worked, and not failed since. */
    private boolean proven;

    /** When the push under way is overdue; null between two. */
    private volatile @Nullable Long deadline;

    private volatile boolean wasOverdue;

    private final HeapCanary canary = new HeapCanary();

    IngestClient(Settings settings, LongSupplier clock) throws PushException {
        this.clock = clock;
        server = settings.url(Setting.SERVER);
        String token = settings.text(Setting.TOKEN);
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .socketFactory(sockets)
                .followRedirects(false)
                .connectTimeout(Duration.ofSeconds(5))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO);
        boolean cleartext = server.startsWith("http:");
        if (cleartext) {
            client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        } else if (settings.has(Setting.TLS_CA)) {
            trustOnly(Path.of(settings.text(Setting.TLS_CA)), client);
        }
        http = client.build();
        grpc = cleartext
                ? http.newBuilder()
                        .protocols(List.of(okhttp3.Protocol.H2_PRIOR_KNOWLEDGE))
                        .build()
                : http;
        // Only a proxy puts a server under a path.
        plain = !URI.create(server).getPath().isEmpty();
        template.url(server);
        if (!token.isEmpty()) {
            template.header("authorization", "Bearer " + token);
        }
    }

    /** Returns once the server has stored the batch. */
    PushReply push(byte[] batch) throws PushException {
        if (canary.isCleared()) {
            http.connectionPool().evictAll(); // The thread that reads a connection's answers may have died.
            canary.renew(0);
        }
        wasOverdue = false;
        deadline = clock.getAsLong() + CALL_TIMEOUT.toNanos();
        try {
            return pushEitherWay(batch);
        } finally {
            deadline = null;
        }
    }

    /**
     * For another thread. OkHttp's own time-outs are off, since a full heap ends the thread that keeps them, or from JDK 21
     * makes it collect the whole heap a hundred times a second.
     */
    void cancelIfOverdue() {
        Long due = deadline;
        if (due != null && clock.getAsLong() - due > 0) {
            wasOverdue = true;
            close();
        }
    }

    private PushReply pushEitherWay(byte[] batch) throws PushException {
        try {
            PushReply reply = plain ? post(batch) : call(batch);
            proven = true;
            return reply;
        } catch (IOException first) {
            http.connectionPool().evictAll(); // Its reader may be dead.
            boolean worked = proven;
            proven = false;
            if (worked || wasOverdue || first instanceof ConnectException || first instanceof InterruptedIOException) {
                throw failure(first);
            }
            try {
                PushReply reply = plain ? call(batch) : post(batch);
                plain = !plain;
                proven = true;
                return reply;
            } catch (IOException second) {
                throw failure(
                        plain || (first instanceof ForeignAnswer && !(second instanceof ForeignAnswer))
                                ? first
                                : second);
            }
        }
    }

    /** An answer that is not a Dwell server's. */
    private static final class ForeignAnswer extends IOException {
        private static final long serialVersionUID = 1;

        ForeignAnswer(int status) {
            super(status == 200 ? NOT_DWELL : "it answered HTTP " + status);
        }
    }

    private PushException failure(IOException e) {
        if (wasOverdue) {
            return new PushException("it did not answer within " + CALL_TIMEOUT.toSeconds() + " s", false);
        }
        Throwable cause = e.getCause() == null ? e : e.getCause();
        return new PushException(Objects.requireNonNullElse(cause.getMessage(), "the connection was closed"), false);
    }

    private PushReply call(byte[] batch) throws IOException, PushException {
        byte[] message = ByteBuffer.allocate(FRAME_HEADER_BYTES + batch.length)
                .put((byte) 0)
                .putInt(batch.length)
                .put(batch)
                .array();
        Request request = template.build()
                .newBuilder()
                .url(server + "/" + Protocol.PUSH_METHOD)
                .header("te", "trailers")
                .post(RequestBody.create(message, GRPC))
                .build();
        try (Response response = grpc.newCall(request).execute()) {
            requireRoom(response);
            if (response.code() != 200) {
                throw new ForeignAnswer(response.code());
            }
            byte[] reply = response.body().byteStream().readNBytes(MAX_REPLY_BYTES);
            // An early error has its status in the headers, and no trailers.
            check(response.header("grpc-status") == null ? response.trailers() : response.headers());
            return PushReply.parseFrom(
                    Arrays.copyOfRange(reply, Math.min(reply.length, FRAME_HEADER_BYTES), reply.length));
        }
    }

    private PushReply post(byte[] batch) throws IOException, PushException {
        Request request = template.build()
                .newBuilder()
                .url(server + Protocol.PUSH_PATH)
                .post(RequestBody.create(batch, MediaType.get(PROTOBUF)))
                .build();
        try (Response response = http.newCall(request).execute()) {
            requireRoom(response);
            // The server names a refusal as gRPC would. A proxy's own answers do not.
            if (response.header("grpc-status") != null) {
                check(response.headers());
            }
            if (response.code() != 200 || !PROTOBUF.equals(response.header("content-type"))) {
                throw new ForeignAnswer(response.code());
            }
            return PushReply.parseFrom(response.body().byteStream().readNBytes(MAX_REPLY_BYTES));
        }
    }

    private static void requireRoom(Response response) throws PushException {
        if (response.code() == 413) {
            throw new PushException(
                    "it answered HTTP 413; if it is behind a proxy, raise that proxy's limit on a request's size",
                    true);
        }
    }

    void close() {
        http.dispatcher().cancelAll();
        sockets.closeAll();
        http.connectionPool().evictAll();
    }

    private static void trustOnly(Path authorities, OkHttpClient.Builder client) throws PushException {
        try (InputStream pem = new FileInputStream(authorities.toFile())) {
            KeyStore trusted = KeyStore.getInstance("PKCS12");
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            client.sslSocketFactory(tls.getSocketFactory(), (X509TrustManager) trust.getTrustManagers()[0]);
        } catch (IOException | GeneralSecurityException e) {
            throw new PushException("dwell.tls.ca is not a readable PEM file: " + e, false);
        }
    }

    private static void check(Headers headers) throws IOException, PushException {
        String status = headers.get("grpc-status");
        if (status == null) {
            throw new ForeignAnswer(200);
        }
        if (TOKEN_REFUSED.contains(status)) {
            throw new PushException(WRONG_TOKEN, false);
        }
        if (!status.equals(OK)) {
            String message = Objects.requireNonNullElse(headers.get("grpc-message"), "gRPC status " + status);
            throw new PushException(Identity.clip(decode(message)), status.equals(INVALID_ARGUMENT));
        }
    }

    private static String decode(String message) {
        try {
            return URLDecoder.decode(message.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return message;
        }
    }
}
