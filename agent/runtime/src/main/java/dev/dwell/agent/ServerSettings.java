package dev.dwell.agent;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.protocol.RemoteSettings;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.PushReply;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The settings that the server's replies ask for. They lapse by this JVM's clock, whether or not the server is there. */
final class ServerSettings {
    private final Settings own;
    private final Health health;
    private final LongSupplier clock;

    // Guarded by this.
    private Map<String, String> asked = Map.of();
    private long askedUntil;
    private @Nullable String refusal;

    /** Only the profiler's thread uses it. */
    private Map<String, String> inForce = Map.of();

    ServerSettings(Settings own, Health health, LongSupplier clock) {
        this.own = own;
        this.health = health;
        this.clock = clock;
    }

    /** For the exporter's thread. A reply is taken whole or not at all. */
    void hear(PushReply reply) {
        Map<String, String> settings = reply.getSettingsMap();
        String problem = settings.isEmpty() || own.flag(Setting.REMOTE) ? null : "dwell.remote is false";
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            problem = problem != null ? problem : RemoteSettings.refusal(setting.getKey(), setting.getValue());
        }
        String message = "Refusing the server's settings: " + problem;
        synchronized (this) {
            asked = problem == null ? Map.copyOf(settings) : Map.of();
            askedUntil = clock.getAsLong()
                    + Math.max(0, Math.min(RemoteSettings.MAX_MILLIS, reply.getSettingsMillis())) * 1_000_000;
            refusal = problem == null ? null : message;
        }
        if (problem != null) {
            health.log().sayOnce("remote", message);
        }
    }

    private synchronized Map<String, String> wanted() {
        return !asked.isEmpty() && askedUntil - clock.getAsLong() > 0 ? asked : Map.of();
    }

    boolean isChangeDue() {
        return !wanted().equals(inForce);
    }

    /** Gives the settings that are in force from now on. */
    Settings change() {
        inForce = wanted();
        if (inForce.isEmpty()) {
            health.log().say("The server's settings have ended; this JVM's own are in force again");
        } else {
            health.log().say("Taking settings from the server for a while: " + RemoteSettings.inWords(inForce));
        }
        return own.with(inForce);
    }

    /** What the batch that is being made should say. */
    synchronized List<AgentNote> notes() {
        if (!inForce.isEmpty()) {
            return List.of(Health.note(
                    "remote-settings",
                    "",
                    "Some of this was recorded with the server's settings " + RemoteSettings.inWords(inForce) + "."));
        }
        return refusal == null ? List.of() : List.of(Health.note("remote-refused", "", refusal + "."));
    }
}
