package dev.dwell.core.slow;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The merged logical stacks of several requests, weighted by elapsed time. A context's state is a {@link Part#key}. */
public final class SlowProfile {
    private final ProfileBuilder profile =
            ProfileBuilder.summing(new Signal("slow", Units.NANOSECONDS, "snapshots"), new Stacks.Builder());

    private record Row(@Nullable CallPath stack, Part part, String thread) {}

    private record Amount(long nanos, long snapshots) {
        Amount plus(Amount other) {
            return new Amount(nanos + other.nanos, snapshots + other.snapshots);
        }
    }

    public void add(Explanation explanation) {
        Set<SlowRequest.Snapshot> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<Row, Amount> rows = new LinkedHashMap<>();
        for (TimeSlice segment : explanation.segments) {
            rows.merge(
                    new Row(segment.stack(), segment.part(), segment.thread()),
                    new Amount(segment.nanos(), segment.snapshot() != null && counted.add(segment.snapshot()) ? 1 : 0),
                    Amount::plus);
        }
        SlowRequest request = explanation.request;
        rows.forEach((row, amount) -> profile.add(
                row.part == Part.UNOBSERVED
                        ? List.of(Frame.synthetic("[unobserved]"))
                        : CallPath.rootFirst(row.stack).stream()
                                .map(CallPath.Site::frame)
                                .toList(),
                new Context(row.thread, row.part.key(), "", request.name(), request.traceId(), request.labels()),
                amount.nanos,
                amount.snapshots));
    }

    public Profile build() {
        return profile.build();
    }
}
