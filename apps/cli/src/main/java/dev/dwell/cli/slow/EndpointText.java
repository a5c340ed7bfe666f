package dev.dwell.cli.slow;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallText;
import dev.dwell.core.request.Endpoints;
import java.util.List;

/** Endpoints and their calls for a terminal. */
public final class EndpointText {
    private EndpointText() {}

    public static void printTable(List<Endpoints.Endpoint> endpoints, Terminal terminal) {
        Table table = new Table(">COUNT", ">SLOW", ">ERRORS", ">~P50", ">~P99", ">CPU EACH", ">BYTES EACH", "ENDPOINT");
        for (Endpoints.Endpoint one : endpoints) {
            table.row(
                    Units.count(one.count()),
                    Units.count(one.slowCount()),
                    Table.orDash(one.errors(), Units::count),
                    Table.orDash(one.p50Ms(), Units::millis),
                    Table.orDash(one.p99Ms(), Units::millis),
                    Table.orDash(one.cpuNanosPerRequest(), Units::duration),
                    Table.orDash(one.bytesPerRequest(), Units::size),
                    one.name());
        }
        table.print(terminal);
    }

    static void printCalls(Endpoints.Endpoint endpoint, int rows, Terminal terminal) {
        terminal.heading("Calls of " + endpoint.name() + ", for one request of " + Units.millis(endpoint.meanMs())
                + " on average");
        Table table = new Table(">TIMES", ">TIME", ">LONGEST", ">ERRORS", "KIND", "CALLER", "CALL");
        for (Endpoints.Call call : endpoint.calls().stream().limit(rows).toList()) {
            table.row(
                    Units.format(call.perRequest(), Units.COUNT),
                    Units.millis(call.msPerRequest()),
                    Units.millis(call.maxMs()),
                    Units.count(call.errors()),
                    call.kind(),
                    Table.orDash(call.caller(), CallText::shortCaller),
                    call.shortName());
        }
        table.print(terminal);
        if (endpoint.calls().size() > rows) {
            terminal.line(
                    "... and " + (endpoint.calls().size() - rows) + " more; --request NAME shows all.",
                    Terminal.Style.DIM);
        }
    }
}
