package dev.dwell.core.profile;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * Shows handed-over work with or without the stacks that handed it over. Readers and stores keep such a sample as each
 * handing stack and a {@link #HOP}, and then the thread's whole own stack. No result has that frame, so an export that is
 * read again stays as it was written.
 */
public final class HandOverStacks {
    /** Stores hold this name: never change it. */
    public static final Frame HOP = Frame.synthetic("[dwell: hop]");

    /** In place of a handing stack that the agent's rate did not allow. */
    public static final Frame NOT_TAKEN = Frame.synthetic("[stack not taken]");

    private static final String CODE = "stacked";

    private HandOverStacks() {}

    /** Each sample with only its own thread's stack. */
    public static Profile unstacked(Profile profile) {
        Stacks stacks = profile.stacks();
        if (!stacks.frames().contains(HOP)) {
            return profile;
        }
        Stacks.Builder tree = new Stacks.Builder();
        return rebuilt(profile, tree, new OwnStacks(stacks, tree));
    }

    /** Each sample under the stacks that handed its work over, with a note on how many are. */
    public static Profile stacked(Profile profile) {
        Profile handedOver = profile.holding(HOP::equals);
        if (handedOver.totalWeight() == 0) {
            return unstacked(profile)
                    .withNotes(
                            profile.size() == 0
                                    ? List.of()
                                    : List.of(
                                            new Note(
                                                    CODE,
                                                    "Nothing was stacked: no sample is of work that Dwell's agent saw a request hand over.")));
        }
        Stacks stacks = profile.stacks();
        Stacks.Builder tree = new Stacks.Builder();
        IntUnaryOperator callers = tree.copier(
                stacks, frame -> frame.equals(HOP) ? Frame.HANDED_OVER : isHiddenByJvm(frame) ? null : frame);
        long partly = handedOver.holding(NOT_TAKEN::equals).totalWeight();
        return rebuilt(profile, tree, node -> tree.child(callers.applyAsInt(stacks.parent(node)), stacks.frame(node)))
                .withNotes(List.of(new Note(
                        CODE,
                        Units.percent(profile.share(handedOver.totalWeight()))
                                + " of the samples' weight is handed-over work, and "
                                + Units.percent(1 - handedOver.share(partly)) + " of that was stacked"
                                + (partly == 0 ? "." : "; the rest is under " + NOT_TAKEN.name() + "."))));
    }

    /** Samplers see these frames and a handing stack lacks them, so with them one call path would be drawn as two. */
    private static boolean isHiddenByJvm(Frame frame) {
        return frame.name().contains("$$Lambda.")
                || Stream.of(
                                "java.lang.invoke.LambdaForm$",
                                "java.lang.invoke.DirectMethodHandle$Holder.",
                                "java.lang.invoke.DelegatingMethodHandle$Holder.",
                                "java.lang.invoke.Invokers$Holder.",
                                "jdk.internal.reflect.DirectMethodHandleAccessor.invokeImpl",
                                "java.lang.Thread.runWith")
                        .anyMatch(frame.name()::startsWith);
    }

    private static Profile rebuilt(Profile profile, Stacks.Builder tree, IntUnaryOperator copy) {
        ProfileBuilder sum = new ProfileBuilder(profile.signal(), tree, profile.timed());
        sum.addAll(profile, copy);
        return sum.build();
    }

    /** Copies what lies below a stack's last hop, each node at most once. */
    private static final class OwnStacks implements IntUnaryOperator {
        private final Stacks from;
        private final Stacks.Builder to;
        private final int[] copies;
        private int[] pending = new int[64];

        OwnStacks(Stacks from, Stacks.Builder to) {
            this.from = from;
            this.to = to;
            int hop = from.frames().indexOf(HOP);
            copies = new int[from.size()];
            Arrays.setAll(copies, node -> node == Stacks.ROOT || from.frameId(node) == hop ? Stacks.ROOT : -1);
        }

        @Override
        public int applyAsInt(int node) {
            int depth = 0;
            for (int at = node; copies[at] < 0; at = from.parent(at)) {
                pending = depth == pending.length ? Arrays.copyOf(pending, 2 * depth) : pending;
                pending[depth++] = at;
            }
            while (depth > 0) {
                int at = pending[--depth];
                copies[at] = to.child(copies[from.parent(at)], from.frame(at));
            }
            return copies[node];
        }
    }
}
