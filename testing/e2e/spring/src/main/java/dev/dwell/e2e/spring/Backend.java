package dev.dwell.e2e.spring;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** The slow things behind both applications. */
final class Backend {
    static final int MILLIS = 1200;

    private Backend() {}

    static void serve(SpringApplicationBuilder application, String[] arguments) throws IOException {
        String port = application
                .properties("server.address=127.0.0.1", "server.port=0", "logging.level.root=error")
                .properties("spring.main.banner-mode=off")
                .run(arguments)
                .getEnvironment()
                .getProperty("local.server.port");
        System.out.println("Listening on http://127.0.0.1:" + port);
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }

    static String query() {
        try {
            Thread.sleep(MILLIS);
            return "done";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static String compute() {
        long state = 1;
        for (int i = 0; i < 400_000_000; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        return Long.toString(state);
    }

    /** Starts another service that takes its time, and returns its address. */
    static String otherService() throws IOException {
        ServerSocket socket = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        Thread thread = new Thread(() -> answerSlowly(socket), "other-service");
        thread.setDaemon(true);
        thread.start();
        return "http://127.0.0.1:" + socket.getLocalPort();
    }

    private static void answerSlowly(ServerSocket socket) {
        while (!socket.isClosed()) {
            try (Socket caller = socket.accept()) {
                String answer = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\n" + query();
                caller.getOutputStream().write(answer.getBytes(StandardCharsets.US_ASCII));
                caller.getInputStream().transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                // The caller hung up.
            }
        }
    }
}
