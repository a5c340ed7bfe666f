package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RedeployTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void theAgentLetsGoOfAnUndeployedApplication(Jdk jdk) {
        Result result = Jvm.on(jdk)
                .agent("file=" + folder, "start.wait=true", "upload.interval=500ms", "slow.threshold=1s")
                .run(Redeploys.class)
                .orFail();

        assertThat(result.out()).isEqualToIgnoringNewLines("collected");
        assertThat(new Recording(folder).slow("--request", "slow").findValuesAsText("culprit"))
                .contains("dev.dwell.e2e.agent.Work.sleep");
    }
}
