package dev.dwell.cli.compare;

import dev.dwell.cli.source.Answers;
import dev.dwell.core.BadInputException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Says how the earlier side of a comparison differs from the later one. */
public final class ServerSides {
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

    /** @param needed whether a question to a server makes no sense without an earlier side */
    public Answers addTo(Answers later, boolean needed) {
        if (later.server() == null
                && (service != null || (given() && !later.question().hasBase()))) {
            throw new BadInputException(
                    service != null ? "--base-service needs --server" : NAMES + " needs --server, or earlier files");
        }
        if (later.server() != null && needed && !given()) {
            throw new BadInputException("say what to compare with: " + NAMES);
        }
        return later.with("base-service", service)
                .with("base-from", from)
                .with("base-to", to)
                .withAll("base-label", labels);
    }
}
