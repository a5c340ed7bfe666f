package dev.dwell.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BoundedQueueTest {
    @Test
    void refusesPastItsCapacityUntilSomethingIsTakenOut() {
        BoundedQueue<String> queue = new BoundedQueue<>(2);

        assertThat(queue.offer("a")).isTrue();
        assertThat(queue.offer("b")).isTrue();
        assertThat(queue.offer("refused")).isFalse();
        assertThat(queue.poll()).isEqualTo("a");
        assertThat(queue.offer("c")).isTrue();
        assertThat(queue.drain()).containsExactly("b", "c");
        assertThat(queue.poll()).isNull();
    }
}
