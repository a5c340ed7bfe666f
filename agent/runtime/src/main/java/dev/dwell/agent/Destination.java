package dev.dwell.agent;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.export.RollingFiles;
import dev.dwell.agent.export.ServerSink;
import dev.dwell.agent.export.Sink;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.sample.Types;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A destination from the settings, which gets batches for the rest of the JVM's life. */
final class Destination implements Subscriber {
    private final Sink sink;
    private final Health health;
    /** Null unless it is the server. */
    private final @Nullable ServerSettings remote;

    private Set<String> types;
    private List<AgentNote> notes = List.of();

    private Destination(Sink sink, Set<String> types, @Nullable ServerSettings remote, Health health) {
        this.sink = sink;
        this.types = types;
        this.remote = remote;
        this.health = health;
    }

    /** Those that the settings name. */
    static List<Subscriber> all(Settings settings, Health health) {
        Set<String> types = Types.usable(settings, health.log()::say);
        List<Subscriber> all = new ArrayList<>();
        if (settings.has(Setting.SERVER)) {
            ServerSettings remote = new ServerSettings(settings, health, System::nanoTime);
            all.add(new Destination(
                    new ServerSink(settings, health, remote::hear, System::nanoTime), types, remote, health));
        }
        if (settings.has(Setting.FILE)) {
            Path folder = Path.of(settings.text(Setting.FILE));
            all.add(new Destination(
                    new RollingFiles(folder, settings.number(Setting.FILE_SIZE), health), types, null, health));
        }
        return all;
    }

    @Override
    public Set<String> types() {
        return types;
    }

    @Override
    public boolean wantsOtherSettings() {
        return remote != null && remote.isChangeDue();
    }

    @Override
    public @Nullable Settings endInterval() {
        if (remote == null) {
            return null;
        }
        notes = remote.notes();
        Settings changed = remote.isChangeDue() ? remote.change() : null;
        if (changed != null) {
            types = Types.usable(changed, health.log()::say);
        }
        return changed;
    }

    @Override
    public void accept(Batch batch) {
        sink.accept(
                notes.isEmpty()
                        ? batch
                        : batch.toBuilder()
                                .setAgent(batch.getAgent().toBuilder().addAllNotes(notes))
                                .build());
    }

    @Override
    public void close(long deadline) {
        sink.close(deadline);
    }
}
