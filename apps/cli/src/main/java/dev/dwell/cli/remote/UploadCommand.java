package dev.dwell.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.server.source.Removal;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Store files on a server. Uploading a file again changes nothing.",
        footer = {
            "",
            "Examples:",
            "  dwell upload app.jfr --server http://127.0.0.1:4141 --service shop",
            "  dwell upload old/ --server http://127.0.0.1:4141 --service shop --now",
            "  dwell upload --remove file-3f9c0a1b2c4d5e6f --server http://127.0.0.1:4141 --service shop"
        })
public final class UploadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Option(
            names = "--server",
            paramLabel = "URL",
            required = true,
            description = "The server. DWELL_TOKEN holds its token.")
    private String server;

    @Option(names = "--service", paramLabel = "NAME", required = true, description = "The service to store them under.")
    private String service;

    @Option(names = "--now", description = "Shift each file so that its last sample is now.")
    private boolean now;

    @Option(
            names = "--remove",
            paramLabel = "INSTANCE",
            description = "Remove the upload that was stored as this instance.")
    private @Nullable String remove;

    @Option(names = "--json", description = "Print the server's answer for each file, as a line of JSON.")
    private boolean json;

    private record Receipt(@Nullable List<String> instances, int batches, int duplicates, List<Note> notes) {}

    @Override
    public Integer call() throws IOException {
        if (files.isEmpty() == (remove == null)) {
            throw new BadInputException("give one or more files, or --remove INSTANCE");
        }
        ServerClient client = new ServerClient(server);
        Terminal terminal = new Terminal();
        if (remove != null) {
            Removal removal = ApiJson.read(
                    client.delete("upload", Map.of("service", List.of(service), "instance", List.of(remove))),
                    Removal.class);
            terminal.show(
                    removal,
                    json,
                    removal.notes(),
                    () -> terminal.line("Removed " + Units.count(removal.batches())
                            + (removal.batches() == 1 ? " batch" : " batches") + " from " + service + "."));
            return 0;
        }
        List<Input> inputs = new ArrayList<>();
        for (String name : files) {
            inputs.addAll(new Input(name).files());
        }
        for (Input input : inputs) {
            byte[] answer = input.read(bytes -> {
                if (bytes.size() == 0) {
                    throw new BadInputException("it is empty");
                }
                return client.post(
                        "upload",
                        Map.of("service", List.of(service), "now", List.of(Boolean.toString(now))),
                        HttpRequest.BodyPublishers.fromPublisher(
                                HttpRequest.BodyPublishers.ofInputStream(bytes::stream), bytes.size()));
            });
            if (json) {
                terminal.lines(new String(answer, UTF_8).strip() + "\n");
            } else {
                Receipt receipt = ApiJson.read(answer, Receipt.class);
                terminal.line(
                        receipt.duplicates == receipt.batches
                                ? "The server already has " + input.title() + " as " + service + "."
                                : "Stored " + input.title() + " as " + service + ".");
                if (receipt.instances != null) {
                    terminal.status("Its instance, for --remove: " + String.join(", ", receipt.instances));
                }
                terminal.notes(receipt.notes);
            }
        }
        return 0;
    }
}
