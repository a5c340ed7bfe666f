package dev.dwell.core.source;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;

/** The total and the provenance of one series' profiles. */
public record Tally(Series series, long weight, Provenance provenance) {
    public static Tally of(Profile profile) {
        return new Tally(Series.of(profile), profile.totalWeight(), profile.provenance());
    }

    public Tally plus(Tally other) {
        return new Tally(series, Math.addExact(weight, other.weight), provenance.plus(other.provenance));
    }

    public Signal signal() {
        return series.signal();
    }
}
