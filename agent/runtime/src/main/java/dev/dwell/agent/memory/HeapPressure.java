package dev.dwell.agent.memory;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import java.util.List;

/** Halves the agent's limits on memory while it holds more than an eighth of the heap, or half as much as is free. */
public final class HeapPressure implements BatchPart {
    private static final List<Drop> OF_SLOW_REQUESTS =
            List.of(Drop.UNWATCHED_REQUESTS, Drop.SLOW_REQUESTS, Drop.SNAPSHOTS, Drop.HAND_OVERS);

    private final HeapBudgets budgets;
    private final Health health;
    private int halvings;

    /** Most of what is held goes only with the next batch, so until then holding too much is no reason to halve again. */
    private boolean awaitsBatch;

    private boolean couldDouble = true;
    private long dropsSeen;

    public HeapPressure(HeapBudgets budgets, Health health) {
        this.budgets = budgets;
        this.health = health;
    }

    @Override
    public boolean tick() {
        long allowed = Math.min(budgets.heapBytes / 8, budgets.freeBytes() / 2);
        long held = budgets.heldBytes();
        if (held > allowed && !awaitsBatch && halvings < HeapBudgets.MOST_HALVINGS) {
            halvings = Math.min(HeapBudgets.MOST_HALVINGS, budgets.halvings() + 1);
            budgets.setLeastHalvings(halvings);
            awaitsBatch = true;
        }
        couldDouble &= held < allowed / 2;
        return awaitsBatch;
    }

    @Override
    public void addTo(BatchDraft draft) {
        long drops = 0;
        for (Drop drop : OF_SLOW_REQUESTS) {
            drops += health.drops(drop);
        }
        if (budgets.halvings() > 0 && drops > dropsSeen) {
            draft.status.addNotes(
                    Health.note(
                            "heap-limits-lowered",
                            Health.SLOW,
                            "To leave the heap to the application, the agent kept fewer details of requests than its settings allow"));
        }
        dropsSeen = drops;
        if (couldDouble && halvings > 0) {
            budgets.setLeastHalvings(--halvings);
        }
        awaitsBatch = false;
        couldDouble = true;
    }
}
