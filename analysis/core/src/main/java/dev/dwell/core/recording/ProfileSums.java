package dev.dwell.core.recording;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Adds up profiles as they are read, keeping one sum for each key and one tree of stacks for all of them. */
public final class ProfileSums {
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<String, ProfileBuilder> sums = new LinkedHashMap<>();
    private final Function<Signal, String> key;
    private final boolean timed;

    /** @param key profiles whose signals give equal keys are added */
    public ProfileSums(Function<Signal, String> key, boolean timed) {
        this.key = key;
        this.timed = timed;
    }

    public void add(List<Profile> profiles) {
        IdentityHashMap<Stacks, IntUnaryOperator> copiers = new IdentityHashMap<>();
        for (Profile profile : profiles) {
            sums.computeIfAbsent(
                            key.apply(profile.signal()), added -> new ProfileBuilder(profile.signal(), stacks, timed))
                    .addAll(profile, copiers.computeIfAbsent(profile.stacks(), stacks::copier));
        }
    }

    public List<Profile> build() {
        List<Profile> profiles = new ArrayList<>();
        for (ProfileBuilder sum : sums.values()) {
            profiles.add(sum.build());
        }
        return profiles;
    }
}
