package com.shop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Stands in for another company's slow service. It is a bare socket, so that no tracer takes it for the shop's. */
final class Carrier implements AutoCloseable {
    private static final long ANSWER_MILLIS = 700;
    private static final String ANSWER = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\nConnection: close\r\n\r\n495";

    private final ServerSocket socket = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());

    Carrier() throws IOException {
        for (int i = 0; i < 8; i++) {
            Thread thread = new Thread(this::serve, "carrier-" + i);
            thread.setDaemon(true);
            thread.start();
        }
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + socket.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void serve() {
        while (!socket.isClosed()) {
            try (Socket caller = socket.accept()) {
                BufferedReader request =
                        new BufferedReader(new InputStreamReader(caller.getInputStream(), StandardCharsets.US_ASCII));
                String line;
                do {
                    line = request.readLine();
                } while (line != null && !line.isEmpty());
                Thread.sleep(ANSWER_MILLIS);
                caller.getOutputStream().write(ANSWER.getBytes(StandardCharsets.US_ASCII));
            } catch (IOException | InterruptedException e) {
                // The caller hung up, or the shop is closing.
            }
        }
    }
}
