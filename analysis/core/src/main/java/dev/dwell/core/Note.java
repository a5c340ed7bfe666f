package dev.dwell.core;

import org.jspecify.annotations.Nullable;

/** Something that weakens a result. The code is stable; the message is for people. */
public record Note(String code, String message) {
    // Spelled out because a record's own versions cost tens of milliseconds to link, on every command's start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Note that && code.equals(that.code) && message.equals(that.message);
    }

    @Override
    public int hashCode() {
        return code.hashCode() * 31 + message.hashCode();
    }
}
