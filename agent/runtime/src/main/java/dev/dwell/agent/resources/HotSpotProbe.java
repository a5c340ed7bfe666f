package dev.dwell.agent.resources;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads how long the JVM waits for safepoints, and whether its code cache is full. */
public final class HotSpotProbe implements BatchPart {
    /** The JVM is asked about its code cache only once a part of it has been this full. */
    private static final double NEARLY_FULL = 0.8;

    private static final Pattern TIMES_FULL = Pattern.compile("full_count=(\\d+)");

    private final HotSpot hotSpot;
    private final LongSupplier safepoints;
    private final LongSupplier syncMillis;
    private final List<MemoryPoolMXBean> codeHeaps = new ArrayList<>(ManagementFactory.getMemoryPoolMXBeans());
    private final Map<String, Long> last = new HashMap<>();

    public HotSpotProbe(HotSpot hotSpot) {
        this.hotSpot = hotSpot;
        safepoints = hotSpot.runtimeFigure("getSafepointCount");
        syncMillis = hotSpot.runtimeFigure("getSafepointSyncTime");
        codeHeaps.removeIf(pool -> !pool.getName().startsWith("Code"));
        read(ResourceUsage.newBuilder());
    }

    @Override
    public void addTo(BatchDraft draft) {
        read(draft.usage);
    }

    private void read(ResourceUsage.Builder usage) {
        if (safepoints.getAsLong() >= 0) {
            count(usage, "safepoint.count", safepoints.getAsLong());
            count(usage, "safepoint.sync.nanos", syncMillis.getAsLong() * 1_000_000);
        }
        long max = 0;
        boolean crowded = false;
        for (MemoryPoolMXBean heap : codeHeaps) {
            MemoryUsage peak = heap.getPeakUsage();
            max += peak.getMax();
            crowded |= peak.getUsed() >= NEARLY_FULL * peak.getMax();
        }
        String report = crowded ? hotSpot.run("Compiler.codecache") : "";
        Matcher full = TIMES_FULL.matcher(report);
        if (max > 0) {
            count(usage, "code.full", full.find() ? Long.parseLong(full.group(1)) : 0);
            usage.putLevels("code.max.bytes", (double) max)
                    .putLevels("code.stopped", report.contains("disabled (not enough") ? 1 : 0);
        }
    }

    private void count(ResourceUsage.Builder usage, String name, long total) {
        Long before = last.put(name, total);
        usage.putAmounts(name, before == null ? 0 : (double) Math.max(0, total - before));
    }
}
