package dev.dwell.cli.slow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.remote.ServerClient;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.cli.source.FileSource;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.request.Counted;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowProfile;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.formats.ReadOptions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "List slow requests by cause, or explain one.",
        footer = {
            "",
            "Examples:",
            "  dwell slow app.dwell",
            "  dwell slow app.dwell --id 7",
            "  dwell slow app.dwell --call 'from visits'",
            "  dwell slow --server http://127.0.0.1:4141 --service shop --trace 4bf92f3577b34da6a3ce929d0e0e4736",
            "  dwell slow app.dwell --request 'GET /orders/{id}' -o slow.html"
        })
public final class SlowCommand implements Callable<Integer> {
    private static final int TEXT_ROWS = 20;

    @Parameters(paramLabel = "FILE", description = ".dwell files or folders.")
    private List<String> files = List.of();

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "Explain this request. In a file, the part after the colon is enough.")
    private @Nullable String id;

    @Option(
            names = "--call",
            paramLabel = "REGEX",
            description = "Only requests that made a call whose name has a match.")
    private @Nullable String call;

    @Option(names = "--records", description = "With --id, print its stacks as JSON records.")
    private boolean records;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also draw the merged flame graph of a file's requests, as .html or .svg.")
    private @Nullable String output;

    @Mixin
    private SourceOptions source;

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        if (records && id == null) {
            throw new BadInputException("--records needs --id");
        }
        ServerClient server = source.server(files);
        if (server != null && output != null) {
            throw new BadInputException("-o needs files; a server shows the merged graph on its page of slow requests");
        }
        if (server == null) {
            fromFiles();
        } else {
            Function<String, String> route = one -> "slow-requests/" + ServerClient.encode(one);
            if (id != null && records) {
                terminal.lines(new String(server.get(route.apply(id) + "/records"), UTF_8) + "\n");
            } else {
                show(
                        () -> (call == null ? server : server.with("call", call)).get("slow-requests", SlowList.class),
                        one -> server.get(route.apply(one), SlowDetail.class));
            }
        }
        return 0;
    }

    private void fromFiles() throws IOException {
        if (output != null) {
            FlameFile.check(output, files);
        }
        Query query = source.query();
        NamePattern callName = call == null || call.isEmpty() ? null : new NamePattern(call);
        Recording recording =
                new FileSource(query, ReadOptions.SUMS.withWanted(signal -> false), true).recording(files);
        if (!".dwell".equals(recording.facts().get("format"))
                && recording.slowRequests().isEmpty()) {
            throw new BadInputException(
                    files.get(0) + ": it is " + recording.facts().get("format")
                            + ", in which no request is counted; Dwell's agent counts them, in .dwell files");
        }
        Map<String, SlowRequest> all = new LinkedHashMap<>();
        // An explanation is many times the size of its request, so none is kept.
        Function<SlowRequest, Explanation> explain = request -> new Explanation(request, query.app());
        for (SlowRequest request : recording.slowRequests()) {
            if (query.matches(request.name(), request.traceId(), request.labels())
                    && (callName == null || request.made(callName))) {
                all.put(request.id(), request);
            }
        }
        if (output != null) {
            SlowProfile stacks = new SlowProfile();
            (id == null ? all.values() : List.of(find(all, id)))
                    .stream().map(explain).forEach(stacks::add);
            Profile merged = Filters.byStack(stacks.build(), query);
            FlameFile.write(
                    Flame.of(merged, query.withLimit(FlameCommand.FILE_NODES), FlameView.PLAIN),
                    "Slow requests",
                    output);
            terminal.wrote(output);
        }
        if (id != null && records) {
            terminal.json(explain.apply(find(all, id)).records());
        } else {
            show(
                    () -> SlowList.of(
                            all.values().stream()
                                    .map(explain)
                                    .map(Explanation::summary)
                                    .toList(),
                            query,
                            Counted.of(recording.requests(), query.request(), recording.hooks()),
                            callName != null,
                            recording.period().notes()),
                    one -> explain.apply(find(all, one)).detail());
        }
    }

    private static SlowRequest find(Map<String, SlowRequest> all, String wanted) {
        List<String> matching = all.keySet().stream()
                .filter(key -> key.equals(wanted) || key.endsWith(":" + wanted))
                .toList();
        if (matching.size() != 1) {
            throw new BadInputException(
                    matching.isEmpty()
                            ? "there is no slow request with the id " + wanted
                            : "several requests have an id that ends in " + wanted + "; give all of it");
        }
        return requireNonNull(all.get(matching.get(0)));
    }

    /** For people, a list of one slow request is that request's explanation. */
    private void show(Supplier<SlowList> listing, Function<String, SlowDetail> explain) {
        SlowList list = id == null ? listing.get() : null;
        if (list != null && (source.json() || list.count() != 1 || list.tailCount() == 1)) {
            terminal.show(
                    list,
                    source.json(),
                    list.notes().stream()
                            .filter(note -> !note.message().equals(list.summary()))
                            .toList(),
                    () -> SlowText.print(list, source.query().limitOr(TEXT_ROWS), terminal));
            return;
        }
        SlowDetail detail = explain.apply(
                list == null ? requireNonNull(id) : list.requests().get(0).id());
        terminal.show(detail, source.json(), detail.notes(), () -> SlowText.print(detail, terminal));
    }
}
