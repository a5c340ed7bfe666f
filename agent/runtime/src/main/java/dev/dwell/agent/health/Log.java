package dev.dwell.agent.health;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One line on standard error for each thing that is wrong. No logging library: those belong to the application. */
public final class Log {
    private static final long REPEAT_AFTER_NANOS = 3_600_000_000_000L;

    private final Map<String, Long> lastSaid = new HashMap<>();
    private final @Nullable Consumer<String> destination;

    /** With no destination, lines go to whatever {@code System.err} is at the time. */
    public Log(@Nullable Consumer<String> destination) {
        this.destination = destination;
    }

    public void say(String message) {
        String line = message.replace('\n', ' ').replace('\r', ' ');
        if (destination == null) {
            System.err.println("dwell: " + line);
        } else {
            destination.accept(line);
        }
    }

    /** Says it unless this topic was spoken of within the last hour. */
    public void sayOnce(String topic, String message) {
        synchronized (lastSaid) {
            long now = System.nanoTime();
            Long last = lastSaid.get(topic);
            if (last != null && now - last < REPEAT_AFTER_NANOS) {
                return;
            }
            lastSaid.put(topic, now);
        }
        say(message);
    }
}
