package dev.dwell.formats.threaddump;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.dwell.core.BadInputException;
import dev.dwell.core.threads.ThreadDump;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code Thread.dump_to_file -format=json} as a stream, since it may hold a million virtual threads. */
final class JsonDumps {
    private static final Pattern START = Pattern.compile("\\{\\s*+\"threadDump\"");

    private JsonDumps() {}

    static List<ThreadDump> read(String text) {
        List<ThreadDump> dumps = new ArrayList<>();
        char[] letters = text.toCharArray();
        Matcher start = START.matcher(text);
        for (int from = 0; start.find(from); ) {
            try (JsonParser json =
                    new JsonFactory().createParser(letters, start.start(), letters.length - start.start())) {
                List<ThreadEntry> threads = new ArrayList<>();
                do {
                    if (json.nextToken() == JsonToken.START_OBJECT && isThread(json.getParsingContext())) {
                        threads.add(thread(json));
                    }
                } while (!json.getParsingContext().inRoot());
                if (!threads.isEmpty()) {
                    dumps.add(DumpAssembly.of(threads, List.of(), false, List.of()));
                }
                from = (int) Math.min(
                        letters.length,
                        start.start() + Math.max(1, json.currentLocation().getCharOffset()));
            } catch (IOException e) {
                throw new BadInputException("the thread dump's JSON is cut or malformed", e);
            }
        }
        return dumps;
    }

    private static boolean isThread(JsonStreamContext object) {
        return object.getParent().inArray()
                && "threads".equals(object.getParent().getParent().getCurrentName());
    }

    private static ThreadEntry thread(JsonParser json) throws IOException {
        ThreadEntry thread = new ThreadEntry();
        int depth = json.getParsingContext().getNestingDepth();
        String blocker = "";
        String owner = "";
        for (JsonToken token = json.nextToken();
                json.getParsingContext().getNestingDepth() >= depth;
                token = json.nextToken()) {
            JsonStreamContext place = json.getParsingContext();
            String field = place.inArray() ? place.getParent().getCurrentName() : place.getCurrentName();
            if (!token.isScalarValue() || token == JsonToken.VALUE_NULL || field == null) {
                continue;
            }
            String value = json.getText();
            switch (field) {
                case "tid" -> thread.id = value;
                case "name" -> thread.name = value;
                case "state" -> thread.state = value;
                case "virtual" -> thread.virtual = value.equals("true");
                case "stack" -> {
                    thread.addFrame(value);
                    // Before JDK 25 only its stack shows that a thread is virtual.
                    thread.virtual |= value.contains("java.lang.VirtualThread.run(");
                }
                case "locks" -> thread.holds(ThreadEntry.lockOf(value, ""));
                case "waitingOn" -> thread.waitsOn(ThreadEntry.lockOf(value, ""));
                case "blockedOn", "object", "parkBlocker" -> blocker = value;
                case "owner", "exclusiveOwnerThreadId" -> owner = value;
                default -> {}
            }
        }
        if (!blocker.isEmpty()) {
            thread.stopsAt(ThreadEntry.lockOf(blocker, owner));
        }
        return thread;
    }
}
