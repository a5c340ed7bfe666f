package dev.dwell.agent;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.health.StandardError;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.jvm.Metaspace;
import dev.dwell.agent.jvm.Privileged;
import dev.dwell.agent.sample.AsyncLibrary;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the argument of each {@code -javaagent} or attach. One profiler serves all of them. */
public final class Agent implements Consumer<String> {
    private final String version;
    private final Internals internals;
    private final AsyncLibrary library;
    private @Nullable Profiler profiler;
    private boolean configured;

    public Agent(Instrumentation instrumentation, String version) {
        this.version = version;
        this.internals = new Internals(instrumentation);
        this.library = new AsyncLibrary(internals);
    }

    @Override
    public void accept(String arguments) {
        Privileged.get(() -> {
            take(arguments);
            return null;
        });
    }

    private void take(String arguments) {
        try {
            if (arguments.startsWith(RecordFolder.ARGUMENT)) {
                record(new RecordSession(Path.of(arguments.substring(RecordFolder.ARGUMENT.length()))));
            } else {
                configure(new Settings(arguments, System.getProperties(), System.getenv()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void configure(Settings settings) throws InterruptedException {
        Log log = new Log(StandardError::print);
        if (configured) {
            log.say("The agent is already running: ignoring its second -javaagent");
            return;
        }
        if (!settings.has(Setting.SERVER) && !settings.has(Setting.FILE)) {
            // A wrong dwell.server is the likeliest reason, and one line is enough for both.
            String cause = settings.problems().isEmpty() ? "" : ". " + String.join(". ", settings.problems());
            log.say("The agent is off: set dwell.server or dwell.file" + cause);
            return;
        }
        for (String problem : settings.problems()) {
            log.say(problem);
        }
        if (Identity.hasTracerFile(System.getProperties(), System.getenv())) {
            log.say(
                    "OpenTelemetry's spans are not followed: its declarative configuration file leaves out Dwell's bridge");
        }
        configured = true;
        if (profiler == null || !profiler.add(settings)) {
            Profiler fresh = replace(settings, new Log(new StandardError()));
            fresh.add(settings);
            fresh.start();
            if (settings.flag(Setting.START_WAIT)) {
                fresh.awaitStart();
            }
        }
    }

    private void record(RecordSession session) throws InterruptedException {
        if (profiler != null && profiler.add(session)) {
            return;
        }
        // Before the hooks take their share. At the JVM's start this is left to the profiler's thread, to spare main.
        String shortage = Metaspace.shortage(Metaspace.AGENT_MEGABYTES);
        if (shortage != null) {
            session.warn(shortage);
            session.close(System.nanoTime());
            return;
        }
        Profiler fresh = replace(session.settings(), new Log(session::warn));
        fresh.add(session);
        fresh.start();
    }

    private Profiler replace(Settings settings, Log log) throws InterruptedException {
        if (profiler != null) {
            profiler.awaitEnd();
        }
        profiler = new Profiler(new Run(settings, version, internals, library, log), library);
        return profiler;
    }
}
