package dev.dwell.cli.demo;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.record.Interruption;
import dev.dwell.cli.record.TemporaryFolder;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.server.Node;
import dev.dwell.server.http.DwellServer;
import dev.dwell.server.http.Links;
import dev.dwell.server.http.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Start a server, an example shop with seven faults, and a load on it. Nothing is kept.",
        footer = {"", "Examples:", "  dwell demo", "  dwell demo --duration 5m --fix lock,n+1"})
public final class DemoCommand implements Callable<Integer> {
    private static final int USUAL_PORT = 4141;
    private static final List<String> FAULTS =
            List.of("hashset", "allocation", "lock", "downstream", "pool", "n+1", "leak");
    private static final DuckDbStore.Limits LIMITS = new DuckDbStore.Limits(Duration.ofDays(1), 1L << 30);

    @Option(names = "--duration", paramLabel = "TIME", description = "Stop after this long. Default: at Ctrl-C.")
    private @Nullable String duration;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The server's port. Default: 4141, or a free one if that is taken.")
    private @Nullable Integer port;

    @Option(
            names = "--fix",
            split = ",",
            paramLabel = "FAULT",
            description = "Faults to switch off: hashset, allocation, lock, downstream, pool, n+1, leak.")
    private List<String> fixes = new ArrayList<>();

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException, InterruptedException {
        long nanos = duration == null ? Long.MAX_VALUE : Units.parseDuration(duration);
        if (!FAULTS.containsAll(fixes)) {
            throw new BadInputException("--fix takes some of " + String.join(", ", FAULTS));
        }
        if (port != null && (port < 0 || port > 65_535)) {
            throw new BadInputException("--port must be between 0 and 65535");
        }
        String version = Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unknown");
        return Interruption.guard(interrupted -> {
            try (TemporaryFolder data = TemporaryFolder.create();
                    Node node = EmbeddedNode.start(data.path(), LIMITS, Duration.ofDays(1), Clock.systemUTC(), false);
                    DwellServer server = new DwellServer(Listener.loopback(chosenPort()), node, version, Links.NONE);
                    ExampleShop shop = new ExampleShop()) {
                CompletableFuture<Boolean> over =
                        interrupted.copy().completeOnTimeout(true, nanos, TimeUnit.NANOSECONDS);
                terminal.line("Dwell is at " + server.url());
                System.out.flush();
                run(shop, server.url().toString(), over);
                return 0;
            }
        });
    }

    private void run(ExampleShop shop, String server, CompletableFuture<Boolean> over) throws IOException {
        terminal.status("Starting the example shop...");
        CompletableFuture<String> address = shop.start(server, fixes);
        CompletableFuture.anyOf(address, over).join();
        if (!over.isDone()) {
            shop.load(address.join());
            terminal.status(
                    "The shop is under load at " + address.join() + ". Open " + server + "; Ctrl-C stops it all.");
            CompletableFuture.anyOf(shop.anyExit(), over).join();
        }
        // Ctrl-C reaches the children too, and they may be quicker to stop than this process is to notice.
        if (!over.completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
            throw new BadInputException("the example shop stopped unexpectedly");
        }
    }

    private int chosenPort() {
        if (port != null) {
            return port;
        }
        try (ServerSocket free = new ServerSocket(USUAL_PORT, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        } catch (IOException taken) {
            return 0;
        }
    }
}
