package dev.dwell.core.recording;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.request.Endpoints;
import dev.dwell.core.request.HookReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a source holds, and how far it can be trusted.
 *
 * @param types the profile that each type's name selects
 * @param events every raw event, for {@code --event}
 */
public record Summary(
        Map<String, String> facts,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Double durationMs,
        List<Type> types,
        List<Event> events,
        List<Endpoints.Endpoint> endpoints,
        int slowRequests,
        List<Note> notes) {
    public record Type(
            String type,
            String unit,
            String event,
            Number total,
            long samples,
            int threads,
            Trust trust,
            List<Note> notes) {}

    public record Event(String event, String type, long samples) {
        public static Event of(Profile profile) {
            return new Event(profile.signal().event(), profile.signal().type(), profile.totalCount());
        }
    }

    public static Summary of(
            Map<String, String> facts,
            Provenance period,
            List<Profile> profiles,
            List<Event> events,
            Endpoints endpoints,
            int slowRequests) {
        List<Type> types = new ArrayList<>();
        for (Profile profile : profiles) {
            Signal signal = profile.signal();
            Trust trust = Trust.of(profile);
            long threads = IntStream.range(0, profile.size())
                    .mapToObj(row -> profile.context(row).thread())
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .count();
            List<Note> own = trust.notes(profile).stream()
                    .filter(note -> !period.notes().contains(note))
                    .toList();
            types.add(new Type(
                    signal.type(),
                    signal.unit(),
                    signal.event(),
                    profile.amount(profile.totalWeight()),
                    profile.totalCount(),
                    (int) threads,
                    trust,
                    own));
        }
        return new Summary(
                facts,
                period.startNanos() == 0 ? null : Units.instant(period.startNanos()),
                period.endNanos() == 0 ? null : Units.instant(period.endNanos()),
                period.durationNanos() == 0 ? null : period.durationNanos() / 1e6,
                types,
                events,
                endpoints.endpoints(),
                slowRequests,
                Stream.concat(
                                period.notes().stream(),
                                endpoints.notes().stream()
                                        .filter(note -> note.code().equals(HookReport.NO_REQUESTS)))
                        .toList());
    }
}
