package dev.dwell.agent.lock;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.BoundedQueue;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.request.Slots;
import dev.dwell.agent.request.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Hooks tell it of waits, and the profiler's thread takes samples of them from it. It takes no lock. */
public final class LockTimer {
    private static final int MAX_OPEN = 1 << 14;
    private static final int MAX_PROBES = 4;
    private static final int MAX_SAMPLES = 4096;
    private static final int MAX_OPEN_SAMPLES = 64;

    /** A shorter one only spun, which the CPU profile shows. */
    private static final long SHORTEST_NANOS = 2_000;

    /** A younger wait is left whole for the next batch, as it may end before its stack is read. */
    private static final long OLD_NANOS = 100_000_000;

    private static final long STARTING = Long.MAX_VALUE;
    private static final long OFF = 0;

    private final Slots<TimedWait> open = new Slots<>(MAX_OPEN);
    private final BoundedQueue<WaitSample> ended = new BoundedQueue<>(MAX_SAMPLES);
    private final WaitSampler sampler;
    private final LongSupplier clock;
    private final Health health;

    /** From when waiting counts. While the samplers start, waits are followed already, since one may never end. */
    private volatile long since = STARTING;

    public LockTimer(LongSupplier clock, HeapBudgets budgets, Health health) {
        this.sampler = new WaitSampler(budgets);
        this.clock = clock;
        this.health = health;
    }

    public boolean isOn() {
        return since != OFF;
    }

    /** For the profiler's thread. */
    public void setOn(boolean on) {
        if (!on) {
            since = OFF;
            ended.drain();
        } else if (since == OFF || since == STARTING) {
            since = clock.getAsLong();
        }
    }

    /** @param lockClass null for a monitor */
    public TimedWait begin(Thread thread, @Nullable Class<?> lockClass, @Nullable Task task) {
        TimedWait wait = new TimedWait(thread, lockClass, task, clock.getAsLong());
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = ThreadLocalRandom.current().nextInt(MAX_OPEN);
            if (open.get(slot) == null && open.compareAndSet(slot, null, wait)) {
                wait.slot = slot;
                return wait;
            }
        }
        health.dropped(Drop.OPEN_LOCK_WAITS, 1);
        return wait;
    }

    /** @param setStack is called if the wait is picked as a sample */
    public void end(TimedWait wait, Consumer<TimedWait> setStack) {
        long counted = since;
        long from = Math.max(counted, wait.end());
        long now = clock.getAsLong();
        if (wait.slot >= 0) {
            open.lazySet(wait.slot, null);
        }
        long weight = counted == OFF || now - from < SHORTEST_NANOS ? 0 : sampler.weigh(now - from);
        if (weight > 0) {
            setStack.accept(wait);
            sampler.charge(wait.stackBytes());
            if (!ended.offer(new WaitSample(wait, from, now, weight))) {
                health.dropped(Drop.LOCK_SAMPLES, 1);
            }
        }
    }

    /** Samples of the waits that have ended since the last call. They have their stacks. */
    public List<WaitSample> drainEnded() {
        List<WaitSample> samples = ended.drain();
        sampler.restart();
        return samples;
    }

    /** Samples of what is new about the waits that go on. Of many, some stand for all, in proportion to their length. */
    public List<WaitSample> cutOpen(long now) {
        List<WaitSample> parts = new ArrayList<>();
        long total = 0;
        for (int slot = open.nextTaken(0); slot < MAX_OPEN; slot = open.nextTaken(slot + 1)) {
            TimedWait wait = open.get(slot);
            long start = wait == null ? 0 : wait.cut(now - OLD_NANOS, now);
            long from = Math.max(since, start);
            if (wait != null && start != 0 && from < now) {
                parts.add(new WaitSample(wait, from, now, now - from));
                total += now - from;
            }
        }
        return parts.size() <= MAX_OPEN_SAMPLES ? parts : thin(parts, total / MAX_OPEN_SAMPLES);
    }

    private static List<WaitSample> thin(List<WaitSample> parts, long intervalNanos) {
        List<WaitSample> picked = new ArrayList<>();
        long sum = 0;
        for (WaitSample part : parts) {
            sum += part.weightNanos;
            if (sum >= intervalNanos) {
                picked.add(new WaitSample(part.wait, part.from, part.until, sum - sum % intervalNanos));
                sum %= intervalNanos;
            }
        }
        return picked;
    }
}
