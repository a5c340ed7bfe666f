package dev.dwell.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Store files on a server. Uploading a file again changes nothing.",
        footer = {
            "",
            "Examples:",
            "  dwell upload app.jfr --server http://127.0.0.1:4141 --service shop",
            "  dwell upload old/ --server http://127.0.0.1:4141 --service shop --now"
        })
public final class UploadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = SourceOptions.FILES)
    private List<String> files;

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

    @Option(names = "--json", description = "Print the server's answer for each file, as a line of JSON.")
    private boolean json;

    private record Receipt(int batches, int duplicates, List<Note> notes) {}

    @Override
    public Integer call() throws IOException {
        ServerClient client =
                new ServerClient(server, Map.of()).with("service", service).with("now", Boolean.toString(now));
        Terminal terminal = new Terminal();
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
                terminal.notes(receipt.notes);
            }
        }
        return 0;
    }
}
