package dev.dwell.agent;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.export.RollingFiles;
import dev.dwell.agent.export.ServerSink;
import dev.dwell.agent.export.Sink;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.sample.Types;
import dev.dwell.protocol.v1.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A destination from the settings, which gets batches for the rest of the JVM's life. */
final class Destination implements Subscriber {
    private final Sink sink;
    private final Set<String> types;

    Destination(Sink sink, Set<String> types) {
        this.sink = sink;
        this.types = types;
    }

    /** Those that the settings name. */
    static List<Subscriber> all(Settings settings, Health health) {
        Set<String> types = Types.usable(settings.list(Setting.EVENTS), health.log()::say);
        List<Subscriber> all = new ArrayList<>();
        if (settings.has(Setting.SERVER)) {
            all.add(new Destination(new ServerSink(settings, health), types));
        }
        if (settings.has(Setting.FILE)) {
            Path folder = Path.of(settings.text(Setting.FILE));
            all.add(new Destination(new RollingFiles(folder, settings.number(Setting.FILE_SIZE), health), types));
        }
        return all;
    }

    @Override
    public Set<String> types() {
        return types;
    }

    @Override
    public void accept(Batch batch) {
        sink.accept(batch);
    }

    @Override
    public void close(long deadline) {
        sink.close(deadline);
    }
}
