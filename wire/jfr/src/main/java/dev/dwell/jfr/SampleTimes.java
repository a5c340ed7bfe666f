package dev.dwell.jfr;

import java.util.Set;

/** Tells which thread was sampled when, without resolving any stack. */
public final class SampleTimes {
    public interface Visitor {
        /** @param javaThreadId 0 or less for a thread that Java does not know */
        void sample(String eventName, long javaThreadId, long unixNanos);
    }

    private SampleTimes() {}

    public static void scan(byte[] chunks, Set<String> eventNames, Visitor visitor) throws JfrException {
        for (JfrChunk chunk : JfrChunk.all(chunks)) {
            chunk.indexPools();
            for (JfrEvents events = chunk.events(); events.next(); ) {
                JfrType type = events.type();
                int time = eventNames.contains(type.name()) ? type.indexOf("startTime") : -1;
                if (time >= 0) {
                    int thread = type.indexOf("sampledThread", "eventThread");
                    long[] values = events.read(type, Math.max(time, thread) + 1);
                    long id = thread < 0 ? 0 : chunk.number(type.field(thread), values[thread], "javaThreadId");
                    visitor.sample(type.name(), id, chunk.header().unixNanos(values[time]));
                }
            }
        }
    }
}
