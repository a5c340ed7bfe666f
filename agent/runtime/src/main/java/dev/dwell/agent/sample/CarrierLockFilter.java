package dev.dwell.agent.sample;

import dev.dwell.agent.request.Ticker;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrType;
import dev.dwell.jfr.rewrite.JfrRewriter;
import java.util.Map;

/** Takes out of async-profiler's chunk the lock samples on carriers that hooks have timed in its place. */
final class CarrierLockFilter implements JfrRewriter.Filter {
    private final Map<String, String> typeByEvent;
    private final Mounts mounts;
    private long removed;

    CarrierLockFilter(Map<String, String> typeByEvent, Mounts mounts) {
        this.typeByEvent = typeByEvent;
        this.mounts = mounts;
    }

    @Override
    public boolean keeps(JfrChunk chunk, JfrEvents event) throws JfrException {
        JfrType type = event.type();
        if (!mounts.hasCarriers() || !Types.LOCK.equals(typeByEvent.get(type.name()))) {
            return true;
        }
        int time = type.indexOf("startTime");
        int duration = type.indexOf("duration");
        int thread = type.indexOf("eventThread");
        long[] values = event.read(type, Math.max(time, Math.max(duration, thread)) + 1);
        long start = Ticker.fromNanoTime(values[time]);
        long end = start + values[duration];
        boolean kept =
                mounts.keepsLockSample(chunk.number(type.field(thread), values[thread], "javaThreadId"), start, end);
        removed += kept ? 0 : 1;
        return kept;
    }

    long removed() {
        return removed;
    }
}
