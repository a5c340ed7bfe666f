package dev.dwell.core.source;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;

/**
 * Samples whose weights can be added as they are.
 *
 * @param scale the decimal places in each weight
 */
public record Series(Signal signal, int scale) {
    public static Series of(Profile profile) {
        return new Series(profile.signal(), profile.scale());
    }
}
