package dev.dwell.cli.compare;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Profile;
import java.util.ArrayList;
import java.util.List;

/** The numbers of operations that a user states for some runs. */
final class Operations {
    private Operations() {}

    /** The runs with these counts, or as they are if none are given. One count serves all runs. */
    static List<Profile> apply(List<Profile> runs, List<String> counts, String option) {
        if (counts.isEmpty()) {
            return runs;
        }
        if (counts.size() != 1 && counts.size() != runs.size()) {
            throw new BadInputException(option + " has " + counts.size() + " counts for " + runs.size()
                    + (runs.size() == 1 ? " run" : " runs"));
        }
        List<Profile> counted = new ArrayList<>();
        for (Profile run : runs) {
            String count = counts.get(counted.size() % counts.size()).strip();
            if (!count.matches("0*[1-9]\\d{0,17}")) {
                throw new BadInputException(option + " takes whole numbers above 0, not '" + count + "'");
            }
            counted.add(run.with(run.provenance().withOperations(Long.parseLong(count))));
        }
        return counted;
    }
}
