package dev.dwell.core.recording;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Chooses between samplers that watched the same thing, since their samples must never be added. */
final class SamplerChoice {
    private SamplerChoice() {}

    /** The events of the best sampler, together: an unbiased one, and among those the one that accounts for most. */
    static Profile best(List<Profile> candidates) {
        Map<String, List<Profile>> bySampler = new TreeMap<>();
        for (Profile profile : candidates) {
            bySampler
                    .computeIfAbsent(
                            profile.signal().type() + "\n" + profile.signal().sampler(), key -> new ArrayList<>())
                    .add(profile);
        }
        List<Profile> best = List.of();
        for (List<Profile> group : bySampler.values()) {
            if (best.isEmpty() || better(group, best)) {
                best = group;
            }
        }
        Profile chosen = Profile.merge(best);
        Set<String> others = new TreeSet<>();
        for (Profile profile : candidates) {
            if (!best.contains(profile)
                    && profile.signal().type().equals(chosen.signal().type())) {
                others.add(profile.signal().event());
            }
        }
        return others.isEmpty()
                ? chosen
                : chosen.withNotes(List.of(new Note(
                        "other-samplers",
                        "Only " + chosen.signal().event() + " is counted. Also recorded, for --event: "
                                + String.join(", ", others) + ".")));
    }

    private static boolean better(List<Profile> group, List<Profile> best) {
        double weight = weight(group);
        double bestWeight = weight(best);
        boolean biased = group.get(0).signal().biased();
        if (biased == best.get(0).signal().biased()) {
            return weight > bestWeight;
        }
        // An unbiased sampler that stopped early, or never got going, says less than a biased one that ran throughout.
        return biased ? weight > 10 * bestWeight : 10 * weight >= bestWeight;
    }

    private static double weight(List<Profile> group) {
        double weight = 0;
        for (Profile profile : group) {
            weight += profile.amount(profile.totalWeight()).doubleValue();
        }
        return weight;
    }
}
