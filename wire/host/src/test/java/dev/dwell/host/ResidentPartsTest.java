package dev.dwell.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResidentPartsTest {
    private static final String HEAP_INFO =
            " garbage-first heap   total 98304K, used 2484K [0x00000000fa000000, 0x0000000100000000)";

    @TempDir
    Path folder;

    private static String mapping(String range, String permissions, String path, int rssKb, int pssKb) {
        return range + " " + permissions + " 00000000 00:00 0    " + path + "\nSize: 9999 kB\nRss: " + rssKb
                + " kB\nPss: " + pssKb + " kB\nPss_Dirty: 1 kB\nVmFlags: rd wr\n";
    }

    private static String anonymous(String range, String permissions, int rssKb) {
        return mapping(range, permissions, "", rssKb, rssKb);
    }

    private ResidentParts read(String heapInfo, String... mappings) throws IOException {
        return new ResidentParts(
                Files.writeString(folder.resolve("smaps"), String.join("", mappings)),
                JvmReports.heapAddresses(heapInfo));
    }

    private static Map<String, Long> kilobytes(ResidentParts parts) {
        Reading reading = new Reading(0);
        parts.addTo(reading);
        Map<String, Long> found = new TreeMap<>();
        reading.levels()
                .forEach((name, bytes) -> found.put(name.substring(name.indexOf(':') + 1), bytes.longValue() >> 10));
        return found;
    }

    @Test
    void eachMappingCountsForWhatItIs() throws IOException {
        ResidentParts parts = read(
                HEAP_INFO,
                anonymous("fa000000-fe000000", "rw-p", 30_000),
                anonymous("fe000000-100000000", "---p", 0),
                mapping("55d0a0000000-55d0a0040000", "rw-p", "[heap]", 100, 100),
                anonymous("7f0004000000-7f0004800000", "rw-p", 8_000),
                anonymous("7f0004800000-7f0008000000", "---p", 0),
                anonymous("7f0010100000-7f0010104000", "---p", 0),
                anonymous("7f0010104000-7f0010200000", "rw-p", 96),
                anonymous("7f0020100000-7f0020900000", "rwxp", 5_000),
                anonymous("7f0030100000-7f0032100000", "rw-p", 20_000),
                mapping("7f0040100000-7f0041100000", "r-xp", "/opt/my jdk/libjvm.so", 12_000, 6_000));

        assertThat(kilobytes(parts.withMetaspace(9_000 << 10).withDirectBuffers(2_000 << 10, 250)))
                .isEqualTo(Map.of(
                        "heap", 30_000L,
                        "malloc", 6_100L,
                        "direct-buffers", 2_000L,
                        "thread-stacks", 96L,
                        "code", 5_000L,
                        "metaspace", 9_000L,
                        "mapped-files", 12_000L));
    }

    @Test
    void everyStackOfThreeThousandThreadsCounts() throws IOException {
        StringBuilder smaps = new StringBuilder();
        for (int thread = 1; thread <= 3000; thread++) {
            long guard = 0x7f0000000000L + ((long) thread << 20);
            long stack = guard + (16 << 10);
            smaps.append(anonymous(String.format("%x-%x", guard, stack), "---p", 0))
                    .append(anonymous(String.format("%x-%x", stack, guard + (1 << 20)), "rw-p", thread % 100));
        }

        assertThat(kilobytes(read(HEAP_INFO, smaps.toString()))).containsEntry("thread-stacks", 30 * 4950L);
    }

    @Test
    void aHeapThatIsMappedThreeTimesCountsOnce() throws IOException {
        String heap = "/memfd:java_heap (deleted)";

        assertThat(kilobytes(read(
                        " ZHeap           used 4M, capacity 96M, max capacity 96M",
                        mapping("40000000000-40006000000", "rw-s", heap, 900, 300),
                        mapping("80000000000-80006000000", "rw-s", heap, 900, 300),
                        mapping("100000000000-100006000000", "rw-s", heap, 900, 300))))
                .containsEntry("heap", 900L)
                .containsEntry("heap-counted-again", 1800L);
    }
}
