package dev.dwell.bench.hooks;

import dev.dwell.bench.agent.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** One figure for each JVM in each round. JVMs are compared within a round, so a drifting machine cancels out. */
final class Rounds {
    private static final int RESAMPLES = 2000;
    private static final int ROUNDS_FOR_AN_INTERVAL = 5;

    private final Map<Agents, List<Double>> values = new EnumMap<>(Agents.class);

    void add(Agents agent, double value) {
        of(agent).add(value);
    }

    int count() {
        return of(Agents.BARE).size();
    }

    /** Prints a row for each JVM. The format is that of one figure, with its unit. */
    void print(String title, String format) {
        System.out.println("\n| " + title + ", " + count()
                + " rounds | Median | Against no agent | Against its baseline |\n|---|---|---|---|");
        for (Agents agent : values.keySet()) {
            Figures.row(
                    "%s | " + format + " | %s | %s",
                    agent.label,
                    Figures.median(of(agent)),
                    agent == Agents.BARE ? "" : change(agent, Agents.BARE),
                    agent.baseline() == Agents.BARE ? "" : change(agent, agent.baseline()));
        }
    }

    void printMedians(String title, String format) {
        System.out.println("\n| " + title + " | Median |\n|---|---|");
        values.forEach((agent, figures) -> Figures.row("%s | " + format, agent.label, Figures.median(figures)));
    }

    /** The median of the rounds' changes, with its 95% bootstrap interval. */
    private String change(Agents agent, Agents baseline) {
        List<Double> percents = IntStream.range(0, count())
                .mapToObj(round -> 100 * (of(agent).get(round) / of(baseline).get(round) - 1))
                .toList();
        if (count() < ROUNDS_FOR_AN_INTERVAL) {
            return String.format(Locale.ROOT, "%+.1f%% (too few rounds for an interval)", Figures.median(percents));
        }
        Random random = new Random(1);
        double[] medians = new double[RESAMPLES];
        Arrays.setAll(
                medians,
                i -> Figures.median(
                        random.ints(count(), 0, count()).mapToObj(percents::get).toList()));
        Arrays.sort(medians);
        return String.format(
                Locale.ROOT,
                "%+.1f%% (%+.1f to %+.1f)",
                Figures.median(percents),
                medians[RESAMPLES / 40],
                medians[RESAMPLES - 1 - RESAMPLES / 40]);
    }

    private List<Double> of(Agents agent) {
        return values.computeIfAbsent(agent, key -> new ArrayList<>());
    }
}
