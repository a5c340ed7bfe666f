package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.slow.CallPath;
import dev.dwell.formats.ReadOptions;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.ScopedRequest;
import dev.dwell.protocol.v1.UnsampledWait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds to a lock profile the waits that the agent timed itself, as if they were its sampler's events. */
final class LockWaitRows {
    /** Bounds the work that a batch can ask for. It is 8,192 waits of 8,192 frames, far more than the agent's budgets let it read. */
    private static final long MAX_FRAMES = 8192L * 8192;

    private LockWaitRows() {}

    private static long part(long amount, double share) {
        return share == 1 ? amount : Math.round(amount * share);
    }

    static void add(Batch batch, Signal signal, ReadOptions options, Stacks.Builder stacks, ProfileBuilder profile) {
        List<@Nullable CallPath> paths =
                SlowFragments.paths(batch.getUnsampledWaits().getStacks());
        TimeRange range = options.range(batch.getStartUnixNanos());
        long frames = 0;
        for (UnsampledWait wait : batch.getUnsampledWaits().getWaitsList()) {
            long start = batch.getStartUnixNanos() + wait.getOffsetNanos();
            long end = start + wait.getDurationNanos();
            if ((wait.getOffsetNanos()
                                    | wait.getDurationNanos()
                                    | wait.getWeightNanos()
                                    | start
                                    | end
                                    | wait.getStack())
                            < 0
                    || wait.getStack() >= paths.size()
                    || frames > MAX_FRAMES) {
                throw new BadInputException("the batch's waits for locks are malformed");
            }
            long nanos = range.overlap(start, end);
            if (nanos > 0 && signal.events().contains(wait.getMonitor() ? "jdk.JavaMonitorEnter" : "jdk.ThreadPark")) {
                List<CallPath.Site> sites = CallPath.rootFirst(paths.get(wait.getStack()));
                frames += sites.size();
                int node = Stacks.ROOT;
                for (int depth = 0; depth < sites.size(); depth++) {
                    Frame frame = sites.get(depth).frame();
                    int line = options.lines().of(frame.line(), depth == sites.size() - 1);
                    node = stacks.child(node, new Frame(frame.name(), line, frame.kind()));
                }
                int context = profile.contextId(contextOf(wait));
                long weight = wait.getWeightNanos() == 0
                        ? nanos
                        : part(wait.getWeightNanos(), (double) nanos / wait.getDurationNanos());
                profile.add(node, context, weight, 1, Math.max(start, range.from()));
            }
        }
    }

    private static Context contextOf(UnsampledWait wait) {
        ScopedRequest request = wait.getRequest();
        return new Context(
                wait.getThread(),
                "",
                FrameNames.className(wait.getLockClass()),
                request.getName(),
                request.getTraceId(),
                request.getLabelsMap());
    }
}
