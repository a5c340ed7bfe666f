package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.deploy.Deploy;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Question;
import dev.dwell.server.source.Jvm;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.Selection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A profile's weight against time.
 *
 * @param from epoch milliseconds, like {@code to}
 * @param level whether each value is what there was at one moment, and not what accrued in its step
 * @param values the weight in each step; null where nothing was recorded, which is not the same as idle
 */
record Timeline(
        String type,
        String unit,
        String event,
        long from,
        long to,
        long stepMs,
        boolean level,
        List<@Nullable Number> values,
        List<Deploy> deploys,
        List<Note> notes) {
    static Timeline of(StoreSource source, Question question) {
        Steps steps = Steps.of(source, question, 0);
        Profile profile = source.timeline(question, steps.fromMs(), steps.stepMs());
        BitSet recorded = source.recordedSteps(question, profile.signal().type(), steps.fromMs(), steps.stepMs());
        long[] weights = new long[steps.count()];
        for (int row = 0; row < profile.size(); row++) {
            weights[steps.indexOf(profile.time(row))] += profile.weight(row);
        }
        List<@Nullable Number> values = new ArrayList<>();
        for (int step = 0; step < weights.length; step++) {
            values.add(
                    weights[step] > 0
                                    || (recorded.get(step) && !profile.signal().isLevel())
                            ? profile.amount(weights[step])
                            : null);
        }
        Signal signal = profile.signal();
        Selection range = source.ranges().of(question).withoutLabels();
        return new Timeline(
                signal.type(),
                signal.unit(),
                signal.event(),
                steps.fromMs(),
                steps.toMs(),
                steps.stepMs(),
                signal.isLevel(),
                values,
                Jvm.deploys(source.jvms(range), range),
                profile.provenance().notes());
    }
}
