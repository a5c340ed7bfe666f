package dev.dwell.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class DwellTest {
    @Test
    void withoutTheAgentTasksAreLeftAloneAndEveryCallIsHarmless() throws Exception {
        Runnable runnable = () -> {};
        Callable<String> callable = () -> "result";
        try (Request request = Dwell.request("a").name("b").label("k", "v").trace("t", "s");
                Scope scope = Dwell.begin("c").attach()) {
            assertThat(Dwell.current()).isSameAs(request);
            assertThat(Dwell.wrap(runnable)).isSameAs(runnable);
            assertThat(Dwell.wrap(callable)).isSameAs(callable);
        }
    }
}
