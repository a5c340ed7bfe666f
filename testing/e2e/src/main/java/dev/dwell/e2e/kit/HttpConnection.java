package dev.dwell.e2e.kit;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** One HTTP/1.1 connection to a service, for those who must know when a request has left, and on which socket. */
public final class HttpConnection implements AutoCloseable {
    private static final String LENGTH = "content-length:";

    private final Socket socket;
    private final BufferedReader answers;

    public HttpConnection(Service service) throws IOException {
        socket = new Socket(service.url().getHost(), service.url().getPort());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Child.PATIENCE.toMillis());
        answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
    }

    /** Writes a request such as {@code "GET /vets"}, with whole header lines. */
    public void write(String request, String... headers) throws IOException {
        StringBuilder text = new StringBuilder(request).append(" HTTP/1.1\r\nHost: 127.0.0.1\r\n");
        for (String header : headers) {
            text.append(header).append("\r\n");
        }
        socket.getOutputStream().write(text.append("\r\n").toString().getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Reads the next answer, which must state its length, and returns its status. */
    public int readStatus() throws IOException {
        int status = Integer.parseInt(readLine().split(" ")[1]);
        long length = 0;
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            if (line.toLowerCase(Locale.ROOT).startsWith(LENGTH)) {
                length = Long.parseLong(line.substring(LENGTH.length()).strip());
            }
        }
        if (answers.skip(length) != length) {
            throw new EOFException();
        }
        return status;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String readLine() throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new EOFException();
        }
        return line;
    }
}
