package dev.dwell.agent;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.memory.LeakSampling;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.Samplers;
import dev.dwell.agent.sample.Types;
import dev.dwell.agent.slow.LongLockWaits;
import dev.dwell.protocol.v1.UnsampledWaits;
import java.util.Set;

/** The samplers' payloads, and the waits for locks that span the break between two of their runs. */
final class Profiles implements BatchPart {
    private static final int LONG_WAITS_A_BATCH = 20;

    private final Samplers samplers;
    private final LeakSampling leaks;
    private final LongLockWaits lockWaits;
    private final AppCode app;
    private long start;

    Profiles(Samplers samplers, LeakSampling leaks, LongLockWaits lockWaits, AppCode app) {
        this.samplers = samplers;
        this.leaks = leaks;
        this.lockWaits = lockWaits;
        this.app = app;
    }

    void start(Set<String> types) {
        lockWaits.look(samplers.lastBreak());
        samplers.start(leaks.typesFor(types));
        start = Ticker.now();
    }

    @Override
    public boolean tick() {
        if (samplers.recordsLocksInRuns()) {
            lockWaits.lookIfDue(samplers.lastBreak());
        } else {
            lockWaits.forget();
        }
        boolean early = leaks.tick();
        return samplers.tick() || early;
    }

    /** A wait spans the break if it is found both before and after it. */
    @Override
    public void addTo(BatchDraft draft) {
        boolean hadLocks = samplers.recordsLocksInRuns();
        if (hadLocks || (draft.nextTypes != null && draft.nextTypes.contains(Types.LOCK))) {
            lockWaits.look(samplers.lastBreak());
            lockWaits.expectBreak();
        }
        leaks.cut(draft.status);
        Set<String> next = draft.nextTypes == null ? null : leaks.typesFor(draft.nextTypes);
        long before = start;
        start = Ticker.now();
        // async-profiler reports a wait only when it ends. After a break, each batch gets its own part of the wait.
        // A break costs each thread its CPU time since its last sample, so the short waits of a busy lock get none.
        samplers.cut(draft, app, next, lockWaits.hasLongWait((start - before) / LONG_WAITS_A_BATCH));
        if (!hadLocks) {
            return;
        }
        lockWaits.look(samplers.lastBreak());
        UnsampledWaits waits = lockWaits.drain(before, start);
        draft.batch.setUnsampledWaits(waits);
        if (waits.getWaitsList().stream().anyMatch(wait -> wait.getLockClass().isEmpty())) {
            draft.status.addNotes(
                    Health.note(
                            "virtual-threads-monitor-class",
                            Types.LOCK,
                            "Some waits of virtual threads for monitors have their time and stack, but not the monitor's class"));
        }
    }
}
