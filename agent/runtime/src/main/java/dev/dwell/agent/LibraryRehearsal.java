package dev.dwell.agent;

import com.google.protobuf.ByteString;
import dev.dwell.protocol.v1.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * Uses the libraries as a batch, a snapshot and a delivery do, which initializes their classes and links the JDK's own
 * lambdas. Not the HTTP client itself: it makes the JDK read settings that main may be about to set.
 */
final class LibraryRehearsal {
    private LibraryRehearsal() {}

    static void run() throws IOException {
        ByteString.Output packed = ByteString.newOutput();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            Batch.newBuilder().putLabels("key", "value").build().writeTo(gzip);
            gzip.write(new byte[1 << 18]); // Enough to come out in several pieces, as a payload does.
        }
        ManagementFactory.getThreadMXBean().getThreadInfo(Thread.currentThread().getId(), 1);
        List<?> unused = List.of(
                packed.toByteString(),
                Normalizer.normalize("host", Normalizer.Form.NFC),
                List.of(new Throwable().getStackTrace()),
                functions(),
                streams());
    }

    private static List<?> functions() {
        Predicate<String> empty = String::isEmpty;
        return List.of(
                Collections.reverseOrder(String.CASE_INSENSITIVE_ORDER),
                Comparator.<String>naturalOrder().reversed(),
                Comparator.comparing(String::trim).thenComparing(String::trim),
                Comparator.comparingInt(String::length),
                Comparator.comparingLong(String::length),
                Map.Entry.<String, String>comparingByValue(),
                empty.or(empty),
                UnaryOperator.identity());
    }

    private static List<?> streams() {
        return List.of(
                words().collect(Collectors.toList()),
                words().collect(Collectors.toSet()),
                words().collect(Collectors.toCollection(ArrayList::new)),
                words().collect(Collectors.toMap(String::trim, String::length)),
                words().collect(Collectors.groupingBy(String::length)),
                words().collect(Collectors.partitioningBy(String::isEmpty)),
                words().collect(Collectors.joining(",")),
                words().sorted().distinct().limit(1).findFirst(),
                words().anyMatch(String::isEmpty),
                words().mapToInt(String::length).sum(),
                words().mapToInt(String::length).findFirst(),
                words().mapToLong(String::length).sum(),
                words().mapToLong(String::length).findFirst(),
                words().mapToLong(String::length).toArray().length,
                words().mapToDouble(String::length).sum());
    }

    private static Stream<String> words() {
        return Stream.of("b", "a");
    }
}
