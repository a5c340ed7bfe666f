package dev.dwell.agent.config;

import org.jspecify.annotations.Nullable;

/** Every setting, with its default and its limits. */
public enum Setting {
    SERVER("server", Kind.URL, ""),
    TOKEN("token", Kind.TOKEN, ""),
    REMOTE("remote", Kind.FLAG, "true"),
    TLS_CA("tls.ca", Kind.TEXT, ""),
    FILE("file", Kind.TEXT, ""),
    FILE_SIZE("file.size", Kind.SIZE, "256MB", "64KB", "1024GB"),
    SERVICE("service", Kind.TEXT, ""),
    LABELS("labels", Kind.PAIRS, ""),
    APP_PACKAGES("app.packages", Kind.TEXT, ""),
    LINK_URL("link.url", Kind.URL, ""),
    EVENTS("events", Kind.TEXT, "cpu,alloc,lock"),
    CPU_ENGINE("cpu.engine", Kind.ENGINE, "auto"),
    CPU_INTERVAL("cpu.interval", Kind.DURATION, "10ms", "1ms", "1s"),
    PERF_ALLOWED("perf.allowed", Kind.FLAG, "false"),
    HEAP_AUTO("heap.auto", Kind.FLAG, "true"),
    HEAP_PATHS("heap.paths", Kind.FLAG, "false"),
    UPLOAD_INTERVAL("upload.interval", Kind.DURATION, "10s", "200ms", "5m"),
    BUFFER_SIZE("buffer.size", Kind.SIZE, "16MB", "1KB", "1GB"),
    HOOKS("hooks", Kind.TEXT, "all"),
    REQUEST_METHODS("request.methods", Kind.METHODS, ""),
    SLOW_THRESHOLD("slow.threshold", Kind.DURATION, "auto", "1ms", "1h"),
    SLOW_THRESHOLDS("slow.thresholds", Kind.THRESHOLDS, ""),
    SLOW_EXCLUDE("slow.exclude", Kind.TEXT, ""),
    SLOW_TICK("slow.tick", Kind.DURATION, "100ms", "10ms", "10s"),
    SLOW_INTERVAL("slow.interval", Kind.DURATION, "", "10ms", "1m"),
    SLOW_QUEUE_SIZE("slow.queue.size", Kind.COUNT, "32768", "1", "1048576"),
    SLOW_MAX_ACTIVE("slow.max.active", Kind.COUNT, "256", "1", "16384"),
    SLOW_MAX_EXPORTS("slow.max.exports", Kind.COUNT, "1000", "1", "16384"),
    START_WAIT("start.wait", Kind.FLAG, "false"),
    EXIT_WAIT("exit.wait", Kind.DURATION, "2s", "200ms", "5m"),
    TMP_DIR("tmp.dir", Kind.TEXT, "");

    enum Kind {
        TEXT,
        TOKEN,
        URL,
        PAIRS,
        THRESHOLDS,
        METHODS,
        ENGINE,
        FLAG,
        DURATION,
        SIZE,
        COUNT
    }

    final String key;
    final Kind kind;
    final String fallback;
    final String least;
    final String most;

    Setting(String key, Kind kind, String fallback) {
        this(key, kind, fallback, "", "");
    }

    Setting(String key, Kind kind, String fallback, String least, String most) {
        this.key = key;
        this.kind = kind;
        this.fallback = fallback;
        this.least = least;
        this.most = most;
    }

    /** Such as {@code dwell.slow.threshold}. */
    public String property() {
        return "dwell." + key;
    }

    /** Such as {@code DWELL_SLOW_THRESHOLD}. */
    String variable() {
        return "DWELL_" + name();
    }

    /** Finds a setting by its property name, with or without the prefix. */
    static @Nullable Setting named(String name) {
        for (Setting setting : values()) {
            if (name.equals(setting.key) || name.equals(setting.property())) {
                return setting;
            }
        }
        return null;
    }
}
