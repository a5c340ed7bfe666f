package dev.dwell.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Series;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
    private static final Series SERIES = new Series(new Signal("cpu", "nanoseconds", "test"), 0);

    /** Two batches are more than is sorted at once, and one takes many rows. */
    private static final int SAMPLES = 600_000;

    @TempDir
    Path data;

    private final SettableClock clock = new SettableClock();

    @Test
    void samplesKeepTheirColumnsTogetherBeforeAndAfterTheyAreSorted() {
        for (int batches = 1; batches <= 3; batches++) {
            try (DuckDbStore store =
                    new DuckDbStore(data, new DuckDbStore.Limits(Duration.ofDays(1), Long.MAX_VALUE), clock)) {
                store.write(List.of(batch(batches)));

                long each = (long) batches * SAMPLES / 3;
                assertThat(sums(store)).isEqualTo(Map.of("f0 t0 0", each, "f1 t1 1", 2 * each, "f2 t2 2", 3 * each));
            }
        }
    }

    /** A sample's frame, thread, millisecond and weight all follow from its number modulo 3. */
    private Interval batch(int sequence) {
        Stacks.Builder stacks = new Stacks.Builder();
        ProfileBuilder builder = new ProfileBuilder(SERIES.signal(), stacks, true);
        for (int sample = 0; sample < SAMPLES; sample++) {
            int kind = sample % 3;
            builder.add(
                    stacks.child(Stacks.ROOT, Frame.java("f" + kind)),
                    builder.contextId(Context.ofThread("t" + kind)),
                    kind + 1,
                    1,
                    (clock.millis() + kind) * 1_000_000);
        }
        return new Interval(
                new Interval.Id("a", sequence),
                "shop",
                Map.of(),
                0,
                0,
                clock.millis(),
                clock.millis() + 2,
                1,
                List.of(builder.build()),
                List.of(),
                RecordedRequests.UNKNOWN,
                List.of(),
                List.of(),
                List.of(),
                null,
                AppFrames.DEFAULT,
                List.of(),
                new byte[0]);
    }

    private Map<String, Long> sums(DuckDbStore store) {
        SampleSums sums = new SampleSums(SERIES, new Stacks.Builder(), true);
        Selection all = new Selection("shop", clock.millis(), clock.millis() + 3, Map.of());
        store.samples(
                new SampleQuery(
                        all,
                        SERIES,
                        "",
                        "",
                        Set.of(Dimension.STACK, Dimension.THREAD, Dimension.TIME),
                        all.fromMs(),
                        1,
                        null),
                sums);
        Profile profile = sums.build();
        Map<String, Long> weights = new TreeMap<>();
        for (int row = 0; row < profile.size(); row++) {
            String key = profile.stacks().frame(profile.stack(row)).name() + " "
                    + profile.context(row).thread() + " " + (profile.time(row) / 1_000_000 - clock.millis());
            weights.merge(key, profile.weight(row), Long::sum);
        }
        return weights;
    }
}
