package dev.dwell.core.answer;

import dev.dwell.core.compare.Diff;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.counters.Correlation;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.core.diagnose.MemoryReport;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.query.Question;
import dev.dwell.core.recording.Summary;
import dev.dwell.core.report.Calls;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.Share;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.Endpoints;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.source.Source;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One kind of answer. The command line makes it from files, or asks a server for it at this path.
 *
 * @param path under {@code /api/v1/}; a name in braces is a parameter
 */
public record Report<T>(String path, Class<T> type, BiFunction<Reports, Question, T> maker) {
    public static final Report<Summary> SUMMARY = new Report<>("summary", Summary.class, Reports::summary);
    public static final Report<Top> TOP = new Report<>("top", Top.class, Reports::top);
    public static final Report<Flame> FLAME = new Report<>("flame", Flame.class, Reports::flame);
    public static final Report<Share> SHARE = new Report<>("share", Share.class, Reports::share);
    public static final Report<Calls> CALLS = new Report<>("calls", Calls.class, Reports::calls);
    public static final Report<Endpoints> ENDPOINTS = new Report<>("endpoints", Endpoints.class, Reports::endpoints);
    public static final Report<UseReport> RESOURCES = new Report<>("resources", UseReport.class, Reports::resources);
    public static final Report<Diagnosis> FINDINGS = new Report<>("findings", Diagnosis.class, Reports::findings);
    public static final Report<MemoryReport> MEMORY = new Report<>("memory", MemoryReport.class, Reports::memory);
    public static final Report<Comparison> COMPARE = new Report<>(
            "compare", Comparison.class, (reports, asked) -> reports.deploys().compare(asked));
    public static final Report<Diff> DIFF = new Report<>(
            "diff", Diff.class, (reports, asked) -> reports.comparisons().diff(asked));
    public static final Report<Flame> DIFF_FLAME = new Report<>(
            "diff/flame", Flame.class, (reports, asked) -> reports.comparisons().flame(asked));
    public static final Report<Judgement> GATE = new Report<>(
            "gate", Judgement.class, (reports, asked) -> reports.comparisons().gate(asked));
    public static final Report<Correlation> CORRELATE = new Report<>(
            "correlate",
            Correlation.class,
            (reports, asked) -> reports.comparisons().correlate(asked));
    public static final Report<SlowList> SLOW = new Report<>(
            "slow-requests", SlowList.class, (reports, asked) -> reports.slow().list(asked));
    public static final Report<Flame> SLOW_FLAME = new Report<>(
            "slow-requests/flame",
            Flame.class,
            (reports, asked) -> reports.slow().flame(asked));
    public static final Report<SlowDetail> SLOW_DETAIL = new Report<>(
            "slow-requests/{id}",
            SlowDetail.class,
            (reports, asked) -> reports.slow().one(asked).detail());
    public static final Report<Object> SLOW_RECORDS = new Report<>(
            "slow-requests/{id}/records",
            Object.class,
            (reports, asked) -> reports.slow().one(asked).records());

    public static final List<Report<?>> ALL = List.of(
            SUMMARY,
            TOP,
            FLAME,
            SHARE,
            CALLS,
            ENDPOINTS,
            RESOURCES,
            FINDINGS,
            MEMORY,
            COMPARE,
            DIFF,
            DIFF_FLAME,
            GATE,
            CORRELATE,
            SLOW,
            SLOW_FLAME,
            SLOW_DETAIL,
            SLOW_RECORDS);

    public T of(Source source, Question question) {
        return maker.apply(new Reports(source), question);
    }
}
