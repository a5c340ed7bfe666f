package dev.dwell.cli.remote;

import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.protocol.RemoteSettings;
import dev.dwell.server.shared.AgentSettings;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Change what a service's agents record, for a while and without a restart.",
        footer = {
            "",
            "The settings are events, cpu.interval and slow.threshold. Each agent takes them with the",
            "reply to its next batch. With no setting, it shows those in force.",
            "",
            "Examples:",
            "  dwell set --server URL --service shop events=cpu,wall slow.threshold=100ms --for 10m",
            "  dwell set --server URL --service shop --clear"
        })
public final class SetCommand implements Callable<Integer> {
    private static final String ROUTE = "settings";

    @Parameters(paramLabel = "NAME=VALUE", description = "They replace all that were set before.")
    private List<String> settings = List.of();

    @Option(
            names = "--server",
            paramLabel = "URL",
            required = true,
            description = "The server. DWELL_TOKEN holds its admin token.")
    private String server;

    @Option(
            names = "--service",
            paramLabel = "NAME",
            required = true,
            description = "The service whose agents to change.")
    private String service;

    @Option(names = "--for", paramLabel = "TIME", description = "How long they hold; 24h at most. Default: 10m.")
    private String duration = "10m";

    @Option(names = "--clear", description = "End them now.")
    private boolean clear;

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    private record All(List<AgentSettings.InForce> services) {}

    private record Agents(List<Object> agents) {}

    @Override
    public Integer call() {
        if (clear && !settings.isEmpty()) {
            throw new BadInputException("give settings or --clear, not both");
        }
        ServerClient client = new ServerClient(server);
        AgentSettings.InForce now = ask(client);
        List<Note> notes = new ArrayList<>();
        if (!settings.isEmpty()
                && ApiJson.read(
                                client.get("agents", Map.of("service", List.of(service), "from", List.of("now-10m"))),
                                Agents.class)
                        .agents
                        .isEmpty()) {
            notes.add(new Note(
                    "no-agents",
                    "No agent of " + service + " has reported in the last 10 minutes. Is that the service's name?"));
        }
        Instant until = now.until();
        Terminal terminal = new Terminal();
        terminal.show(
                now,
                json,
                notes,
                () -> terminal.line(
                        until == null
                                ? "The agents of " + service + " use their own settings"
                                        + (clear ? " from their next batch on." : ".")
                                : "The agents of " + service + " are asked for "
                                        + RemoteSettings.inWords(now.settings()) + " until "
                                        + until.truncatedTo(ChronoUnit.SECONDS) + "."));
        return 0;
    }

    private AgentSettings.InForce ask(ServerClient client) {
        if (clear) {
            return ApiJson.read(client.delete(ROUTE, Map.of("service", List.of(service))), AgentSettings.InForce.class);
        }
        if (settings.isEmpty()) {
            return ApiJson.read(client.get(ROUTE, Map.of()), All.class).services.stream()
                    .filter(one -> one.service().equals(service))
                    .findFirst()
                    .orElse(new AgentSettings.InForce(service, Map.of(), null));
        }
        return ApiJson.read(
                client.post(
                        ROUTE,
                        Map.of("service", List.of(service), "set", settings, "for", List.of(duration)),
                        HttpRequest.BodyPublishers.noBody()),
                AgentSettings.InForce.class);
    }
}
