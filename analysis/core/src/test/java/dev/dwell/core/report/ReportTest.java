package dev.dwell.core.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.Note;
import dev.dwell.core.Stacked;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each analysis against the plain definition, worked out on the stacks' texts. */
class ReportTest {
    @Property(seed = "1", tries = 200)
    void topCountsRecursionOnce(@ForAll long seed) {
        Map<String, Long> stacks = Stacked.random(seed);

        Top top = Top.of(Stacked.of("cpu", stacks), Query.ALL, Grouping.METHOD, Top.Order.SELF);

        assertThat(top.frames())
                .isNotEmpty()
                .isSortedAccordingTo(Comparator.comparingLong(row -> -row.self().longValue()));
        for (Top.Row row : top.frames()) {
            assertThat(row.self()).isEqualTo(Stacked.sum(stacks, stack -> stack.endsWith(row.name())));
            assertThat(row.total()).isEqualTo(Stacked.sum(stacks, stack -> stack.contains(row.name())));
        }
    }

    @Property(seed = "2", tries = 200)
    void totalsSurviveMergingAndFiltering(@ForAll long first, @ForAll long second) {
        Map<String, Long> stacks = Stacked.random(first);
        Profile profile = Stacked.of("cpu", stacks);
        long total = Stacked.sum(stacks, stack -> true);
        long holding = Stacked.sum(stacks, stack -> stack.contains("f1"));

        assertThat(Filters.apply(profile, Stacked.query("focus", "f1")).totalWeight())
                .isEqualTo(holding);
        assertThat(Filters.apply(profile, Stacked.query("ignore", "f1")).totalWeight())
                .isEqualTo(total - holding);
        assertThat(Filters.apply(profile, Stacked.query("hide", "f1")).totalWeight())
                .isEqualTo(total);
        Profile both = Profile.merge(List.of(profile, Stacked.of("cpu", Stacked.random(second))));
        assertThat(Share.of(both, new NamePattern("f1"), Query.ALL).weight())
                .isEqualTo(holding + Stacked.sum(Stacked.random(second), stack -> stack.contains("f1")));
    }

    @Property(seed = "3", tries = 200)
    void everyBoxOfAPrunedFlameGraphWeighsWhatItsPathHolds(@ForAll long seed, @ForAll boolean inverted) {
        Map<String, Long> stacks = Stacked.random(seed);
        int limit = 1 + Math.floorMod(seed, 40);

        Flame flame = Flame.of(
                Stacked.of("cpu", stacks), Query.ALL.withLimit(limit), new FlameView(inverted, false, List.of()));

        assertThat(flame.depth()).hasSize(Math.min(limit, flame.depth().length + flame.prunedNodes()));
        List<String> path = new ArrayList<>();
        for (int node = 1; node < flame.depth().length; node++) {
            path.subList(flame.depth()[node] - 1, path.size()).clear();
            path.add(flame.names().get(flame.name()[node]));
            List<String> rootFirst = new ArrayList<>(path);
            if (inverted) {
                Collections.reverse(rootFirst);
            }
            String text = String.join(";", rootFirst);
            assertThat(flame.weight().get(node))
                    .isEqualTo(Stacked.sum(stacks, stack -> inverted ? stack.endsWith(text) : stack.startsWith(text)));
        }
    }

    @Test
    void aRootedFlameGraphSpendsItsLimitUnderThatRoot() {
        Profile profile = Stacked.of("cpu", Map.of("a;big", 100L, "a;small;x", 2L, "a;small;y", 1L));

        Flame flame = Flame.of(profile, Query.ALL.withLimit(3), new FlameView(false, false, List.of("a", "small")));

        assertThat(flame.names()).containsExactly("all", "a", "small", "x", "y");
        assertThat(flame.weight()).containsExactly(103L, 103L, 3L, 2L, 1L);
    }

    @Test
    void callersAndCalleesEachSumToTheFramesWeight() {
        Profile profile = Stacked.of("cpu", Map.of("a;f;g;f;x", 5L, "b;f", 2L, "f;y;z", 1L, "b;q", 9L));

        Calls calls = Calls.of(profile, "f"::equals, Query.ALL);

        assertThat(calls.callers())
                .containsExactly(new Calls.Edge("a", 5L), new Calls.Edge("b", 2L), new Calls.Edge("[root]", 1L));
        assertThat(calls.callees()).containsExactly(new Calls.Edge("x", 5L), new Calls.Edge("y", 1L));
        assertThat(List.of(calls.weight(), calls.self())).containsExactly(8L, 2L);
    }

    @ParameterizedTest
    @CsvSource({"class,java.util.HashMap,7", "package,java.util,7", "app,com.shop.Cart.add,7"})
    void groupsByWhatWasAsked(String by, String name, long self) {
        Profile profile = Stacked.of(
                "cpu",
                Map.of(
                        "com.shop.Cart.add;java.util.HashMap.put",
                        4L,
                        "com.shop.Cart.add;io.netty.X.y;java.util.HashMap.get",
                        3L,
                        "com.shop.Main.run",
                        1L));

        assertThat(Top.of(profile, Query.ALL, Grouping.parse(by), Top.Order.SELF)
                        .frames()
                        .get(0))
                .extracting(Top.Row::name, Top.Row::self)
                .containsExactly(name, self);
    }

    @Test
    void aFilterThatMatchesNothingIsNoted() {
        assertThat(Trust.notesOn(Filters.apply(Stacked.of("cpu", Map.of("a", 500L)), Stacked.query("ignore", "zzz"))))
                .extracting(Note::code)
                .containsExactly("no-match");
    }

    @Test
    void anInvertedGraphHasSelfWeightOnTheLeaves() {
        Flame flame = Flame.of(
                Stacked.of("cpu", Map.of("main;work", 7L, "main", 2L)),
                Query.ALL,
                new FlameView(true, false, List.of()));

        assertThat(Arrays.stream(flame.name()).mapToObj(flame.names()::get))
                .containsExactly("all", "main", "work", "main");
        assertThat(flame.self()).containsExactly(0L, 2L, 7L, 0L);
        assertThat(flame.ending()).containsExactly(0L, 2L, 0L, 7L);
    }

    @Test
    void aDiffByTotalListsANewMethodThatOnlyCallsOthers() {
        Profile before = Stacked.of("cpu", Map.of("main;work", 500L));
        Profile after = Stacked.of("cpu", Map.of("main;work", 500L, "main;retry;work", 400L));

        assertThat(Diff.of(before, after, Basis.RUN, Query.ALL, Grouping.METHOD, Top.Order.SELF)
                        .frames())
                .extracting(Diff.Row::name)
                .containsExactly("work");
        assertThat(Diff.of(before, after, Basis.RUN, Query.ALL, Grouping.METHOD, Top.Order.TOTAL)
                        .frames())
                .contains(new Diff.Row("retry", 0, 400, 400, 0, 400, true));
    }
}
