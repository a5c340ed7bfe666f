package dev.dwell.core;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Query;
import java.time.Clock;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Profiles from a map of stacks, such as {@code a;b}, to weights. */
public final class Stacked {
    private Stacked() {}

    /** Each sample weighs one, so a stack's weight is also its count. */
    public static Profile of(String type, Map<String, Long> weights) {
        var profile = ProfileBuilder.summing(new Signal(type, Units.COUNT, "test"), new Stacks.Builder());
        weights.forEach((stack, weight) ->
                profile.add(Arrays.stream(stack.split(";")).map(Frame::java).toList(), Context.NONE, weight, weight));
        return profile.build();
    }

    public static Map<String, Long> random(long seed) {
        var random = new Random(seed);
        Map<String, Long> weights = new LinkedHashMap<>();
        for (int rows = 1 + random.nextInt(60); rows > 0; rows--) {
            weights.put(
                    random.ints(1 + random.nextInt(7), 0, 4)
                            .mapToObj(n -> "f" + n)
                            .collect(Collectors.joining(";")),
                    1L + random.nextInt(20));
        }
        return weights;
    }

    public static long sum(Map<String, Long> weights, Predicate<String> stacks) {
        return weights.entrySet().stream()
                .filter(entry -> stacks.test(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    public static Query query(String option, String value) {
        return Query.parse(Map.of(option, List.of(value)), Clock.systemUTC());
    }
}
