package dev.dwell.e2e.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.e2e.agent.Work;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;

/** Runs a step over and over on daemon threads, as requests or as background work. */
final class Steps {
    /** For {@code dwell.request.methods}. */
    static final String REQUEST_METHOD = Steps.class.getName() + ".request";

    interface Step {
        void run() throws Exception;
    }

    private Steps() {}

    static void requests(int threads, long pauseMillis, Step step) {
        background(threads, pauseMillis, () -> request(step));
    }

    static void background(int threads, long pauseMillis, Step step) {
        for (int number = 1; number <= threads; number++) {
            Work.start("worker-" + number, () -> {
                try {
                    while (!Thread.interrupted()) {
                        step.run();
                        if (pauseMillis > 0) {
                            Thread.sleep(pauseMillis);
                        }
                    }
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            });
        }
    }

    private static void request(Step step) throws Exception {
        step.run();
    }

    /** The address of a server in this JVM that answers each line of HTTP after a while. No hook takes it for a service. */
    static URI partner(long millis) throws IOException {
        ServerSocket socket = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
        background(4, 0, () -> {
            try (Socket caller = socket.accept()) {
                BufferedReader request = new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8));
                String line;
                do {
                    line = request.readLine();
                } while (line != null && !line.isEmpty());
                Thread.sleep(millis);
                caller.getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok".getBytes(UTF_8));
            }
        });
        return URI.create("http://127.0.0.1:" + socket.getLocalPort() + "/rates");
    }

    static void get(URI url) throws IOException {
        try (InputStream answer = url.toURL().openStream()) {
            Work.sink = answer.readAllBytes();
        }
    }
}
