package dev.dwell.mcp;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.answer.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A report, named as its command is.
 *
 * @param own the parameters that it takes besides those of all tools
 */
record Tool(String name, Report<?> report, String description, List<String> own) {
    private static final List<String> SHARED =
            List.of("files", "server", "service", "from", "to", "request", "label", "limit");
    private static final List<String> LISTS = List.of("files", "base", "label", "base-label");

    static final List<Tool> ALL = List.of(
            new Tool("summary", Report.SUMMARY, "What a recording holds, and how far it can be trusted.", List.of()),
            new Tool(
                    "diagnose",
                    Report.FINDINGS,
                    "Findings, the most harmful first, each with its cause, place and advice. Start here.",
                    List.of()),
            new Tool(
                    "top",
                    Report.TOP,
                    "Where CPU time, allocation or waiting goes.",
                    List.of("type", "by", "sort", "thread", "trace", "focus", "ignore")),
            new Tool(
                    "share",
                    Report.SHARE,
                    "The share of stacks that hold a matching frame.",
                    List.of("regex", "type", "thread")),
            new Tool("endpoints", Report.ENDPOINTS, "Each endpoint's requests, latency, cost and calls.", List.of()),
            new Tool(
                    "slow",
                    Report.SLOW,
                    "Slow requests by cause; with an id, one of them explained.",
                    List.of("id", "trace", "call")),
            new Tool("memory", Report.MEMORY, "Where memory is, what grows, and the lines that leak.", List.of("base")),
            new Tool("use", Report.RESOURCES, "Utilization, saturation and errors of each resource.", List.of()),
            new Tool(
                    "diff",
                    Report.DIFF,
                    "What changed between two profiles, and what is only noise.",
                    withBase("type", "by", "sort", "per", "ops")),
            new Tool(
                    "compare",
                    Report.COMPARE,
                    "What a deploy changed for each endpoint, and the call or frame behind it.",
                    withBase()),
            new Tool(
                    "gate",
                    Report.GATE,
                    "Whether new runs cost more than base runs: pass, fail or inconclusive.",
                    withBase("type", "per", "tolerance")));

    private static final Map<String, String> PARAMETERS = Map.ofEntries(
            Map.entry(
                    "files", "Paths of recordings or of folders of them: .dwell, JFR, pprof, OTLP, collapsed stacks."),
            Map.entry("server", "The URL of a Dwell server, in place of files."),
            Map.entry("service", "The service on that server."),
            Map.entry(
                    "from", "RFC 3339, now-1h, or +30s from a file's start. On a server the default is the last hour."),
            Map.entry("to", "The end of the range, written likewise."),
            Map.entry("request", "Only this endpoint, such as GET /orders/{id}."),
            Map.entry("label", "Only data with these labels, each KEY=VALUE."),
            Map.entry("limit", "The most entries in a list. Default: 10."),
            Map.entry("type", "cpu (the default), alloc, lock, wall, exception or heap."),
            Map.entry("by", "line (the default for top), method, class, package, app, thread, request or object."),
            Map.entry("sort", "self (the default) or total."),
            Map.entry("thread", "Only threads whose name has a match of this regular expression."),
            Map.entry("trace", "Only this trace id."),
            Map.entry("focus", "Only stacks with a frame that matches this regular expression."),
            Map.entry("ignore", "Leave out stacks with a frame that matches this regular expression."),
            Map.entry("regex", "A regular expression for frames."),
            Map.entry("id", "A slow request's id."),
            Map.entry("call", "Only requests that made a call whose name matches this regular expression."),
            Map.entry("base", "Files of the earlier side. Without it, two files are BEFORE and AFTER."),
            Map.entry("base-service", "On a server, the earlier side's service."),
            Map.entry("base-from", "On a server, the start of the earlier side."),
            Map.entry("base-to", "On a server, the end of the earlier side."),
            Map.entry("base-label", "On a server, the earlier side's labels, such as version=1.2."),
            Map.entry("per", "operation, second, run or share."),
            Map.entry("ops", "The operations done on each side, such as 105,384."),
            Map.entry("tolerance", "The growth that matters. Default: 5%."));

    private static List<String> withBase(String... more) {
        return Stream.concat(Stream.of("base", "base-service", "base-from", "base-to", "base-label"), Stream.of(more))
                .toList();
    }

    Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (String parameter : Stream.concat(SHARED.stream(), own.stream()).toList()) {
            String text = requireNonNull(PARAMETERS.get(parameter));
            properties.put(
                    parameter,
                    LISTS.contains(parameter)
                            ? Map.of("type", "array", "items", Map.of("type", "string"), "description", text)
                            : Map.of("type", parameter.equals("limit") ? "integer" : "string", "description", text));
        }
        return Map.of("type", "object", "properties", properties, "additionalProperties", false);
    }

    Object answer(ToolCall call, ToolCall.Answerer answerer) {
        if (call.parameters().containsKey("id")) {
            return answerer.answer(Report.SLOW_DETAIL, call);
        }
        ToolCall sided = own.contains("base-label") ? call.asTwoSides() : call;
        return answerer.answer(report, name.equals("top") || name.equals("memory") ? sided.or("by", "line") : sided);
    }
}
