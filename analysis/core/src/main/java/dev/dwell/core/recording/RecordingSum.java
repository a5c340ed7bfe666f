package dev.dwell.core.recording;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Joins recordings that follow each other or come from different JVMs. Each gives its best sampler for a type, so a type
 * stays whole when the sampler changes on the way.
 */
public final class RecordingSum {
    private final ProfileSums profiles;
    private final List<SlowRequest> slow = new ArrayList<>();
    private final Map<String, List<Usage>> usage = new LinkedHashMap<>();
    private final Map<String, String> facts = new LinkedHashMap<>();
    private List<RequestStats> requests = List.of();
    private RecordedRequests recorded = RecordedRequests.UNKNOWN;
    private Provenance period = Provenance.UNKNOWN;
    private AppFrames app = AppFrames.DEFAULT;
    private HookReport hooks = HookReport.FOREIGN;
    private String defaultType = "";

    public RecordingSum(boolean timed) {
        profiles = new ProfileSums(Signal::type, timed);
    }

    public void add(Recording part) {
        profiles.add(part.types().stream()
                .map(type -> requireNonNull(part.find(type, null)))
                .toList());
        slow.addAll(part.slowRequests());
        for (List<Usage> readings : part.usageByJvm()) {
            String instance = part.usageByJvm().size() == 1 ? part.facts().get("instance") : null;
            usage.computeIfAbsent(instance == null ? "\n" + usage.size() : instance, added -> new ArrayList<>())
                    .addAll(readings);
        }
        part.facts().forEach(facts::putIfAbsent);
        requests = RequestStats.byName(
                Stream.concat(requests.stream(), part.requests().stream()).toList());
        recorded = recorded.plus(part.recorded());
        period = period.plus(part.period());
        app = app.plus(part.app());
        hooks = hooks.plus(part.hooks());
        defaultType = defaultType.isEmpty() ? part.defaultType() : defaultType;
    }

    /** Fragments from batches that add nothing else. */
    public void addSlow(List<SlowRequest> fragments) {
        slow.addAll(fragments);
    }

    public Recording build() {
        return new Recording(
                profiles.build(),
                defaultType,
                SlowRequest.merge(slow, app),
                requests,
                recorded,
                hooks,
                List.copyOf(usage.values()),
                app,
                facts,
                period);
    }
}
