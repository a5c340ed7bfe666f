package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.jvm.Metaspace;
import dev.dwell.agent.request.Ticker;
import dev.dwell.host.JvmReports;
import dev.dwell.host.Reading;
import dev.dwell.host.ResidentParts;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Splits the resident memory into its parts. The kernel walks every page for that, so it is done only when the sum has moved. */
final class ResidentProbe {
    private static final double MOVED = 0.005;

    /** Growth by this factor is read whatever it costs, which can happen only a few times. */
    private static final double FAR = 1.25;
    /** The reading may take one part in this many of a CPU. */
    private static final long BUDGET = 1000;

    private final HotSpot hotSpot;
    private final boolean tracked = !HotSpot.flag("NativeMemoryTracking").matches("off|");
    private @Nullable LongSummaryStatistics heap;
    private Reading last = new Reading(0);
    private double lastResident;
    private double highestResident;
    private long affordableFrom;

    ResidentProbe(HotSpot hotSpot) {
        this.hotSpot = hotSpot;
    }

    /** @param closely whatever it costs */
    void addTo(ResourceUsage.Builder usage, boolean closely) {
        double resident = usage.getLevelsOrDefault("memory.rss.bytes", 0);
        boolean moved = Math.abs(resident - lastResident) > MOVED * resident;
        if (resident > 0
                && (closely || resident > FAR * highestResident || (moved && Ticker.now() >= affordableFrom))) {
            highestResident = Math.max(highestResident, resident);
            boolean first = heap == null;
            long start = Daemons.cpuNanos(Thread.currentThread());
            last = read();
            lastResident = resident;
            // The first loads classes.
            affordableFrom = first ? 0 : Ticker.now() + BUDGET * (Daemons.cpuNanos(Thread.currentThread()) - start);
        } else if (moved) {
            return;
        }
        usage.putAllLevels(last.levels()).putAllUnavailable(last.unavailable());
    }

    private Reading read() {
        LongSummaryStatistics addresses = heap == null ? JvmReports.heapAddresses(hotSpot.run("GC.heap_info")) : heap;
        heap = addresses;
        Reading reading = new Reading(0);
        reading.attempt("memory.part.bytes", () -> {
            ResidentParts parts = new ResidentParts(Path.of("/proc/self/smaps"), addresses);
            MemoryUsage metaspace = Metaspace.usage();
            if (metaspace != null) {
                parts.withMetaspace(metaspace.getUsed());
            }
            for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
                if (pool.getName().equals("direct")) {
                    parts.withDirectBuffers(pool.getMemoryUsed(), pool.getCount());
                }
            }
            parts.addTo(reading);
        });
        if (tracked) {
            JvmReports.trackedMemory(hotSpot.run("VM.native_memory summary"))
                    .forEach((category, bytes) -> reading.level("memory.nmt.bytes:" + category, bytes.doubleValue()));
        }
        return reading;
    }
}
