package dev.dwell.agent.memory;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.DirectMemory;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Adds the JVM's own figures on its memory to a batch that has the process's already. */
public final class MemoryProbe implements BatchPart {
    /** 0 in the last batch that its reader gets. A JVM whose batches end without that was killed, or is cut off. */
    public static final String RUNNING = "jvm.running";

    private static final long EARLY_NANOS = 3_000_000_000L;

    private final GcLog collections;
    private final ExplicitCollections explicit;
    private final AppCode app;
    private final BooleanSupplier closely;
    private final ResidentProbe resident;
    private final OutOfMemoryWatch outOfMemory;
    private final LoaderCounts loaders;
    private final Map<String, Double> limits = new HashMap<>();
    private final long maxHeap = Runtime.getRuntime().maxMemory();
    private final AllocatedBytes allocated = new AllocatedBytes();
    private GcLog.State sent;
    private long sentAt;

    /** @param closely whether somebody is looking for a leak just now */
    public MemoryProbe(
            GcLog collections,
            ExplicitCollections explicit,
            AppCode app,
            Internals internals,
            BooleanSupplier closely) {
        this.collections = collections;
        this.explicit = explicit;
        this.app = app;
        this.closely = closely;
        HotSpot hotSpot = new HotSpot(internals);
        resident = new ResidentProbe(hotSpot);
        outOfMemory = new OutOfMemoryWatch(hotSpot);
        loaders = new LoaderCounts(internals);
        sent = collections.state();
        limits.put("memory.direct.max.bytes", (double) DirectMemory.limit());
        addLimit("memory.metaspace.max.bytes", "MaxMetaspaceSize");
        if (HotSpot.flag("UseG1GC").equals("true")) {
            addLimit("heap.region.bytes", "G1HeapRegionSize");
        }
    }

    private void addLimit(String measure, String flag) {
        HotSpot.sizeFlag(flag).ifPresent(bytes -> limits.put(measure, (double) bytes));
    }

    /** A heap that is filling may not last until the interval's end. */
    @Override
    public boolean tick() {
        GcLog.State now = collections.state();
        boolean pressed = outOfMemory.isPressed() && now.collected > maxHeap / 2;
        boolean filling = now.live > maxHeap / 2 && now.live > sent.live + maxHeap / 50;
        return (pressed || filling) && Ticker.now() - sentAt >= EARLY_NANOS;
    }

    @Override
    public void addTo(BatchDraft draft) {
        ResourceUsage.Builder usage = draft.usage;
        GcLog.State now = collections.state();
        collections.addTo(usage);
        explicit.addTo(usage, app);
        allocated.addTo(usage);
        int classes = ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
        if (now.oldCycles > sent.oldCycles) {
            loaders.recount(classes);
        }
        sent = now;
        sentAt = Ticker.now();
        loaders.last().forEach((kind, count) -> usage.putLevels("classes.loaders:" + kind, count));
        usage.putAllLevels(limits)
                .putLevels(RUNNING, 1)
                .putLevels("classes.loaded", classes)
                .putLevels("memory.out-of-memory-errors", (double) outOfMemory.errors());
        resident.addTo(usage, closely.getAsBoolean());
    }
}
