package dev.dwell.agent.resources;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.slow.GcPauses;
import dev.dwell.host.Reading;
import dev.dwell.host.ResourceReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Takes a reading at the end of each interval, without stopping any thread. */
public final class ResourceProbe implements BatchPart {
    private static final int KERNEL_NAME_LENGTH = 15;

    /** Parts of the names of what a worker with nothing to do parks on. */
    private static final List<String> IDLE_BLOCKERS =
            List.of("$ConditionObject", "ForkJoinPool", "SynchronousQueue", "TransferQueue", "EnhancedQueueExecutor");

    private final ResourceReader reader = new ResourceReader(Path.of("/"), "self");
    private final Set<String> workerPools = new HashSet<>();
    private final List<GarbageCollectorMXBean> collectors = GcPauses.pausingCollectors();
    private final Iterable<Lane> lanes;
    private Reading last;

    public ResourceProbe(Iterable<Lane> lanes) {
        this.lanes = lanes;
        last = read();
    }

    @Override
    public void addTo(BatchDraft draft) {
        Reading before = last;
        last = read();
        draft.usage
                .setDurationNanos(last.nanosSince(before))
                .putAllAmounts(last.amountsSince(before))
                .putAllLevels(last.levels())
                .putAllUnavailable(last.unavailable());
    }

    private Reading read() {
        // The kernel has only the start of a Java thread's name. Where that start is of one pool alone, it names the
        // pool. Else only a thread whose id is known can be told apart.
        Map<String, String> poolByKernelName = new HashMap<>();
        Set<String> sharedStarts = new HashSet<>();
        Map<String, Integer> busy = new HashMap<>();
        for (Thread thread : Daemons.platformThreads()) {
            String name = thread.getName();
            String pool = Pool.nameOf(name);
            String start = name.substring(0, Math.min(name.length(), KERNEL_NAME_LENGTH))
                    .strip();
            if (!poolByKernelName.computeIfAbsent(start, first -> pool).equals(pool)) {
                poolByKernelName.put(start, Pool.nameOf(start));
                sharedStarts.add(start);
            }
            boolean idle = isIdle(thread);
            busy.merge(pool, idle ? 0 : 1, Integer::sum);
            if (idle && !pool.equals(name)) {
                workerPools.add(pool);
            }
        }
        Map<Long, String> nameById = new HashMap<>();
        if (!sharedStarts.isEmpty()) {
            lanes.forEach(lane -> nameById.put((long) lane.nativeId, lane.threadName));
        }
        Reading reading = reader.read((id, start) -> {
            String name = sharedStarts.contains(start) ? nameById.get(id) : null;
            return name == null ? poolByKernelName.computeIfAbsent(start, Pool::nameOf) : Pool.nameOf(name);
        });
        workerPools.retainAll(busy.keySet());
        workerPools.stream()
                .filter(pool -> reading.levels().containsKey("pool.threads:" + pool))
                .forEach(pool -> reading.level("pool.busy:" + pool, busy.getOrDefault(pool, 0)));
        readHeap(reading);
        return reading;
    }

    private static boolean isIdle(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null
                && IDLE_BLOCKERS.stream().anyMatch(blocker.getClass().getName()::contains);
    }

    private void readHeap(Reading reading) {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        reading.level("heap.used.bytes", (double) heap.getUsed());
        reading.level("heap.committed.bytes", (double) heap.getCommitted());
        reading.level("heap.max.bytes", (double) Runtime.getRuntime().maxMemory());
        for (GarbageCollectorMXBean collector : collectors) {
            reading.count("gc.pause.nanos", Math.max(0, collector.getCollectionTime()) * 1e6);
            reading.count("gc.pauses", (double) Math.max(0, collector.getCollectionCount()));
        }
    }
}
