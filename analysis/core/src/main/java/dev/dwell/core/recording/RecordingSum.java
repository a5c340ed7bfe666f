package dev.dwell.core.recording;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.source.JvmRun;
import dev.dwell.core.source.Snapshot;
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

    /** By type and instance, the latest. */
    private final Map<String, Map<String, Profile>> levels = new LinkedHashMap<>();

    private final Map<String, Provenance> lives = new LinkedHashMap<>();
    private final List<SlowRequest> slow = new ArrayList<>();
    private final Map<String, List<Usage>> usage = new LinkedHashMap<>();
    private final Map<String, JvmRun> jvms = new LinkedHashMap<>();
    private final FactSum facts = new FactSum();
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
        List<Profile> best = part.types().stream()
                .map(type -> requireNonNull(part.find(type, null)))
                .toList();
        profiles.add(
                best.stream().filter(profile -> !profile.signal().isLevel()).toList());
        // Files that name no JVM are taken to be moments of one.
        String jvm = part.facts().getOrDefault("instance", "");
        lives.merge(jvm, part.period(), Provenance::plus);
        for (Profile level : best) {
            if (level.signal().isLevel()) {
                levels.computeIfAbsent(level.signal().type(), added -> new LinkedHashMap<>())
                        .merge(jvm, level, (known, next) -> isLater(next, known) ? next : known);
            }
        }
        slow.addAll(part.slowRequests());
        for (List<Usage> readings : part.usageByJvm()) {
            String instance = part.usageByJvm().size() == 1 ? part.facts().get("instance") : null;
            usage.computeIfAbsent(instance == null ? "\n" + usage.size() : instance, added -> new ArrayList<>())
                    .addAll(readings);
        }
        part.jvms().forEach(run -> jvms.merge(run.instance(), run, JvmRun::plus));
        part.facts().forEach(facts::add);
        requests = RequestStats.byName(
                Stream.concat(requests.stream(), part.requests().stream()).toList());
        recorded = recorded.plus(part.recorded());
        period = period.plus(part.period());
        app = app.plus(part.app());
        hooks = hooks.plus(part.hooks());
        defaultType = defaultType.isEmpty() ? part.defaultType() : defaultType;
    }

    private static boolean isLater(Profile next, Profile known) {
        return known.size() == 0
                || (next.size() > 0
                        && next.provenance().endNanos() >= known.provenance().endNanos());
    }

    private List<Profile> allProfiles() {
        List<Profile> all = new ArrayList<>(profiles.build());
        for (Map<String, Profile> byJvm : levels.values()) {
            List<Snapshot<Profile>> snapshots = new ArrayList<>();
            byJvm.forEach((jvm, level) -> {
                Provenance life = requireNonNull(lives.get(jvm));
                long nanos = level.size() == 0 ? -1 : level.provenance().endNanos();
                snapshots.add(new Snapshot<>(level, nanos, life.startNanos(), life.endNanos()));
            });
            all.add(Profile.merge(
                    Snapshot.current(snapshots).stream().map(Snapshot::content).toList()));
        }
        return all;
    }

    /** Fragments from batches that add nothing else. */
    public void addSlow(List<SlowRequest> fragments) {
        slow.addAll(fragments);
    }

    public Recording build() {
        return new Recording(
                allProfiles(),
                defaultType,
                SlowRequest.merge(slow, app),
                requests,
                recorded,
                hooks,
                List.copyOf(usage.values()),
                List.copyOf(jvms.values()),
                app,
                facts.build(),
                period);
    }
}
