package dev.dwell.cli.slow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.slow.SlowDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TreeTextTest {
    private final List<SlowDetail.TreeNode> nodes = new ArrayList<>();

    /** An unbranched run, whose last frame has all of its time if it ends there. */
    private void run(int depth, double millis, boolean ends, Stream<String> frames) {
        List<String> names = frames.toList();
        for (int at = 0; at < names.size(); at++) {
            nodes.add(new SlowDetail.TreeNode(
                    depth + at,
                    names.get(at),
                    7,
                    names.get(at).startsWith("app."),
                    "",
                    millis,
                    ends && at == names.size() - 1 ? millis : 0,
                    1));
        }
    }

    private static Stream<String> many(String prefix) {
        return IntStream.range(0, 30).mapToObj(number -> prefix + number);
    }

    @Test
    void theWaitKeepsItsFramesAndABriefSampleGetsOneLine() {
        run(0, 2000, false, Stream.concat(many("org.apache.Valve.invoke"), Stream.of("app.Web.handle")));
        run(
                31,
                1914,
                true,
                Stream.of(
                                Stream.of("app.Orders.load", "org.hibernate.Session.find"),
                                many("org.hibernate.Plan.step"),
                                Stream.of(
                                        "com.zaxxer.hikari.ConcurrentBag.borrow",
                                        "java.util.concurrent.SynchronousQueue.poll",
                                        "jdk.internal.misc.Unsafe.park"))
                        .flatMap(part -> part));
        run(31, 86, true, Stream.concat(many("app.View.render"), Stream.of("java.lang.String.format")));

        assertThat(new TreeText(nodes, 2000).frames())
                .map(String::strip)
                .containsExactly(
                        "app.Web.handle:7",
                        "app.Orders.load:7",
                        "org.hibernate.Session.find:7",
                        "com.zaxxer.hikari.ConcurrentBag.borrow:7",
                        "jdk.internal.misc.Unsafe.park:7",
                        "View.render29:7 > String.format:7");
    }
}
