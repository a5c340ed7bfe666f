package dev.dwell.e2e.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user can say about hooks, by a setting or in code. */
class HookSettingsTest {
    @TempDir
    Path out;

    @TempDir
    Path serverFiles;

    @Test
    void noneCountsNothingAndTheCommandSaysWhy() throws IOException {
        assertThat(serveOneItem("hooks=none").counts()).isEmpty();

        Result slow = Cli.run("slow", out);
        assertThat(slow.out() + slow.err()).contains("dwell.hooks").doesNotContain("No slow requests.");
    }

    @Test
    void aListPicksOnlyThoseHooks() throws IOException {
        Recorded recorded = serveOneItem("hooks=servlet,http-client");

        assertThat(recorded.counts()).containsOnly(entry("GET /store/api/items/{id}", 1L));
        assertThat(recorded.calls("GET /store/api/items/{id}")).isEmpty();
    }

    @Test
    void aNameGivenByHandWinsAndTheRequestCountsOnce() {
        try (Service service = new Service(Recorded.jvm(Jdk.current(), out).start(NamedByHand.class))) {
            service.send("GET /opened");
            service.send("GET /opened");
            service.send("GET /renamed");

            assertThat(Recorded.atExit(service.process(), out).counts())
                    .containsOnly(entry("checkout", 2L), entry("refund", 1L));
        }
    }

    private Recorded serveOneItem(String setting) throws IOException {
        Jvm jvm = Libraries.CURRENT.addTo(Recorded.jvm(Jdk.current(), out, setting), "resteasy");
        try (Service store = new Service(jvm.start("com.acme.web.OnJersey", serverFiles))) {
            store.send("GET /store/api/items/17");
            return Recorded.atExit(store.process(), out);
        }
    }
}
