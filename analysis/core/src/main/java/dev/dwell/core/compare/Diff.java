package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameLayout;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two profiles, in self or total weight on the basis {@code per}.
 *
 * @param beyondNoise whether the totals differ by more than identical runs may
 */
public record Diff(
        String type,
        String unit,
        Basis per,
        Top.Order sort,
        double before,
        double after,
        boolean beyondNoise,
        List<Row> frames,
        int frameCount,
        List<Note> notes) {

    public record Row(
            String name,
            double before,
            double after,
            double change,
            long beforeSamples,
            long afterSamples,
            boolean beyondNoise) {}

    /** Both profiles must already be filtered. With no basis wanted, the best one is chosen. */
    public static Diff of(
            Profile before, Profile after, @Nullable Basis wanted, Query query, Grouping by, Top.Order sort) {
        Signal signal = before.signal().and(after.signal());
        Basis per = Basis.choose(wanted, List.of(before, after));
        RunTable table = new RunTable(List.of(before, after), 1, per);
        Map<String, FrameWeights.Entry> earlier = weights(by.apply(before, query.app()));
        Map<String, FrameWeights.Entry> later = weights(by.apply(after, query.app()));
        Set<String> names = new HashSet<>(earlier.keySet());
        names.addAll(later.keySet());
        double beforeFactor = per.factor(before);
        double afterFactor = per.factor(after);
        FrameWeights.Entry absent = new FrameWeights.Entry(Frame.UNKNOWN, 0, 0, 0, 0);
        boolean self = sort == Top.Order.SELF;
        List<Row> rows = new ArrayList<>();
        for (String name : names) {
            FrameWeights.Entry first = earlier.getOrDefault(name, absent);
            FrameWeights.Entry second = later.getOrDefault(name, absent);
            double[] subtree = {first.total() * beforeFactor, second.total() * afterFactor};
            double[] shown = self ? new double[] {first.self() * beforeFactor, second.self() * afterFactor} : subtree;
            // Inlining moves weight between a method and its callees, so its own weight counts only if its subtree's
            // agrees.
            double score = table.ofMethod(shown).scoreAssuming(table.spread.subtree());
            double agreement = Math.signum(score) * table.ofMethod(subtree).scoreAssuming(table.spread.subtree());
            if (shown[0] > 0 || shown[1] > 0) {
                rows.add(new Row(
                        name,
                        shown[0],
                        shown[1],
                        shown[1] - shown[0],
                        self ? first.selfSamples() : first.totalSamples(),
                        self ? second.selfSamples() : second.totalSamples(),
                        Math.min(Math.abs(score), agreement) > Spread.AMONG_MANY));
            }
        }
        rows.sort(Comparator.<Row>comparingDouble(row -> -Math.abs(row.change)).thenComparing(Row::name));
        double was = before.totalWeight() * beforeFactor;
        double is = after.totalWeight() * afterFactor;
        boolean beyondNoise = Math.abs(table.total.scoreAssuming(table.spread.total())) >= Spread.ALONE;
        List<Note> notes = notes(before, after, per);
        if (!beyondNoise && rows.stream().noneMatch(Row::beyondNoise)) {
            notes.add(
                    0,
                    new Note(
                            "within-noise",
                            "Nothing changed by more than identical JVM runs can differ. To see smaller changes, give several runs a side to gate."));
        }
        return new Diff(
                signal.type(),
                signal.unit(),
                per,
                sort,
                was,
                is,
                beyondNoise,
                rows.stream().limit(query.limitOr(Top.DEFAULT_LIMIT)).toList(),
                rows.size(),
                notes);
    }

    /** The differential flame graph. Boxes are pruned by the two profiles' weights together. */
    public static Flame flame(Profile before, Profile after, @Nullable Basis wanted, Query query, FlameView view) {
        Signal signal = before.signal().and(after.signal());
        Basis per = Basis.choose(wanted, List.of(before, after));
        Stacks.Builder tree = new Stacks.Builder();
        long[] earlier = selfWeightsIn(tree, view.shape(before, query.app()));
        long[] self = selfWeightsIn(tree, view.shape(after, query.app()));
        Stacks stacks = tree.build();
        long[] was = stacks.totals(Arrays.copyOf(earlier, stacks.size()));
        long[] is = stacks.totals(self);
        double beforeFactor = per.factor(before);
        double afterFactor = per.factor(after);
        double whole = was[Stacks.ROOT] * beforeFactor + is[Stacks.ROOT] * afterFactor;
        long[] both = new long[stacks.size()];
        Arrays.setAll(both, node ->
                (long) Math.ceil((was[node] * beforeFactor + is[node] * afterFactor) / whole * 1e15));
        return new FlameLayout(stacks, both, view, Flame.limit(query))
                .toFlame(
                        after.with(signal),
                        query.app(),
                        node -> is[node] * afterFactor,
                        node -> self[node] * afterFactor,
                        node -> was[node] * beforeFactor,
                        per.key(),
                        notes(before, after, per));
    }

    private static long[] selfWeightsIn(Stacks.Builder tree, Profile profile) {
        IntUnaryOperator copy = tree.copier(profile.stacks());
        return profile.restack(tree, row -> copy.applyAsInt(profile.stack(row))).selfWeights();
    }

    private static Map<String, FrameWeights.Entry> weights(Profile profile) {
        return FrameWeights.of(profile).stream().collect(Collectors.toMap(FrameWeights.Entry::name, entry -> entry));
    }

    private static List<Note> notes(Profile before, Profile after, Basis per) {
        List<Note> notes = new ArrayList<>(per.notes());
        notes.addAll(mixedSamplers(List.of(before, after)));
        List<Note> earlier = Trust.notesOn(before);
        List<Note> later = Trust.notesOn(after);
        earlier.forEach(
                note -> notes.add(later.contains(note) ? note : new Note(note.code(), "Before: " + note.message())));
        later.stream()
                .filter(note -> !earlier.contains(note))
                .forEach(note -> notes.add(new Note(note.code(), "After: " + note.message())));
        return notes;
    }

    static List<Note> mixedSamplers(List<Profile> profiles) {
        long samplers = profiles.stream()
                .filter(profile -> profile.size() > 0)
                .map(profile -> profile.provenance().engines())
                .distinct()
                .count();
        return samplers <= 1
                ? List.of()
                : List.of(new Note(
                        "different-samplers",
                        "The profiles come from different samplers, which differ even on the same program."));
    }

    /** Against nothing, everything would look new or gone. */
    public static void requireSamples(Profile before, Profile after) {
        if (before.size() == 0 || after.size() == 0) {
            throw new BadInputException("the " + (before.size() == 0 ? "earlier" : "later") + " side has no "
                    + after.signal().type() + " samples, so there is nothing to compare");
        }
    }
}
