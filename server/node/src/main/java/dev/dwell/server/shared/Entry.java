package dev.dwell.server.shared;

import java.time.Duration;

/** One fact, which lapses by itself. Of those with one key, the last written counts. */
public record Entry(String key, String value, long writtenMs, long expiresMs) {
    /** No entry lasts longer. */
    public static final Duration LONGEST = Duration.ofDays(31);

    public static Entry later(Entry one, Entry other) {
        return other.writtenMs > one.writtenMs ? other : one;
    }
}
