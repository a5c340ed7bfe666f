package dev.dwell.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.protocol.v1.ProcessInfo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessFactsTest {
    private static final String ID = "0123456789abcdef".repeat(4);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /proc/self/cgroup    | 4:memory:/docker/ID
            /proc/self/cgroup    | 0::/kubepods.slice/kubepods-pod1f.slice/cri-containerd-ID.scope
            /proc/self/mountinfo | 9 8 254:1 /var/lib/docker/containers/ID/hostname /etc/hostname rw - ext4 /dev/vda1 rw
            """)
    void findsTheContainer(String file, String text) {
        assertThat(find(Map.of(), Map.of(file, text.replace("ID", ID))).getContainer())
                .isEqualTo(ID);
    }

    @Test
    void aHostThatRunsContainersIsNotOne() {
        ProcessInfo.Builder found = find(
                Map.of("HOSTNAME", "stale"),
                Map.of(
                        "/proc/sys/kernel/hostname", "web-3",
                        "/proc/self/cgroup", "0::/user.slice",
                        "/proc/self/mountinfo", "9 8 0:5 / /var/lib/docker/containers/" + ID + "/mounts/shm rw"));

        assertThat(List.of(found.getHost(), found.getPod(), found.getContainer()))
                .containsExactly("web-3", "", "");
    }

    @Test
    void onKubernetesTheHostsNameIsThePods() {
        assertThat(find(Map.of("KUBERNETES_SERVICE_HOST", "10.0.0.1", "HOSTNAME", "shop-7d9"), Map.of())
                        .getPod())
                .isEqualTo("shop-7d9");
    }

    private static ProcessInfo.Builder find(Map<String, String> environment, Map<String, String> files) {
        return ProcessFacts.find(environment, Map.of(), path -> files.getOrDefault(path, ""));
    }
}
