package dev.dwell.core.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What weights are divided by, so that runs which did different amounts of work can be compared. */
public enum Basis {
    OPERATION,
    SECOND,
    /** Nothing: for runs that each do the same fixed work. */
    RUN,
    SHARE;

    public static Basis parse(String text) {
        for (Basis basis : values()) {
            if (basis.key().equals(text)) {
                return basis;
            }
        }
        throw new BadInputException("cannot compare per '" + text + "': choose operation, second, run or share");
    }

    /** The wanted basis if every profile supports it; with none wanted, the best that all support. */
    public static Basis choose(@Nullable Basis wanted, List<Profile> profiles) {
        boolean counted =
                profiles.stream().allMatch(profile -> profile.provenance().operations() > 0);
        boolean timed =
                profiles.stream().allMatch(profile -> profile.provenance().durationNanos() > 0);
        if (wanted == OPERATION && !counted) {
            throw new BadInputException(
                    "the number of operations is not known for every profile; give the counts as options");
        }
        if (wanted == SECOND && !timed) {
            throw new BadInputException(
                    "the duration is not known for every profile, so they cannot be compared per second");
        }
        if (wanted == null
                && profiles.stream().anyMatch(profile -> profile.signal().isLevel())) {
            return RUN;
        }
        return wanted != null ? wanted : counted ? OPERATION : timed ? SECOND : SHARE;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Turns one of the profile's raw weights into an amount on this basis. */
    double factor(Profile profile) {
        double unit = profile.amount(1).doubleValue();
        return switch (this) {
            case OPERATION -> unit / profile.provenance().operations();
            case SECOND -> unit * 1e9 / profile.provenance().durationNanos();
            case RUN -> unit;
            case SHARE -> profile.share(1);
        };
    }

    public String format(double amount, String unit) {
        return this == SHARE ? Units.percent(amount) : Units.format(amount, unit);
    }

    /** Completes "2 MB ...". */
    public String phrase() {
        return this == SHARE ? "of the total" : "per " + key();
    }

    List<Note> notes() {
        return switch (this) {
            case OPERATION, RUN -> List.of();
            case SECOND ->
                List.of(
                        new Note(
                                "per-second",
                                "The number of operations is not known, so this compares per second, which holds only if the load was the same."));
            case SHARE ->
                List.of(new Note(
                        "by-share",
                        "This compares shares of the total: a frame's share also grows when other frames shrink."));
        };
    }
}
