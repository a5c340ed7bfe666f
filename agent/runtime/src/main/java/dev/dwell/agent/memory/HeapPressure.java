package dev.dwell.agent.memory;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Halves the agent's limits on memory while it holds more than an eighth of the heap, or half as much as is free. A heap that is
 * filling makes requests slow, so the agent has most to remember just when there is least room. It therefore also halves them
 * ahead of need: once for a heap that is three quarters full, and again each time the free part halves.
 */
public final class HeapPressure implements BatchPart {
    private static final int MOST_HALVINGS = 4;
    private static final List<Drop> OF_SLOW_REQUESTS =
            List.of(Drop.UNWATCHED_REQUESTS, Drop.SLOW_REQUESTS, Drop.SNAPSHOTS, Drop.HAND_OVERS);

    private final HeapBudgets budgets;
    private final long heapBytes;
    private final LongSupplier liveBytes;
    private final Health health;

    /** Most of what is held goes only with the next batch, so until then holding too much is no reason to halve again. */
    private boolean awaitsBatch;

    private boolean couldDouble = true;
    private long dropsSeen;

    /** @param liveBytes what the last collection of the old generation left; negative before the first */
    public HeapPressure(HeapBudgets budgets, long heapBytes, LongSupplier liveBytes, Health health) {
        this.budgets = budgets;
        this.heapBytes = heapBytes;
        this.liveBytes = liveBytes;
        this.health = health;
    }

    @Override
    public boolean tick() {
        long free = freeBytes();
        long allowed = Math.min(heapBytes / 8, free / 2);
        long held = budgets.heldBytes();
        int before = budgets.halvings();
        int wanted = held > allowed && !awaitsBatch ? Math.min(MOST_HALVINGS, before + 1) : before;
        budgets.setHalvings(Math.max(wanted, halvingsFor(free)));
        awaitsBatch |= held > allowed && budgets.halvings() > before;
        couldDouble &= held < allowed / 2;
        return awaitsBatch;
    }

    @Override
    public void addTo(BatchDraft draft) {
        int halvings = budgets.halvings();
        long drops = 0;
        for (Drop drop : OF_SLOW_REQUESTS) {
            drops += health.drops(drop);
        }
        if (halvings > 0 && drops > dropsSeen) {
            draft.status.addNotes(
                    Health.note(
                            "heap-limits-lowered",
                            Health.SLOW,
                            "To leave the heap to the application, the agent kept fewer details of requests than its settings allow"));
        }
        dropsSeen = drops;
        if (couldDouble && halvings > halvingsFor(freeBytes())) {
            budgets.setHalvings(halvings - 1);
        }
        awaitsBatch = false;
        couldDouble = true;
    }

    private long freeBytes() {
        return heapBytes - Math.max(0, liveBytes.getAsLong());
    }

    private int halvingsFor(long free) {
        int halvings = 0;
        while (halvings < MOST_HALVINGS && free < (heapBytes >> (2 + halvings))) {
            halvings++;
        }
        return halvings;
    }
}
