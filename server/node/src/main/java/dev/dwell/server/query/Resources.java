package dev.dwell.server.query;

import dev.dwell.core.Inline;
import dev.dwell.core.answer.Report;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.query.Question;
import dev.dwell.core.resources.UseSeries;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.Selection;

/** The USE table, with the series for its charts. In JSON the table's fields stand beside {@code charts}. */
record Resources(@Inline UseReport report, UseSeries charts) {
    /** The agent's usual interval, which is as fine as a chart of readings can be. */
    private static final long USUAL_MS = 10_000;

    static Resources of(StoreSource source, Question question) {
        Selection range = source.ranges().fitted(question);
        Steps steps = Steps.of(
                source,
                question,
                Math.max(source.readingMs(question), Math.min(USUAL_MS, (range.toMs() - range.fromMs()) / 20)));
        return new Resources(
                Report.RESOURCES.of(source, question),
                UseSeries.of(
                        source.readings(question),
                        steps.fromMs() * 1_000_000,
                        steps.toMs() * 1_000_000,
                        steps.stepMs() * 1_000_000));
    }
}
