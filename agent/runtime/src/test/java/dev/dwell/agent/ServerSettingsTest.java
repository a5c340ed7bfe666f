package dev.dwell.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.protocol.v1.PushReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerSettingsTest {
    private final AtomicLong now = new AtomicLong();
    private final List<String> lines = new ArrayList<>();
    private final ServerSettings remote = new ServerSettings(
            new Settings("events=cpu,slow.threshold=2s", new Properties(), Map.of()),
            new Health(new Log(lines::add)),
            now::get);

    @Test
    void theyLapseWithinADayThoughTheServerSaysNoMore() {
        remote.hear(PushReply.newBuilder()
                .putSettings("events", "wall")
                .setSettingsMillis(Long.MAX_VALUE)
                .build());
        Settings changed = remote.change();
        assertThat(List.of(changed.text(Setting.EVENTS), changed.text(Setting.SLOW_THRESHOLD)))
                .containsExactly("wall", "2s");

        now.set(Duration.ofHours(23).toNanos());
        assertThat(remote.isChangeDue()).isFalse();
        now.set(Duration.ofHours(24).toNanos());
        assertThat(remote.isChangeDue()).isTrue();
        assertThat(remote.change().text(Setting.EVENTS)).isEqualTo("cpu");
    }

    @ParameterizedTest
    @CsvSource({"server,http://127.0.0.1:1", "file,out", "request.methods,a.B.c", "cpu.interval,1ms", "events,heap"})
    void aServerCannotAskForMore(String name, String value) {
        remote.hear(PushReply.newBuilder()
                .putSettings("slow.threshold", "1s")
                .putSettings(name, value)
                .setSettingsMillis(1000)
                .build());

        assertThat(remote.isChangeDue()).isFalse();
        assertThat(lines).singleElement().asString().startsWith("Refusing the server's settings");
    }
}
