package dev.dwell.formats.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnusualJfrTest {
    private static final long SECOND = 1_000_000_000;

    private static byte[] join(MadeChunk first, MadeChunk second) {
        return ByteBuffer.allocate(first.bytes().length + second.bytes().length)
                .put(first.bytes())
                .put(second.bytes())
                .array();
    }

    @Test
    void everyKindOfMissingStackStaysInTheTotal() {
        Profile cpu = Profiles.read(new MadeChunk(SECOND, SECOND)
                .cpu(1, 1, 1, 50, false)
                .cpu(2, 1, 2, 10, false)
                .cpu(3, 1, 3, 20, false)
                .cpu(4, 1, 9, 30, false)
                .cpu(5, 2, 0, 40, true)
                .lost(6, 2)
                .bytes());

        assertThat(Profiles.stacks(cpu))
                .isEqualTo(Map.of(
                        List.of("app.Main.main", "app.Main.work"),
                        50L,
                        List.of("[truncated]", "app.Main.work"),
                        10L,
                        List.of("[unknown]"),
                        20L,
                        List.of("[no stack]"),
                        30L,
                        List.of("[failed]"),
                        40L,
                        List.of("[lost]"),
                        60L));
        assertThat(cpu.totalCount()).isEqualTo(5);
        assertThat(Profiles.codes(cpu)).contains("samples-lost", "samples-failed", "stacks-truncated", "no-stack");
    }

    @Test
    void eachChunkIsOnItsOwnClockWhateverTheOrder() {
        byte[] file = join(
                new MadeChunk(20 * SECOND, 1000).cpu(500, 1, 1, 1, false),
                new MadeChunk(10 * SECOND, 4 * SECOND).cpu(SECOND, 1, 1, 1, false));

        Profile cpu = Recordings.read(file, ReadOptions.SAMPLES).select(Query.ALL);

        assertThat(List.of(cpu.time(0), cpu.time(1))).containsExactly(20_500_000_000L, 10_250_000_000L);
        assertThat(cpu.provenance().durationNanos()).isEqualTo(2 * SECOND);
    }

    @Test
    void onlyAThreadsFirstAllocationInTheWholeRecordingIsCut() {
        byte[] file = join(
                new MadeChunk(SECOND, SECOND)
                        .allocation(5, 1, 100)
                        .allocation(1, 1, 9_000_000)
                        .allocation(9, 1, 300),
                new MadeChunk(2 * SECOND, SECOND).allocation(1, 1, 5000).allocation(2, 1, 10));

        assertThat(Profiles.read(file).totalWeight()).isEqualTo(200 + 100 + 300 + 5000 + 10);
    }
}
