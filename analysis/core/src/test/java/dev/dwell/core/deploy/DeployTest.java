package dev.dwell.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.source.JvmRun;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeployTest {
    /** Each JVM is VERSION:START-END, and each deploy PREVIOUS>VERSION@TIME. */
    @ParameterizedTest
    @CsvSource({
        "1.9:0-10 1.10:11-20, 1.9>1.10@11",
        "a:0-12 a:1-14 b:10-30 b:13-30, a>b@10",
        "a:0-30 b:10-30 a:15-30 b:20-30, a>b@10",
        "a:0-10 b:11-20 a:21-30, a>b@11 b>a@21",
        "a:0-10 a:11-20 :21-30, ''"
    })
    void aDeployIsAVersionsFirstJvm(String jvms, String deploys) {
        List<JvmRun> runs = Arrays.stream(jvms.split(" "))
                .map(jvm -> jvm.split("[:-]"))
                .map(parts -> new JvmRun(
                        String.join("", parts),
                        parts[0],
                        Long.parseLong(parts[1]),
                        Long.parseLong(parts[1]),
                        Long.parseLong(parts[2])))
                .toList();

        assertThat(Deploy.all(runs).stream()
                        .map(one -> one.previous() + ">" + one.version() + "@"
                                + Duration.between(Instant.EPOCH, one.time()).toNanos())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(deploys);
    }
}
