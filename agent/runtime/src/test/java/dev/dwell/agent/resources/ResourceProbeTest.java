package dev.dwell.agent.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TestTrackers;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ResourceProbeTest {
    private final RequestTracker tracker = TestTrackers.plain();

    @Test
    void poolsWhoseNamesBeginAlikeAreToldApartWhereTheirThreadsAreKnown() {
        List<String> names = List.of(
                "opensearch[node][write][T#1]",
                "opensearch[node][write][T#2]",
                "opensearch[node][search][T#1]",
                "opensearch[node][unseen]");
        Phaser steps = new Phaser(names.size() + 1);
        for (String name : names) {
            Runnable body = () -> {
                if (!name.contains("unseen")) {
                    tracker.lane();
                }
                steps.arriveAndAwaitAdvance();
                steps.arriveAndAwaitAdvance();
            };
            new Thread(body, name).start();
        }
        steps.arriveAndAwaitAdvance();
        BatchDraft draft = new BatchDraft(null, false);
        try {
            new ResourceProbe(tracker.platformLanes()).addTo(draft);
        } finally {
            steps.arrive();
        }

        assertThat(draft.usage.getLevelsMap())
                .containsEntry("pool.threads:opensearch[node][write][T#N]", 2.0)
                .containsEntry("pool.threads:opensearch[node][search][T#N]", 1.0)
                .containsEntry("pool.threads:opensearch[node", 1.0);
    }
}
