package dev.dwell.core.diagnose;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The findings on memory, each cause before what follows from it. */
final class MemoryRules {
    private static final Set<String> EXPLAIN_PAUSES =
            Set.of(HeapLeakRule.CODE, OutOfMemoryRule.CODE, CollectionRules.THRASHING, CollectionRules.EXPLICIT);

    private MemoryRules() {}

    static List<Finding> check(Evidence evidence) {
        List<Finding> growing = new ArrayList<>(ClassLoaderLeakRule.check(evidence));
        growing.addAll(ThreadLeakRule.check(evidence));
        // Leaked threads and classes also take heap and malloc, which is no further leak.
        boolean named = !growing.isEmpty();
        List<String> makers =
                growing.stream().flatMap(leak -> leak.frames().stream()).toList();
        Stream.concat(HeapLeakRule.check(evidence).stream(), NativeLeakRule.check(evidence).stream())
                .filter(leak -> !named
                        || (!leak.frames().isEmpty() && leak.frames().stream().noneMatch(makers::contains)))
                .forEach(growing::add);
        growing.sort(Comparator.comparing(Finding::severity));
        return Stream.of(
                        growing,
                        OutOfMemoryRule.check(evidence, growing),
                        CollectionRules.thrashing(evidence),
                        CollectionRules.explicit(evidence),
                        CollectionRules.humongous(evidence))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether the collector's pauses have a cause other than the code that allocates most. */
    static boolean explainsPauses(Finding finding) {
        return finding.severity() == Finding.Severity.HIGH && EXPLAIN_PAUSES.contains(finding.code());
    }
}
