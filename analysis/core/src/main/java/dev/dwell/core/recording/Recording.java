package dev.dwell.core.recording;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.source.JvmRun;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Everything read from one source.
 *
 * @param profiles one for each signal; several may be of one type
 * @param defaultType the type that the source itself puts first; empty if it has no preference
 * @param facts what the source says about itself, such as its format and its JVM
 * @param period when it was recorded, with the notes that concern all of it
 */
public record Recording(
        List<Profile> profiles,
        String defaultType,
        List<SlowRequest> slowRequests,
        List<RequestStats> requests,
        RecordedRequests recorded,
        HookReport hooks,
        List<List<Usage>> usageByJvm,
        List<JvmRun> jvms,
        AppFrames app,
        Map<String, String> facts,
        Provenance period) {

    /** The codes of the notes that do not weaken any profile. */
    private static final Set<String> ON_SLOW_REQUESTS =
            Set.of("dropped-unwatched-requests", "dropped-slow-requests", "dropped-snapshots", "heap-limits-lowered");

    public static Recording of(
            List<Profile> profiles, String defaultType, Map<String, String> facts, Provenance period) {
        return new Recording(
                profiles,
                defaultType,
                List.of(),
                List.of(),
                RecordedRequests.UNKNOWN,
                HookReport.FOREIGN,
                List.of(),
                List.of(),
                AppFrames.DEFAULT,
                facts,
                period);
    }

    public Recording withProfiles(List<Profile> changed) {
        return new Recording(
                changed, defaultType, slowRequests, requests, recorded, hooks, usageByJvm, jvms, app, facts, period);
    }

    public Recording withPeriod(Provenance changed) {
        return new Recording(
                profiles, defaultType, slowRequests, requests, recorded, hooks, usageByJvm, jvms, app, facts, changed);
    }

    public Recording withApp(AppFrames changed) {
        return new Recording(
                profiles,
                defaultType,
                slowRequests,
                requests,
                recorded,
                hooks,
                usageByJvm,
                jvms,
                changed,
                facts,
                period);
    }

    /** Also without the samples of levels, which are the whole JVM's too. */
    public Recording withoutCountsOrReadings() {
        return new Recording(
                profiles.stream()
                        .map(profile -> profile.signal().isLevel() ? profile.where(row -> false) : profile)
                        .toList(),
                defaultType,
                slowRequests,
                List.of(),
                RecordedRequests.UNKNOWN,
                hooks,
                List.of(),
                List.of(),
                app,
                facts,
                period);
    }

    /** The readings of all of its JVMs. */
    public List<Usage> usage() {
        return usageByJvm.stream().flatMap(List::stream).toList();
    }

    /** How many of the kept requests were past their threshold, and so are not tail samples. */
    public int slowCount() {
        return (int) slowRequests.stream().filter(request -> !request.tail()).count();
    }

    /** The types held, the default first. */
    public List<String> types() {
        Set<String> present = new TreeSet<>();
        for (Profile profile : profiles) {
            present.add(profile.signal().type());
        }
        Set<String> types =
                new LinkedHashSet<>(List.of(Signal.CPU, defaultType, Signal.WALL, Signal.ALLOC, Signal.LOCK));
        types.retainAll(present);
        types.addAll(present);
        return List.copyOf(types);
    }

    /** The query's profile, filtered, with this recording's period, notes and count of operations. */
    public Profile select(Query query) {
        Profile chosen = find(query.type(), query.event());
        if (chosen == null) {
            throw new BadInputException(lacks(query));
        }
        long operations = query.trace() != null
                ? 0
                : requests.isEmpty()
                                && query.request() == null
                                && query.labels().isEmpty()
                        ? period.operations()
                        : recorded.during(chosen.signal().type(), RequestStats.operations(requests, query.request()));
        return Filters.apply(chosen.with(chosen.provenance().withOperations(operations)), query);
    }

    /** The best profile of a type or raw event, unfiltered; null if there is none. With neither, of the default type. */
    public @Nullable Profile find(@Nullable String type, @Nullable String event) {
        String wanted = type != null || event != null || profiles.isEmpty() ? type : types().get(0);
        List<Profile> candidates = new ArrayList<>();
        for (Profile profile : profiles) {
            Signal signal = profile.signal();
            if ((wanted == null || signal.type().equals(wanted))
                    && (event == null || signal.events().contains(event))) {
                candidates.add(profile);
            }
        }
        if (candidates.isEmpty()) {
            return null;
        }
        Profile best = SamplerChoice.best(candidates);
        return best.with(best.provenance()
                .withPeriod(period.startNanos(), period.endNanos(), period.durationNanos())
                .withNotes(period.notes().stream()
                        .filter(note -> !ON_SLOW_REQUESTS.contains(note.code()))
                        .toList()));
    }

    private String lacks(Query query) {
        if (profiles.isEmpty()) {
            return "it holds no samples of any type";
        }
        if (query.event() == null) {
            return "it has no " + query.type() + " samples; its types are: " + String.join(", ", types());
        }
        Set<String> events = new TreeSet<>();
        profiles.forEach(profile ->
                events.add(profile.signal().event() + " (" + profile.signal().type() + ")"));
        return "it has no " + query.event() + " events" + (query.type() == null ? "" : " of type " + query.type())
                + "; its events are: " + String.join(", ", events);
    }
}
