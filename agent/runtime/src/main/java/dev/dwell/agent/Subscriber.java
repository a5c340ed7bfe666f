package dev.dwell.agent;

import dev.dwell.agent.config.Settings;
import dev.dwell.agent.export.Sink;
import dev.dwell.agent.memory.LeakSearch;
import dev.dwell.protocol.v1.AgentNote;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Somebody who gets batches: the server, the rolling files, or one {@code dwell record}. */
interface Subscriber extends Sink {
    /** The profile types that it wants. */
    Set<String> types();

    /** From now on it gets batches. {@code recorded} is what the samplers could give, and the notes say why not more. */
    default void started(Set<String> recorded, Collection<AgentNote> notes) {}

    /** Null unless it wants to see what stays alive of what is allocated while it is there. */
    default @Nullable LeakSearch leakSearch() {
        return null;
    }

    /** Whether the interval should end, so that other settings come into force. */
    default boolean wantsOtherSettings() {
        return false;
    }

    /** Called before each of its batches is made. Gives the next interval's settings, and its types change, or null if they stay. */
    default @Nullable Settings endInterval() {
        return null;
    }

    /** Asked several times a second. */
    default boolean isFinished() {
        return false;
    }
}
