package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PathNamesTest {
    private static final int SEGMENT_CHARACTERS = 8000;

    private final PathNames paths = new PathNames();

    /** No segment has more than 40 siblings, so only their size can turn them away. */
    @Test
    void longSegmentsTakeAtMostEightMegabytesUntilTheyAreGivenUp() {
        long kept = IntStream.range(0, 1600)
                .mapToObj(PathNamesTest::longPath)
                .filter(name -> paths.fold(name).equals(name))
                .count();

        assertThat(kept * SEGMENT_CHARACTERS).isBetween(1L << 20, 8L << 20);
        assertThat(paths.isCrowded()).isTrue();

        paths.keepOnly(Stream.empty());

        assertThat(paths.fold(longPath(1599))).isEqualTo(longPath(1599));
    }

    private static String longPath(int number) {
        return "GET /shelf" + number / 40 + "/" + number + "x".repeat(SEGMENT_CHARACTERS);
    }
}
