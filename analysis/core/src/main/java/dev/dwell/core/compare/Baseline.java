package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.core.report.Grouping;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A few runs in a form that is small enough to commit: for each of the application's heaviest frames, its amount in every run.
 * The text has a line for each frame, with tabs between the amounts and before the name.
 *
 * @param counted whether the totals are the JVM's own counts
 * @param samples and each array in {@code amounts} have one entry for each run
 */
public record Baseline(Signal signal, boolean counted, long[] samples, Map<String, long[]> amounts) {
    private static final String TITLE = "# Dwell baseline 1";
    private static final String REST = "[all other frames]";
    private static final double LEAST_SHARE = 0.002;
    private static final int MAX_RUNS = 10;

    public static Baseline of(Profile run, AppFrames app) {
        Map<String, long[]> amounts = new TreeMap<>();
        for (FrameWeights.Entry entry : FrameWeights.of(Grouping.byOwnerOrLeaf(run, app))) {
            String name =
                    run.share(entry.self()) < LEAST_SHARE ? REST : entry.name().replaceAll("\\p{Cc}", " ");
            amounts.computeIfAbsent(name, added -> new long[1])[0] += entry.self();
        }
        return new Baseline(
                new Signal(run.signal().type(), run.signal().unit(), ""),
                RunProfile.isCounted(run),
                new long[] {run.totalCount()},
                amounts);
    }

    /** With the other's runs after these. Only the latest are kept. */
    public Baseline plus(Baseline later) {
        Map<String, long[]> both = new TreeMap<>();
        Stream.concat(amounts.keySet().stream(), later.amounts.keySet().stream())
                .forEach(name -> both.put(
                        name,
                        latest(
                                amounts.getOrDefault(name, new long[samples.length]),
                                later.amounts.getOrDefault(name, new long[later.samples.length]))));
        both.values().removeIf(own -> Arrays.stream(own).sum() == 0);
        return new Baseline(signal.and(later.signal), counted && later.counted, latest(samples, later.samples), both);
    }

    private static long[] latest(long[] first, long[] second) {
        return LongStream.concat(Arrays.stream(first), Arrays.stream(second))
                .skip(Math.max(0, first.length + second.length - MAX_RUNS))
                .toArray();
    }

    public List<Profile> runs() {
        return IntStream.range(0, samples.length).mapToObj(this::run).toList();
    }

    private Profile run(int run) {
        ProfileBuilder profile = ProfileBuilder.summing(signal, new Stacks.Builder());
        double total = Math.max(
                1, amounts.values().stream().mapToDouble(own -> own[run]).sum());
        amounts.forEach((name, own) -> profile.add(
                List.of(Frame.java(name)), Context.NONE, own[run], Math.round(own[run] / total * samples[run])));
        return counted ? RunProfile.asCounted(profile.build()) : profile.build();
    }

    public String text() {
        StringBuilder text = new StringBuilder(
                TITLE + "\n" + String.join("\t", signal.type(), signal.unit(), counted ? "counted" : "sampled") + "\n"
                        + line(samples, "samples"));
        amounts.forEach((name, own) -> text.append(line(own, name)));
        return text.toString();
    }

    private static String line(long[] numbers, String name) {
        return Arrays.stream(numbers).mapToObj(number -> number + "\t").collect(Collectors.joining()) + name + "\n";
    }

    public static Baseline parse(String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        String[] kind = lines.size() < 3 || !lines.get(0).strip().equals(TITLE)
                ? new String[0]
                : lines.get(1).strip().split("\t");
        if (kind.length != 3) {
            throw new BadInputException("it does not begin as a baseline does, with '" + TITLE + "'");
        }
        int runs = Math.max(1, Math.min(MAX_RUNS, lines.get(2).split("\t").length - 1));
        Map<String, long[]> amounts = new TreeMap<>();
        lines.stream()
                .skip(3)
                .forEach(line ->
                        amounts.put(line.substring(line.lastIndexOf('\t') + 1).strip(), numbers(line, runs)));
        return new Baseline(
                new Signal(kind[0], kind[1], ""), kind[2].equals("counted"), numbers(lines.get(2), runs), amounts);
    }

    private static long[] numbers(String line, int runs) {
        if (!line.matches("(\\d{1,15}\t){" + runs + "}[^\t]+")) {
            throw new BadInputException("this line is not " + Units.count(runs, "amount") + " and a name: " + line);
        }
        return Arrays.stream(line.split("\t"))
                .limit(runs)
                .mapToLong(Long::parseLong)
                .toArray();
    }
}
