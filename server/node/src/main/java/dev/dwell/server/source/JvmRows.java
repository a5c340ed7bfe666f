package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.source.AgentReport;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** Reads which JVMs reported, and what their agents said of themselves. */
record JvmRows(List<Slice> slices) {
    /** By service and instance. */
    Map<List<String>, Jvm> jvms() {
        Map<List<String>, Jvm> found = new HashMap<>();
        for (Slice slice : slices) {
            Sql sql = new Sql("""
                    SELECT service, instance, min(start_ms), max(end_ms), count(*), argMax(label_keys, end_ms),
                    argMax(label_values, end_ms), argMax(app_packages, end_ms) FROM @intervals""");
            slice.within(sql).andLabels(slice.range().labels(), false).add("AND batches > 0");
            if (slice.versions() != null) {
                sql.add("AND sequence IN ?", (Object) slice.versions());
            }
            slice.query(sql.add("GROUP BY ALL"), row -> {
                Jvm jvm = new Jvm(
                        row.text(),
                        row.text(),
                        row.number(),
                        row.number(),
                        row.number(),
                        row.textMap(),
                        new AppFrames(row.texts()));
                found.merge(List.of(jvm.service(), jvm.instance()), jvm, Jvm::plus);
                SampleSums.checkRoom(20L * found.size());
            });
        }
        return found;
    }

    /** The application's packages, as any of the agents gives them. */
    AppFrames app() {
        Set<AppFrames> found = new HashSet<>();
        for (Slice slice : slices) {
            slice.query(
                    slice.within(new Sql("SELECT DISTINCT app_packages FROM @intervals")),
                    row -> found.add(new AppFrames(row.texts())));
        }
        return found.stream().reduce(AppFrames.DEFAULT, AppFrames::plus);
    }

    List<Jvm.Status> statuses(Map<List<String>, Jvm> jvms) {
        Map<Jvm, Jvm.Status> latest = new HashMap<>();
        for (Slice slice : slices) {
            Sql sql = slice.within(new Sql("""
                    SELECT service, instance, end_nanos, host, pod, container, pid, started_ms, version, java_version, engine,
                    cpu_interval_nanos, dropped_names, dropped, metric_names, metrics, note_codes, note_messages, hook_source,
                    hooks_enabled, hooks_found, hooks_failed FROM @agents"""));
            slice.from(sql.add("AND write IN (SELECT argMax(write, end_ms)"), Table.AGENTS)
                    .add("GROUP BY service, instance)");
            slice.query(sql, row -> {
                Jvm jvm = jvms.get(List.of(row.text(), row.text()));
                long seenNanos = row.number();
                AgentReport agent = agent(row);
                if (jvm != null) {
                    latest.merge(
                            jvm,
                            new Jvm.Status(jvm, seenNanos, agent),
                            BinaryOperator.maxBy(Comparator.comparingLong(Jvm.Status::seenNanos)));
                }
            });
        }
        return List.copyOf(latest.values());
    }

    private static AgentReport agent(Row row) {
        return new AgentReport(
                row.text(),
                row.text(),
                row.text(),
                row.number(),
                row.number(),
                row.text(),
                row.text(),
                row.text(),
                row.number(),
                Row.map(row.texts(), Arrays.stream(row.numbers()).boxed().toList()),
                Row.map(row.texts(), Arrays.stream(row.reals()).boxed().toList()),
                notes(row.texts(), row.texts()),
                new HookReport(
                        HookReport.Source.valueOf(row.text()),
                        Set.copyOf(row.texts()),
                        Set.copyOf(row.texts()),
                        Set.copyOf(row.texts())));
    }

    private static List<Note> notes(List<String> codes, List<String> messages) {
        return IntStream.range(0, codes.size())
                .mapToObj(at -> new Note(codes.get(at), messages.get(at)))
                .toList();
    }
}
