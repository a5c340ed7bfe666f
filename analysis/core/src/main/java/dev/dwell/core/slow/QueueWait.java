package dev.dwell.core.slow;

import dev.dwell.core.call.CallText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The time for which one pool's queue held a request up with one kind of task.
 *
 * @param pool null for a new thread, or if unknown
 * @param task the work's class; the request's name if it waited in its server's own queue; null if unknown
 * @param busyWith what the pool's threads were doing meanwhile, the commonest first
 */
public record QueueWait(@Nullable String pool, @Nullable String task, double waitedMs, List<Work> busyWith) {
    /**
     * @param frame the application's nearest frame, with its line
     * @param request the request that the thread served
     * @param share of all that was seen
     */
    public record Work(@Nullable String frame, @Nullable String request, double share) {
        /** Completes "the pool was busy ...". */
        public String inWords() {
            String serving = request == null ? "" : "serving " + request;
            return frame == null
                    ? serving
                    : "in " + CallText.shortCaller(frame) + (serving.isEmpty() ? "" : ", " + serving);
        }
    }
}
