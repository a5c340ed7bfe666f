package dev.dwell.core.answer;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.deploy.Deploy;
import dev.dwell.core.deploy.EndpointChange;
import dev.dwell.core.deploy.EndpointRun;
import dev.dwell.core.deploy.WarmUp;
import dev.dwell.core.diagnose.Finding;
import dev.dwell.core.diagnose.RegressionRule;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.JvmRun;
import dev.dwell.core.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the JVMs on both sides of a deploy, and reads each as one run. */
record DeployReports(Source source) {
    /** Of more JVMs on a side, those with most data stand for all. */
    private static final int MAX_RUNS = 8;

    private static final long HOUR_NANOS = 3_600_000_000_000L;
    /** How far back the version before is looked for: without a range, and for findings. */
    private static final long HISTORY_NANOS = 7 * 24 * HOUR_NANOS;

    private static final long RECENT_NANOS = 24 * HOUR_NANOS;

    /** @param latestHour whether no more than each JVM's last hour is wanted */
    private record Chosen(Question question, List<JvmRun> jvms, boolean latestHour) {}

    private record Read(Comparison.Side side, List<EndpointRun> endpoints, double requestsPerSecond) {}

    Comparison compare(Question question) {
        String absence = source.absence(question);
        if (absence != null) {
            throw new BadInputException(absence);
        }
        if (question.hasBase()) {
            return ofBase(question);
        }
        boolean ranged = question.query().from() != null;
        Comparison comparison =
                ofVersions(ranged ? question : lookingBack(question, HISTORY_NANOS), !ranged && !source.isFiles());
        if (comparison == null) {
            throw new BadInputException(
                    "there is no earlier version to compare with. A JVM's version is its label version or"
                            + " service.version, or its jar's; or say what to compare with: base-label, base-from and base-to, or base-service");
        }
        return comparison;
    }

    /** Of the last deploy, if its version runs in the question's range. */
    List<Finding> regressions(Question question) {
        Set<String> versions = source.jvmRuns(question).stream()
                .map(JvmRun::version)
                .filter(version -> !version.isEmpty())
                .collect(Collectors.toSet());
        Comparison comparison = versions.isEmpty() || question.query().trace() != null
                ? null
                : ofVersions(lookingBack(question, RECENT_NANOS), !source.isFiles());
        return comparison == null
                        || !versions.contains(String.valueOf(comparison.after().version()))
                ? List.of()
                : comparison.findings();
    }

    private Question lookingBack(Question question, long nanos) {
        Query query = question.query();
        TimeBound to = Objects.requireNonNullElse(
                query.to(), TimeBound.at(question.clock().instant()));
        boolean reaches = query.from() != null
                && (query.from().fromStart() || query.from().nanos() < to.nanos() - nanos);
        return source.isFiles() || to.fromStart() || reaches
                ? question
                : question.with(query.withRange(new TimeBound(to.nanos() - nanos, false), query.to()));
    }

    /** A version among the question's labels is the later side. Null if there was no deploy. */
    private @Nullable Comparison ofVersions(Question question, boolean latestHour) {
        Map<String, String> labels = new HashMap<>(question.query().labels());
        String wanted = JvmRun.versionOf(labels);
        JvmRun.VERSION_LABELS.forEach(labels::remove);
        Question anyVersion = question.with(question.query().withLabels(labels));
        List<JvmRun> jvms = source.jvmRuns(anyVersion);
        Function<String, Chosen> of = version -> new Chosen(
                anyVersion,
                jvms.stream().filter(jvm -> jvm.version().equals(version)).toList(),
                latestHour);
        return Deploy.all(jvms).stream()
                .filter(deploy -> wanted.isEmpty() || wanted.equals(deploy.version()))
                .reduce((earlier, later) -> later)
                .map(deploy -> compare(of.apply(deploy.previous()), of.apply(deploy.version())))
                .orElse(null);
    }

    private Comparison ofBase(Question question) {
        Question base = question.base();
        List<JvmRun> before = source.jvmRuns(base);
        // With a base label alone, the later side is all the others.
        List<JvmRun> after = source.jvmRuns(question).stream()
                .filter(jvm -> !before.contains(jvm))
                .toList();
        if (before.isEmpty() || after.isEmpty()) {
            throw new BadInputException(
                    "the " + (before.isEmpty() ? "earlier side has no JVM" : "later side has no other JVM")
                            + " with Dwell's agent, so there is nothing to compare");
        }
        return compare(new Chosen(base, before, false), new Chosen(question, after, false));
    }

    private Comparison compare(Chosen earlier, Chosen later) {
        Set<Note> notes = new LinkedHashSet<>();
        Read before = read(earlier, notes);
        Read after = read(later, notes);
        List<EndpointChange> endpoints = EndpointChange.all(before.endpoints, after.endpoints);
        String from = before.side.version();
        String to = after.side.version();
        boolean versions = from != null && to != null && !from.equals(to);
        List<Finding> findings = RegressionRule.check(endpoints, versions ? "since version " + to : "against the base");
        long shared = endpoints.stream()
                .filter(one -> one.beforeCount() > 0 && one.afterCount() > 0)
                .count();
        if (Math.min(before.side.runs(), after.side.runs()) < 3) {
            notes.add(
                    new Note(
                            "few-runs",
                            "With under three JVMs a side, a latency or a CPU time must more than double to be beyond noise. Counts of calls show smaller changes."));
        }
        double load = after.requestsPerSecond / before.requestsPerSecond;
        if (shared > 0 && (load > 2 || load < 0.5)) {
            notes.add(new Note(
                    "load-differs",
                    "A JVM served " + Units.fixed(before.requestsPerSecond, 1) + " requests a second before and "
                            + Units.fixed(after.requestsPerSecond, 1) + " after, which can change latency by itself."));
        }
        String summary = (versions ? "Version " + to + " against " + from + ": " : "Against the base: ")
                + (shared == 0
                        ? "no endpoint has requests on both sides, so nothing was compared."
                        : (findings.isEmpty()
                                        ? "no regression beyond noise"
                                        : Units.count(findings.size(), "regression"))
                                + " in " + Units.count(shared, "endpoint") + ".");
        return new Comparison(
                summary,
                before.side,
                after.side,
                Comparison.Overall.of(endpoints),
                endpoints.stream().limit(later.question.query().limitOr(0)).toList(),
                findings,
                List.copyOf(notes));
    }

    private Read read(Chosen chosen, Set<Note> notes) {
        List<JvmRun> jvms = chosen.jvms.stream()
                .sorted(Comparator.comparingLong((JvmRun jvm) -> jvm.fromNanos() - jvm.toNanos())
                        .thenComparing(JvmRun::instance))
                .limit(MAX_RUNS)
                .toList();
        if (chosen.jvms.size() > MAX_RUNS) {
            notes.add(new Note(
                    "some-runs",
                    "Of a side with more than " + MAX_RUNS + " JVMs, the " + MAX_RUNS
                            + " that ran longest are compared."));
        }
        List<EndpointRun> endpoints = new ArrayList<>();
        long first = Long.MAX_VALUE;
        double seconds = 0;
        for (JvmRun jvm : jvms) {
            long warm = WarmUp.endNanos(
                    jvm,
                    source.readings(only(chosen.question, jvm, jvm.fromNanos())).stream()
                            .flatMap(List::stream)
                            .toList());
            if (warm <= jvm.fromNanos() && WarmUp.endNanos(jvm, List.of()) > warm) {
                notes.add(new Note("warm-up-included", "A JVM has too little data to leave its warm-up out."));
            }
            long from = chosen.latestHour ? Math.max(warm, jvm.toNanos() - HOUR_NANOS) : warm;
            endpoints.addAll(endpointsOf(
                    only(chosen.question, jvm, from), chosen.question.query().request()));
            first = Math.min(first, from);
            seconds += (jvm.toNanos() - from) / 1e9;
        }
        long requests = endpoints.stream().mapToLong(run -> run.stats().count()).sum();
        List<String> versions = jvms.stream().map(JvmRun::version).distinct().toList();
        return new Read(
                new Comparison.Side(
                        versions.size() == 1 && !versions.get(0).isEmpty() ? versions.get(0) : null,
                        jvms.size(),
                        requests,
                        Units.instant(first),
                        Units.instant(
                                jvms.stream().mapToLong(JvmRun::toNanos).max().orElseThrow())),
                endpoints,
                requests / seconds);
    }

    private static Question only(Question question, JvmRun jvm, long fromNanos) {
        return question.with(question.query()
                .rangeAndLabels()
                .withLabels(Map.of("instance", jvm.instance()))
                .withRange(new TimeBound(fromNanos, false), new TimeBound(jvm.toNanos() + 1, false)));
    }

    private List<EndpointRun> endpointsOf(Question question, @Nullable String request) {
        List<Source.Samples> samples = source.types(question).stream()
                .filter(List.of(Signal.CPU, Signal.ALLOC)::contains)
                .map(type -> source.samples(
                        question.withType(type),
                        Detail.of(Dimension.STACK, Dimension.REQUEST).withOperations()))
                .toList();
        AppFrames app = samples.stream().map(Source.Samples::app).reduce(AppFrames.DEFAULT, AppFrames::plus);
        return EndpointRun.all(
                        source.endpoints(question),
                        samples.stream().map(Source.Samples::profile).toList(),
                        source.slowSummaries(question, true).items(),
                        question.query().app().or(app))
                .stream()
                .filter(run -> request == null || request.equals(run.stats().name()))
                .toList();
    }
}
