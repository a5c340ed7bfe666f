package dev.dwell.jfr;

/** Tells which thread was sampled when, without resolving any stack. */
public final class SampleTimes {
    public interface Visitor {
        /** @param javaThreadId 0 or less for a thread that Java does not know */
        void sample(String eventName, long javaThreadId, long unixNanos);
    }

    private SampleTimes() {}

    /** Reads the current event, if it has a time. The chunk's pools must be indexed. */
    public static void visit(JfrChunk chunk, JfrEvents event, Visitor visitor) throws JfrException {
        JfrType type = event.type();
        int time = type.indexOf("startTime");
        if (time >= 0) {
            int thread = type.indexOf("sampledThread", "eventThread");
            long[] values = event.read(type, Math.max(time, thread) + 1);
            long id = thread < 0 ? 0 : chunk.number(type.field(thread), values[thread], "javaThreadId");
            visitor.sample(type.name(), id, chunk.header().unixNanos(values[time]));
        }
    }
}
