package dev.dwell.bench.hooks;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Scratch;

/** The JVMs that are compared. The second bare one shows how far two equal JVMs differ. */
enum Agents {
    BARE("no agent"),
    BARE_AGAIN("no agent, again"),
    NO_HOOKS("Dwell, `hooks=none`"),
    HOOKS("Dwell"),
    NO_EVENTS_NO_HOOKS("Dwell, `events=none`, `hooks=none`"),
    NO_EVENTS("Dwell, `events=none`"),
    OPEN_TELEMETRY("OpenTelemetry, no exporter");

    final String label;

    Agents(String label) {
        this.label = label;
    }

    /** The one that differs from this by the hooks alone; for those without Dwell's hooks, the bare JVM. */
    Agents baseline() {
        return switch (this) {
            case HOOKS -> NO_HOOKS;
            case NO_EVENTS -> NO_EVENTS_NO_HOOKS;
            default -> BARE;
        };
    }

    Jvm jvm(Scratch folder) {
        Jvm jvm = Jvm.on(Jdk.current()).options("-XX:+UseG1GC", "-Xms512m", "-Xmx512m");
        String file = "file=" + folder.resolve(name());
        return switch (this) {
            case BARE, BARE_AGAIN -> jvm;
            case NO_HOOKS -> jvm.agent(file, "hooks=none");
            case HOOKS -> jvm.agent(file);
            case NO_EVENTS_NO_HOOKS -> jvm.agent(file, "events=none", "hooks=none");
            case NO_EVENTS -> jvm.agent(file, "events=none");
            case OPEN_TELEMETRY -> jvm.openTelemetry();
        };
    }
}
