package dev.dwell.agent.request;

import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import java.util.Map;
import java.util.Properties;

/** Request trackers for tests, which no property or variable of this JVM affects. */
public final class TestTrackers {
    private TestTrackers() {}

    public static RequestTracker plain() {
        return with("", new Health(new Log(line -> {})));
    }

    public static RequestTracker with(String settings, Health health) {
        return new RequestTracker(new Settings(settings, new Properties(), Map.of()), "instance", health);
    }
}
