package dev.dwell.agent.slow;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.pool.EventLoop;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.LoopBlock;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.protocol.v1.SlowPause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Notices event loops that stay in one piece of work from tick to tick. Its ends are known to half a tick. */
final class LoopWatch {
    private static final long BLOCKED_NANOS = 100_000_000;
    private static final long FIRST_LOOK_NANOS = 40_000_000;
    private static final long LOOK_EVERY_NANOS = 100_000_000;
    private static final int MAX_SIGHTINGS = 100;
    private static final int MAX_BLOCKS = 100;

    private final Pools pools;
    private final GcPauses gcPauses;
    private final Map<EventLoop, Block> current = new HashMap<>();
    private final List<Block> ended = new ArrayList<>();
    private long lastTick = Ticker.now();

    LoopWatch(Pools pools, GcPauses gcPauses) {
        this.pools = pools;
        this.gcPauses = gcPauses;
    }

    /** Returns the blocks that have lasted since the tick before. */
    List<Block> tick(long now) {
        long between = (lastTick + now) / 2;
        lastTick = now;
        List<Block> lasting = new ArrayList<>();
        for (EventLoop loop : pools.loops()) {
            long work = loop.work();
            Block block = current.get(loop);
            if (block != null && block.work == work) {
                loop.lastBlocked = now;
                block.lastSeen = now;
                lasting.add(block);
            } else if (block != null) {
                current.remove(loop);
                keep(block, between);
            }
            if (work != 0 && !current.containsKey(loop)) {
                current.put(loop, new Block(loop, work, between, now));
            }
        }
        return lasting;
    }

    boolean hasLoops() {
        return !pools.loops().isEmpty();
    }

    boolean isAnyAtWork() {
        return !current.isEmpty();
    }

    /** Half of the least length must lie between two sightings. A late tick alone makes any work look long. */
    private void keep(Block block, long end) {
        if (block.lastSeen - block.firstSeen < BLOCKED_NANOS / 2) {
            return;
        }
        block.nanos = end - block.start;
        if (block.nanos >= BLOCKED_NANOS) {
            block.nanos -= gcPauses.between(block.start, end, 0).stream()
                    .mapToLong(SlowPause::getDurationNanos)
                    .sum();
        }
        if (block.nanos >= BLOCKED_NANOS) {
            ended.add(block);
            if (ended.size() > MAX_BLOCKS) {
                ended.remove(Collections.min(ended, Comparator.comparingLong(each -> each.nanos)));
            }
        }
    }

    /** Adds the blocks that ended since the last call, and the part so far of those that go on. */
    void report(ResourceUsage.Builder usage, AppCode app, StackTreeWriter tree) {
        long now = Ticker.now();
        for (Block block : new ArrayList<>(current.values())) {
            if (now - block.start >= BLOCKED_NANOS && block.loop.work() == block.work) {
                keep(block, now);
                current.put(block.loop, new Block(block.loop, block.work, now, now));
            }
        }
        long unixOffset = Ticker.unixOffset();
        ended.forEach(block -> usage.addLoopBlocks(block.toProto(unixOffset, app, tree)));
        if (!ended.isEmpty()) {
            usage.setStacks(tree.build());
        }
        ended.clear();
    }

    /** One piece of work that a loop was found in. */
    static final class Block {
        final EventLoop loop;
        final long work;

        /** Set while the capture pool has it. */
        final AtomicBoolean capturing = new AtomicBoolean();

        private final long start;
        private final List<Sighting> sightings = new ArrayList<>();
        private final long firstSeen;
        private long lastSeen;
        private long nextLook;
        private long nanos;
        private long firstRunQueue;
        private long lastRunQueue;

        private Block(EventLoop loop, long work, long start, long firstSeen) {
            this.loop = loop;
            this.work = work;
            this.start = start;
            this.firstSeen = firstSeen;
            this.lastSeen = firstSeen;
            this.nextLook = start + FIRST_LOOK_NANOS;
        }

        synchronized boolean claimLook(long now) {
            boolean due = now >= nextLook && sightings.size() < MAX_SIGHTINGS;
            // The second look comes soon, so that even the shortest block has two readings of its clocks.
            nextLook = due ? now + (sightings.isEmpty() ? FIRST_LOOK_NANOS : LOOK_EVERY_NANOS) : nextLook;
            return due;
        }

        synchronized void add(Sighting sighting, long runQueueNanos) {
            firstRunQueue = sightings.isEmpty() ? runQueueNanos : firstRunQueue;
            lastRunQueue = runQueueNanos;
            sightings.add(sighting);
        }

        /** Its clocks are scaled from the time between the first look and the last. */
        private synchronized LoopBlock toProto(long unixOffset, AppCode app, StackTreeWriter tree) {
            LoopBlock.Builder block = LoopBlock.newBuilder()
                    .setThread(Identity.clip(loop.thread.getName()))
                    .setStartUnixNanos(start + unixOffset)
                    .setDurationNanos(nanos)
                    .addAllSamples(Sighting.commonest(sightings, app, tree));
            if (sightings.size() > 1) {
                ThreadView first = sightings.get(0).view;
                ThreadView last = sightings.get(sightings.size() - 1).view;
                double scale = (double) nanos / Math.max(1, last.time - first.time);
                if (first.cpuNanos >= 0) {
                    block.setCpuNanos(Math.min(nanos, Math.round((last.cpuNanos - first.cpuNanos) * scale)));
                }
                if (firstRunQueue >= 0) {
                    block.setRunQueueNanos(Math.min(nanos, Math.round((lastRunQueue - firstRunQueue) * scale)));
                }
            }
            return block.build();
        }
    }
}
