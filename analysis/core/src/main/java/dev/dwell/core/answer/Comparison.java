package dev.dwell.core.answer;

import dev.dwell.core.Note;
import dev.dwell.core.deploy.Change;
import dev.dwell.core.deploy.EndpointChange;
import dev.dwell.core.diagnose.Finding;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Two versions, or any two groups of JVMs, endpoint by endpoint.
 *
 * @param overall over the endpoints of both sides
 * @param endpoints the one that gained most time first
 * @param findings the regressions
 */
public record Comparison(
        String summary,
        Side before,
        Side after,
        Overall overall,
        List<EndpointChange> endpoints,
        List<Finding> findings,
        List<Note> notes) {
    /**
     * @param version null unless its JVMs have one and the same
     * @param from like {@code to}, of what was compared
     */
    public record Side(@Nullable String version, int runs, long requests, Instant from, Instant to) {}

    /** Both sides have the later one's mix of endpoints, so that another mix is no change. */
    public record Overall(Change meanMs, Change cpuNanosPerRequest, Change bytesPerRequest) {
        static Overall of(List<EndpointChange> endpoints) {
            return new Overall(
                    mixed(endpoints, EndpointChange::meanMs),
                    mixed(endpoints, EndpointChange::cpuNanosPerRequest),
                    mixed(endpoints, EndpointChange::bytesPerRequest));
        }

        /** It is beyond noise if the endpoints whose changes are make up most of it. */
        private static Change mixed(List<EndpointChange> endpoints, Function<EndpointChange, Change> figure) {
            double requests = 0;
            double before = 0;
            double after = 0;
            double sure = 0;
            for (EndpointChange endpoint : endpoints) {
                Change change = figure.apply(endpoint);
                if (change.before() != null && change.after() != null) {
                    requests += endpoint.afterCount();
                    before += change.before() * endpoint.afterCount();
                    after += change.after() * endpoint.afterCount();
                    sure += change.beyondNoise() ? change.added() * endpoint.afterCount() : 0;
                }
            }
            return requests == 0
                    ? new Change(null, null, false)
                    : new Change(before / requests, after / requests, sure / (after - before) > 0.5);
        }
    }
}
