package dev.dwell.agent;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.export.BatchFile;
import dev.dwell.agent.memory.LeakSearch;
import dev.dwell.agent.sample.Types;
import dev.dwell.protocol.RecordFolder;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.Batch;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The agent's side of one {@code dwell record}. They talk through the files that {@link RecordFolder} names. */
final class RecordSession implements Subscriber {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Path request;
    private final OutputStream status;
    private final Properties asked = new Properties();
    private final long durationNanos;
    private final Set<String> types;
    private final @Nullable LeakSearch leakSearch;
    private final BatchFile file;
    private long start = System.nanoTime();
    private boolean failed;

    RecordSession(Path folder) throws IOException {
        request = folder.resolve(RecordFolder.REQUEST);
        // Kept open, since the JVM may run out of file descriptors while it is recorded.
        status = new FileOutputStream(folder.resolve(RecordFolder.STATUS).toFile(), true);
        try (InputStream in = new FileInputStream(request.toFile())) {
            asked.load(in);
        }
        durationNanos = Long.parseLong(asked.getProperty(RecordFolder.DURATION_NANOS, "0"));
        Object collections = asked.remove(RecordFolder.COLLECTIONS);
        types = Types.usable(settings(), this::warn);
        leakSearch = types.remove(Types.HEAP)
                ? new LeakSearch(
                        durationNanos,
                        LeakSearch.Collections.valueOf(collections == null ? "NONE" : collections.toString()),
                        settings().flag(Setting.HEAP_PATHS))
                : null;
        if (leakSearch != null) {
            types.add(Types.ALLOC);
        }
        file = new BatchFile(folder.resolve(RecordFolder.RECORDING));
    }

    /** The settings for when no agent is running yet. What the JVM says about its own code and its seccomp filter still applies. */
    Settings settings() {
        Settings own = new Settings("", System.getProperties(), System.getenv());
        for (Setting setting :
                List.of(Setting.HOOKS, Setting.REQUEST_METHODS, Setting.APP_PACKAGES, Setting.PERF_ALLOWED)) {
            asked.putIfAbsent(setting.property(), own.text(setting));
        }
        return new Settings("", asked, Map.of());
    }

    void warn(String message) {
        tell(RecordFolder.WARNING + message.replace('\n', ' '));
    }

    @Override
    public Set<String> types() {
        return types;
    }

    @Override
    public @Nullable LeakSearch leakSearch() {
        return leakSearch;
    }

    @Override
    public void started(Set<String> recorded, Collection<AgentNote> notes) {
        start = System.nanoTime();
        notes.stream()
                .filter(note -> note.getCode().equals("event-refused") && types.contains(note.getType()))
                .forEach(note -> warn(note.getMessage()));
        String sampled = types.stream().filter(recorded::contains).collect(Collectors.joining(","));
        tell(RecordFolder.STARTED + sampled + (leakSearch != null && recorded.contains(Types.ALLOC) ? ",heap" : ""));
    }

    /** The command ends the recording by deleting its request; the time limit is for a command that was killed. */
    @Override
    public boolean isFinished() {
        return failed || System.nanoTime() - start > durationNanos + GRACE_NANOS || !Files.exists(request);
    }

    @Override
    public void accept(Batch batch) {
        try {
            file.append(batch);
        } catch (IOException e) {
            failed = true;
            warn("The JVM cannot write the recording: " + e.getMessage());
        }
    }

    @Override
    public void close(long deadline) {
        try {
            file.close();
        } catch (IOException e) {
            warn("The JVM cannot write the recording: " + e.getMessage());
        }
        tell(RecordFolder.DONE);
        try {
            status.close();
        } catch (IOException e) {
            // Nobody is left to tell.
        }
    }

    private void tell(String line) {
        try {
            status.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            failed = true;
        }
    }
}
