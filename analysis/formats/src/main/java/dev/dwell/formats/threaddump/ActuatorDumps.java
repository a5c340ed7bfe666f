package dev.dwell.formats.threaddump;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.BadInputException;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the JSON of Spring Boot's actuator, which is a list of {@code ThreadInfo}. */
final class ActuatorDumps {
    private ActuatorDumps() {}

    static List<ThreadDump> read(String text) {
        List<ThreadDump> dumps = new ArrayList<>();
        int start = text.lastIndexOf('{', Math.max(0, text.indexOf("\"threads\"")));
        try (JsonParser json = new ObjectMapper().createParser(text.substring(Math.max(0, start)))) {
            JsonNode dump = json.readValueAsTree();
            List<ThreadEntry> threads = dump.findParents("threadName").stream()
                    .map(ActuatorDumps::thread)
                    .toList();
            if (!threads.isEmpty()) {
                dumps.add(DumpAssembly.of(threads, List.of(), false, List.of()));
            }
        } catch (IOException e) {
            throw new BadInputException("the thread dump's JSON is cut or malformed", e);
        }
        return dumps;
    }

    private static ThreadEntry thread(JsonNode info) {
        ThreadEntry thread = new ThreadEntry();
        thread.name = info.path("threadName").asText();
        thread.id = info.path("threadId").asText();
        thread.state = info.path("threadState").asText(thread.state);
        for (JsonNode frame : info.path("stackTrace")) {
            String file =
                    frame.path("fileName").isTextual() ? frame.path("fileName").asText() : null;
            thread.addFrame(new StackTraceElement(
                            frame.path("className").asText(),
                            frame.path("methodName").asText(),
                            file,
                            frame.path("lineNumber").asInt(-1))
                    .toString());
        }
        Stream.of("lockedMonitors", "lockedSynchronizers")
                .flatMap(list -> info.path(list).valueStream())
                .forEach(lock -> thread.holds(lock(lock, "")));
        if (info.path("lockInfo").isObject()) {
            thread.stopsAt(lock(
                    info.path("lockInfo"),
                    info.path("lockOwnerId").asLong() > 0
                            ? info.path("lockOwnerId").asText()
                            : ""));
        }
        return thread;
    }

    private static DumpedThread.Lock lock(JsonNode lock, String ownerId) {
        return ThreadEntry.lockOf(
                lock.path("className").asText() + "@"
                        + Integer.toHexString(lock.path("identityHashCode").asInt()),
                ownerId);
    }
}
