package dev.dwell.agent.export;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.protocol.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

/** The one unary gRPC call that the agent makes, over OkHttp's HTTP/2. */
final class IngestClient {
    private static final String OK = "0";
    private static final String INVALID_ARGUMENT = "3";
    private static final Set<String> TOKEN_REFUSED = Set.of("7", "16");
    private static final MediaType GRPC = MediaType.get("application/grpc");

    private final OkHttpClient http;
    private final Request template;

    IngestClient(Settings settings) throws PushException {
        String server = settings.url(Setting.SERVER);
        String token = settings.text(Setting.TOKEN);
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .followRedirects(false)
                .connectTimeout(Duration.ofSeconds(5))
                .readTimeout(Duration.ofSeconds(30))
                .callTimeout(Duration.ofSeconds(60));
        if (server.startsWith("http:")) {
            client.protocols(List.of(okhttp3.Protocol.H2_PRIOR_KNOWLEDGE))
                    .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        } else if (settings.has(Setting.TLS_CA)) {
            trustOnly(Path.of(settings.text(Setting.TLS_CA)), client);
        }
        http = client.build();
        Request.Builder request =
                new Request.Builder().url(server + "/" + Protocol.PUSH_METHOD).header("te", "trailers");
        if (!token.isEmpty()) {
            request.header("authorization", "Bearer " + token);
        }
        template = request.build();
    }

    /** Returns once the server has stored the batch. */
    void push(byte[] batch) throws PushException {
        byte[] message = ByteBuffer.allocate(5 + batch.length)
                .put((byte) 0)
                .putInt(batch.length)
                .put(batch)
                .array();
        Request request =
                template.newBuilder().post(RequestBody.create(message, GRPC)).build();
        try (Response response = http.newCall(request).execute()) {
            if (response.code() != 200) {
                throw new PushException("it answered HTTP " + response.code(), response.code() == 413);
            }
            // An early error has its status in the headers, and no trailers.
            check(response.header("grpc-status") == null ? response.trailers() : response.headers());
        } catch (IOException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new PushException(Objects.requireNonNullElse(cause.getMessage(), cause.toString()), false);
        }
    }

    void close() {
        http.dispatcher().cancelAll();
        http.connectionPool().evictAll();
    }

    private static void trustOnly(Path authorities, OkHttpClient.Builder client) throws PushException {
        try (InputStream pem = Files.newInputStream(authorities)) {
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

    private static void check(Headers headers) throws PushException {
        String status = headers.get("grpc-status");
        if (status == null) {
            throw new PushException("it is not a Dwell server", false);
        }
        if (TOKEN_REFUSED.contains(status)) {
            throw new PushException("it refused the token in dwell.token", false);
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
