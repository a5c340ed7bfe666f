package dev.dwell.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class DaemonsTest {
    @Test
    void aLoopOutlivesAFullHeapAlsoWhereLinkingWrapsTheError() {
        Queue<Error> errors =
                new ArrayDeque<>(List.of(new OutOfMemoryError(), new InternalError(new OutOfMemoryError())));

        Daemons.outliveFullHeap(() -> {
            if (!errors.isEmpty()) {
                throw errors.remove();
            }
        });

        assertThat(errors).isEmpty();
    }
}
