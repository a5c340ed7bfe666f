package dev.dwell.e2e.memory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The cases of {@link Leaks}, each with the finding, the method and the holder that are right for it. */
public enum LeakCase {
    STATIC_MAP("heap-leak", "Leaks.login", "Leaks.SESSIONS → HashMap"),
    LISTENERS("heap-leak", "Leaks.subscribe", "Leaks.LISTENERS → ArrayList"),
    THREAD_LOCAL("heap-leak", "Leaks.audit", "Thread.threadLocals → ArrayList"),
    QUEUE("heap-leak", "Leaks.enqueue", "Leaks.OUTBOX → LinkedBlockingQueue"),
    CLASS_LOADER("class-loader-leak", "Leaks.reload", ""),
    THREADS("thread-leak", "Leaks.spawn", ""),
    DEFLATER("native-leak", "Leaks.compress", ""),
    DIRECT("native-leak", "Leaks.buffer", ""),
    BOUNDED_CACHE("", "", ""),
    WARM_UP("", "", ""),
    SAWTOOTH("", "", ""),
    CLOSED_DEFLATER("", "", ""),
    FIRST_TOUCH("", "", "");

    private final String code;
    private final String method;
    private final String holder;

    LeakCase(String code, String method, String holder) {
        this.code = code;
        this.method = method;
        this.holder = holder;
    }

    public boolean leaks() {
        return !code.isEmpty();
    }

    /** How the path from a root begins; empty where there is none to find. */
    public String holder() {
        return holder;
    }

    /** Whether a report has this leak first, with its line in the message; or, for a healthy case, nothing. */
    public boolean isRight(JsonNode report) {
        JsonNode first = report.path("findings").path(0);
        return leaks()
                ? first.path("code").asText().equals(code)
                        && first.at("/evidence/line").asText().matches(".*\\." + method + ":\\d+")
                        && first.path("message")
                                .asText()
                                .contains(first.at("/evidence/line").asText())
                : report.path("findings").isEmpty();
    }

    /** Starts the program, which knows nothing of Dwell, and runs {@code dwell memory} on it. */
    public JsonNode watch(Jdk jdk, String collector, String duration, String... options) {
        Jvm jvm = Jvm.on(jdk).options("-XX:+Use" + collector + "GC", "-Xmx256m");
        if (this == FIRST_TOUCH) {
            jvm.options("-Xms2g", "-Xmx2g");
        }
        try (Child program =
                jvm.start(Leaks.class, name().toLowerCase(Locale.ROOT).replace('_', '-'))) {
            program.awaitOutput("ready");
            return Cli.json(Stream.concat(Stream.of("memory", program.pid(), "-d", duration), Arrays.stream(options))
                    .toArray());
        }
    }
}
