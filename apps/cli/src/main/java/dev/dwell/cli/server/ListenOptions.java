package dev.dwell.cli.server;

import dev.dwell.core.BadInputException;
import dev.dwell.server.http.Listener;
import dev.dwell.server.http.Tokens;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a server listens, and whom it lets in. */
final class ListenOptions {
    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port for gRPC, HTTP and the web app (4141); 0 picks a free one.")
    private int port = 4141;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on (127.0.0.1). Any but loopback needs --token-file or --no-auth.")
    private String bind = "127.0.0.1";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "One token a line, optionally followed by 'ingest', 'read' or 'admin'.")
    private @Nullable Path tokenFile;

    @Option(names = "--no-auth", description = "Let anyone who can reach the port read and write.")
    private boolean noAuth;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve TLS with this PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PEM private key.")
    private @Nullable Path key;

    Listener listener() {
        if (port < 0 || port > 65_535) {
            throw new BadInputException("--port must be between 0 and 65535");
        }
        if (noAuth && tokenFile != null) {
            throw new BadInputException("give either --token-file or --no-auth");
        }
        if ((certificate == null) != (key == null)) {
            throw new BadInputException("--tls-cert and --tls-key go together");
        }
        InetAddress address = address();
        if (!address.isLoopbackAddress() && tokenFile == null && !noAuth) {
            throw new BadInputException("binding to " + bind
                    + " lets other machines in; add --token-file FILE, or --no-auth if that is meant");
        }
        return new Listener(
                address,
                port,
                tokenFile == null ? Tokens.NONE : Tokens.read(tokenFile),
                certificate == null || key == null ? null : new Listener.Tls(certificate, key));
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(bind);
        } catch (UnknownHostException e) {
            throw new BadInputException("--bind " + bind + " is not an address of this machine", e);
        }
    }
}
