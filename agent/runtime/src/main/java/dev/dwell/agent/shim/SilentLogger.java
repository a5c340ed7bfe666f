package dev.dwell.agent.shim;

import java.util.logging.Level;

/** Replaces {@code java.util.logging.Logger}, whose first use stops an application from installing its own LogManager. */
public final class SilentLogger {
    private static final SilentLogger INSTANCE = new SilentLogger();

    private SilentLogger() {}

    public static SilentLogger getLogger(String name) {
        return INSTANCE;
    }

    public boolean isLoggable(Level level) {
        return false;
    }

    public void log(Level level, String message) {}

    public void log(Level level, String message, Throwable thrown) {}

    public void fine(String message) {}

    public void warning(String message) {}
}
