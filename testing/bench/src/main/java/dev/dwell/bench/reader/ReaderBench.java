package dev.dwell.bench.reader;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@code bench/run reader [ROUNDS]}: JFR to collapsed stacks beside jfr-converter; a 2 GB file; and top on a small one. */
public final class ReaderBench {
    private ReaderBench() {}

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 5;
        Path pools = LargeRecordings.get("pools");
        Path events = LargeRecordings.get("events");
        small();
        compare(pools, "cpu", rounds);
        compare(pools, "alloc", rounds);
        compare(events, "alloc", rounds);
        if (Jdk.newest().feature() >= 25) {
            compare(LargeRecordings.get("cpu-time"), "cpu", rounds);
        }
        large(pools);
        large(events);
    }

    private static List<String> dwell(Object... arguments) {
        return Stream.concat(Stream.of(Product.launcher()), Arrays.stream(arguments))
                .map(String::valueOf)
                .toList();
    }

    private static List<String> converter(Path file, String type, Path output) {
        List<String> peer = new ArrayList<>(List.of(
                Jdk.current().java(),
                "-jar",
                Product.locationOf(one.convert.Arguments.class).toString(),
                "--dot",
                "--norm",
                "-o",
                "collapsed"));
        peer.addAll(type.equals("alloc") ? List.of("--alloc") : List.of());
        peer.addAll(file.endsWith("cpu-time.jfr") ? List.of("--cpu-time") : List.of());
        peer.addAll(List.of(file.toString(), output.toString()));
        return peer;
    }

    private static void compare(Path file, String type, int rounds) throws Exception {
        Path ours = file.resolveSibling("dwell.collapsed");
        Path theirs = file.resolveSibling("converter.collapsed");
        List<String> peer = converter(file, type, theirs);
        List<Cost> own = new ArrayList<>();
        List<Cost> other = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Files.deleteIfExists(ours);
            Files.deleteIfExists(theirs);
            own.add(Cost.of(dwell("convert", file, "--type", type, "--samples", "-o", ours), Map.of()));
            other.add(Cost.of(peer, Map.of()));
        }
        Cost dwell = Cost.median(own);
        Cost converter = Cost.median(other);
        System.out.printf(
                Locale.ROOT,
                "%s (%d MB), %s: Dwell %s; jfr-converter %s; %.1f times as fast in %.2f of the memory%n  wrote %s and %s%n",
                file.getFileName(),
                Files.size(file) >> 20,
                type,
                dwell,
                converter,
                converter.seconds() / dwell.seconds(),
                dwell.megabytes() / converter.megabytes(),
                content(ours),
                content(theirs));
    }

    private static String content(Path collapsed) throws IOException {
        try (Stream<String> lines = Files.lines(collapsed)) {
            long samples = lines.mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                    .sum();
            return samples + " samples in " + (Files.size(collapsed) >> 20) + " MB";
        } finally {
            Files.delete(collapsed);
        }
    }

    /** Ten copies end to end: ten times the bytes, though no more distinct stacks. */
    private static void large(Path file) throws Exception {
        Path large = file.resolveSibling("large.jfr");
        try {
            try (OutputStream out = Files.newOutputStream(large)) {
                for (int copy = 0; copy < 10; copy++) {
                    Files.copy(file, out);
                }
            }
            for (Path input : List.of(file, large)) {
                Cost cost = Cost.of(dwell("top", input, "--type", "alloc"), Map.of("DWELL_JAVA_OPTS", "-Xmx512m"));
                System.out.println("top under -Xmx512m, " + (Files.size(input) >> 20) + " MB of " + file.getFileName()
                        + ": " + cost);
            }
        } finally {
            Files.deleteIfExists(large);
        }
    }

    private static void small() throws Exception {
        Path small = LargeRecordings.get("small");
        List<Cost> runs = new ArrayList<>();
        List<Cost> other = new ArrayList<>();
        for (int run = 0; run < 15; run++) {
            runs.add(Cost.of(dwell("top", small), Map.of()));
            other.add(Cost.of(converter(small, "cpu", small.resolveSibling("small.collapsed")), Map.of()));
        }
        System.out.println("top, " + (Files.size(small) >> 10) + " KB: " + Cost.median(runs) + "; jfr-converter "
                + Cost.median(other));
    }
}
