package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TaskLogTest {
    private final RequestTracker tracker = TestTrackers.plain();
    private final TaskLog log = tracker.taskLog();
    private final ByteBuffer lastSample = ByteBuffer.allocate(8);

    @BeforeEach
    void keepSampled() {
        log.keepSampled(() -> lastSample);
    }

    @Test
    void keepsOnlyWhatWasSampledOrRanBeforeThatCouldBeKnown() {
        serve("first", false);
        serve("before", false);
        serve("sampled", true);
        serve("after", false);

        assertThat(drained()).containsExactly("first", "sampled");
        assertThat(drained()).isEmpty();
    }

    @Test
    void keepsTheOuterTaskOfASampleThatCameBeforeAnInnerOne() {
        serve("first", false);
        Request inner = tracker.begin("inner");
        try (Request outer = tracker.request("outer")) {
            sample();
            inner.attach().close();
        }

        assertThat(drained()).containsExactly("first", "outer");
    }

    @Test
    void keepsATaskThatAnotherThreadEnds() {
        serve("first", false);
        Scope stay = tracker.begin("ended elsewhere").attach();
        CompletableFuture.runAsync(() -> {
                    serve("first there", false);
                    stay.close();
                })
                .join();

        assertThat(drained()).contains("ended elsewhere");
    }

    @Test
    void keepsEveryTaskForASamplerThatLeavesNoTrace() {
        serve("first", false);
        try (Request running = tracker.request("running")) {
            log.keepAll();
        }
        serve("later", false);

        assertThat(drained()).containsExactly("first", "running", "later");
    }

    @Test
    void keepsNothingWithoutASampler() {
        log.keepSampled(() -> null);
        serve("first", false);

        assertThat(drained()).isEmpty();
    }

    private void serve(String name, boolean sampled) {
        try (Request request = tracker.request(name)) {
            if (sampled) {
                sample();
            }
        }
        awaitClock();
    }

    private void sample() {
        lastSample.putLong(0, System.nanoTime());
        awaitClock();
    }

    /** Two readings may be equal on a coarse clock. */
    private static void awaitClock() {
        long now = System.nanoTime();
        while (System.nanoTime() == now) {
            Thread.onSpinWait();
        }
    }

    private List<String> drained() {
        return log.drain(Ticker.now()).stream().map(task -> task.request.name()).collect(Collectors.toList());
    }
}
