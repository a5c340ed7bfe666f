package dev.dwell.core.deploy;

import dev.dwell.core.Units;
import dev.dwell.core.source.JvmRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The moment at which the first JVM of a version started, after one of another. */
public record Deploy(Instant time, String version, String previous) {
    /** In time order. While two versions run side by side, a further JVM of either is no deploy. */
    public static List<Deploy> all(Collection<JvmRun> jvms) {
        List<Deploy> deploys = new ArrayList<>();
        Map<String, Long> runsUntil = new HashMap<>();
        String current = null;
        for (JvmRun jvm : jvms.stream()
                .filter(one -> !one.version().isEmpty())
                .sorted(Comparator.comparingLong(JvmRun::startNanos).thenComparing(JvmRun::version))
                .toList()) {
            if (!jvm.version().equals(current)
                    && runsUntil.getOrDefault(jvm.version(), Long.MIN_VALUE) < jvm.startNanos()) {
                if (current != null) {
                    deploys.add(new Deploy(Units.instant(jvm.startNanos()), jvm.version(), current));
                }
                current = jvm.version();
            }
            runsUntil.merge(jvm.version(), jvm.toNanos(), Math::max);
        }
        return deploys;
    }
}
