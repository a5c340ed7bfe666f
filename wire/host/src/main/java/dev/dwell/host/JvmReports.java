package dev.dwell.host;

import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes figures out of what HotSpot's diagnostic commands print. None of these commands pauses the JVM. */
public final class JvmReports {
    private static final Pattern RANGE =
            Pattern.compile("\\[0x(\\p{XDigit}+),(?: ?0x\\p{XDigit}+,)? ?0x(\\p{XDigit}+)\\)");
    private static final Pattern ERRORS = Pattern.compile("\nOutOfMemoryError \\w+_errors=(\\d+)");
    private static final Pattern CATEGORY = Pattern.compile("\n- +([A-Za-z ]+) \\(reserved=\\d+KB, committed=(\\d+)KB");

    private JvmReports() {}

    /** The bounds of the heap's addresses, from {@code GC.heap_info}. It has none for ZGC. */
    public static LongSummaryStatistics heapAddresses(String heapInfo) {
        LongSummaryStatistics bounds = new LongSummaryStatistics();
        for (Matcher range = RANGE.matcher(heapInfo); range.find(); ) {
            bounds.accept(Long.parseUnsignedLong(range.group(1), 16));
            bounds.accept(Long.parseUnsignedLong(range.group(2), 16));
        }
        return bounds;
    }

    /** How often the JVM itself has thrown one since it started, from {@code VM.info}. */
    public static long outOfMemoryErrors(String vmInfo) {
        long count = 0;
        for (Matcher errors = ERRORS.matcher(vmInfo); errors.find(); ) {
            count += Long.parseLong(errors.group(1));
        }
        return count;
    }

    /** The committed bytes outside the heap by category, from {@code VM.native_memory summary}; none if tracking is off. */
    public static Map<String, Long> trackedMemory(String summary) {
        Map<String, Long> bytes = new TreeMap<>();
        for (Matcher category = CATEGORY.matcher(summary); category.find(); ) {
            bytes.put(category.group(1), Long.parseLong(category.group(2)) << 10);
        }
        bytes.remove("Java Heap");
        return bytes;
    }
}
