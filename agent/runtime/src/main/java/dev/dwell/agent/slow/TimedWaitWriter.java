package dev.dwell.agent.slow;

import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.lock.TimedWait;
import dev.dwell.agent.lock.WaitSample;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.UnsampledWait;
import dev.dwell.protocol.v1.UnsampledWaits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds to a batch the waits for locks that hooks timed, and reads the stacks of those that go on. */
final class TimedWaitWriter {
    private final LockTimer timer;
    private final StackReader stacks;
    private final PauseBudget budget;

    TimedWaitWriter(LockTimer timer, StackReader stacks, PauseBudget budget) {
        this.timer = timer;
        this.stacks = stacks;
        this.budget = budget;
    }

    void write(long start, long end, StackTreeWriter tree, UnsampledWaits.Builder all) {
        List<WaitSample> open = timer.cutOpen(end);
        readStacks(open);
        open.forEach(sample -> all.addWaits(describe(sample, start, tree)));
        timer.drainEnded().forEach(sample -> all.addWaits(describe(sample, start, tree)));
    }

    /** Nameless virtual threads share one name, as in JFR's samples. */
    static String nameOf(Thread thread) {
        return thread.getName().isEmpty() && Lane.isVirtual(thread)
                ? "[virtual]"
                : LockOwners.nameOf(thread.getName(), thread.getId());
    }

    private void readStacks(List<WaitSample> open) {
        Map<Long, @Nullable Thread> wanted = new HashMap<>();
        for (WaitSample sample : open) {
            if (sample.wait.stack() == null) {
                wanted.put(sample.wait.thread.getId(), sample.wait.thread);
            }
        }
        Map<Long, ThreadView> views = stacks.read(wanted, budget, true);
        for (WaitSample sample : open) {
            ThreadView view = views.get(sample.wait.thread.getId());
            if (view != null && view.stack != null && !sample.wait.hasEnded()) {
                sample.wait.setStack(view.stack);
            }
        }
    }

    private static UnsampledWait.Builder describe(WaitSample sample, long start, StackTreeWriter tree) {
        TimedWait wait = sample.wait;
        long from = Math.max(start, sample.from);
        UnsampledWait.Builder part = UnsampledWait.newBuilder()
                .setThread(nameOf(wait.thread))
                .setLockClass(wait.lockClass == null ? "" : wait.lockClass.getName())
                .setMonitor(wait.lockClass == null)
                .setStack(tree.add(wait.stack()))
                .setOffsetNanos(from - start)
                .setDurationNanos(Math.max(1, sample.until - from))
                .setWeightNanos(sample.weightNanos);
        return wait.task == null ? part : part.setRequest(wait.task.request.describe());
    }
}
