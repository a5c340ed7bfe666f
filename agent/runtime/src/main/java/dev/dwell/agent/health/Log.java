package dev.dwell.agent.health;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** One line for each thing that is wrong. No logging library: those belong to the application. */
public final class Log {
    private static final long REPEAT_AFTER_NANOS = 3_600_000_000_000L;

    private final Map<String, Long> lastSaid = new HashMap<>();
    private final Consumer<String> destination;

    public Log(Consumer<String> destination) {
        this.destination = destination;
    }

    public void say(String message) {
        destination.accept(message.replace('\n', ' ').replace('\r', ' '));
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
