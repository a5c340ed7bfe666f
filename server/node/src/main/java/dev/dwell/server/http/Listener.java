package dev.dwell.server.http;

import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a server listens.
 *
 * @param port 0 for any free one
 * @param tls null for plain text
 */
public record Listener(
        InetAddress address,
        int port,
        Tokens tokens,
        @Nullable Tls tls) {
    /** Two PEM files. */
    public record Tls(Path certificateChain, Path privateKey) {}

    public static Listener loopback(int port) {
        return new Listener(InetAddress.getLoopbackAddress(), port, Tokens.NONE, null);
    }

    /** The address to give to a browser on this machine. */
    String url(int activePort) {
        String host = (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
        return (tls == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + activePort;
    }
}
