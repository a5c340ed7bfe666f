package dev.dwell.cli.compare;

import dev.dwell.cli.remote.ServerClient;
import dev.dwell.core.BadInputException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Says how the earlier side of a comparison on a server differs from the later one. */
final class ServerSides {
    private static final String NAMES = "--base-service, --base-from, --base-to or --base-label";

    @Option(
            names = "--base-service",
            paramLabel = "NAME",
            description = "With --server: the earlier side's service, if it is another.")
    private @Nullable String service;

    @Option(names = "--base-from", paramLabel = "TIME", description = "Its --from.")
    private @Nullable String from;

    @Option(names = "--base-to", paramLabel = "TIME", description = "Its --to.")
    private @Nullable String to;

    @Option(names = "--base-label", paramLabel = "K=V", description = "Its --label; may be repeated.")
    private List<String> labels = List.of();

    boolean given() {
        return !labels.isEmpty() || Stream.of(service, from, to).anyMatch(Objects::nonNull);
    }

    void refuseForFiles() {
        if (given()) {
            throw new BadInputException(NAMES + " needs --server");
        }
    }

    /** The later side's question, with each option that was given in place of its own. */
    ServerClient earlier(ServerClient later) {
        if (!given()) {
            throw new BadInputException("say what to compare with: " + NAMES);
        }
        ServerClient earlier = service == null ? later : later.with("service", service);
        earlier = from == null ? earlier : earlier.with("from", from);
        earlier = to == null ? earlier : earlier.with("to", to);
        return labels.isEmpty() ? earlier : earlier.with("label", labels);
    }
}
