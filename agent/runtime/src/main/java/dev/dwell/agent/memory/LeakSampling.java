package dev.dwell.agent.memory;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AllocationCounters;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.Samplers;
import dev.dwell.agent.sample.Types;
import dev.dwell.protocol.v1.AgentStatus;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Opens and closes the windows of time in which sampled objects are followed, to see which stay alive: for a recording that
 * asks, or when the heap looks like a leak. Only the profiler's thread calls it.
 */
public final class LeakSampling {
    /** A starting application's heap grows, and that is no leak. */
    private static final long WARM_UP_MILLIS = 10_000;

    /** Starting the samplers takes memory too, so a search's first reading comes a little later. */
    private static final long SETTLING_NANOS = 3_000_000_000L;

    private static final int READINGS_OF_A_SEARCH = 12;
    private static final long USUAL_QUIET_NANOS = 20_000_000_000L;
    private static final long LEAST_INTERVAL_BYTES = 32 << 10;
    private static final double MOST_SAMPLES_PER_SECOND = 200;
    private static final double FEWEST_SAMPLES_PER_SECOND = 25;

    /** async-profiler follows about this many objects. A dead one frees its place at a collection, except with generational ZGC. */
    private static final int PLACES = 1000;

    private static final double SAMPLES_BETWEEN_COLLECTIONS = 600;

    private final Samplers samplers;
    private final GcLog collections;
    private final HotSpot hotSpot;
    private final boolean automatic;
    private final boolean automaticPaths;
    private final LeakSuspicion suspicion =
            new LeakSuspicion(Runtime.getRuntime().maxMemory());
    private final long warmFrom = Ticker.now()
            + (WARM_UP_MILLIS - ManagementFactory.getRuntimeMXBean().getUptime()) * 1_000_000;

    private AskedCollections asked;
    private @Nullable LeakSearch search;
    private long searchStart;
    private int collectionsAsked;

    /** As it was when the window opened; null while there is none. */
    private GcLog.@Nullable State opened;

    private long openedAt;
    private long intervalBytes;
    private long allocatedAtOpening;
    private String pauses = "";
    private long lastCut = Ticker.now();
    private long allocated = AllocationCounters.total();
    private long measuredAt = Ticker.now();
    private double bytesPerSecond;

    public LeakSampling(Settings settings, Samplers samplers, GcLog collections, HotSpot hotSpot) {
        this.samplers = samplers;
        this.collections = collections;
        this.hotSpot = hotSpot;
        asked = new AskedCollections(hotSpot, collections);
        automatic = settings.flag(Setting.HEAP_AUTO);
        automaticPaths = settings.flag(Setting.HEAP_PATHS);
    }

    /** One search runs at a time. Another that joins it sees the same samples. */
    public void begin(@Nullable LeakSearch wanted) {
        if (wanted != null && search == null) {
            search = wanted;
            searchStart = 0;
            collectionsAsked = 0;
            asked = new AskedCollections(hotSpot, collections);
            opened = null;
        }
    }

    /** To be called just before the cut that ends the search. */
    public void end(@Nullable LeakSearch ending) {
        if (ending != null && ending.equals(search)) {
            asked.collect(ending.collections);
            close(ending.paths);
            pauses = asked.pausesInWords();
            search = null;
        }
    }

    public boolean isSearching() {
        return search != null;
    }

    /** Returns whether the interval should end early. */
    public boolean tick() {
        return search != null ? advance(search) : automatic && Ticker.now() >= warmFrom && watch();
    }

    private boolean advance(LeakSearch current) {
        searchStart = searchStart == 0 ? Ticker.now() : searchStart;
        long settling = Math.min(SETTLING_NANOS, current.nanos / 5);
        // A collection that pauses is asked for three times, the fewest that show a trend.
        int parts = collections.isConcurrent() || current.collections == LeakSearch.Collections.CONCURRENT ? 6 : 2;
        long partNanos = (current.nanos - settling) / parts;
        if (collectionsAsked < parts && Ticker.now() >= searchStart + settling + collectionsAsked * partNanos) {
            asked.collect(current.collections);
            if (collectionsAsked++ == 0) {
                open(0, collections.isGenerationalZgc() ? current.nanos - settling : partNanos);
            }
            lastCut = 0;
        }
        return collectionsAsked > 0 && Ticker.now() - lastCut >= current.nanos / READINGS_OF_A_SEARCH;
    }

    private boolean watch() {
        GcLog.State now = collections.state();
        GcLog.State first = opened;
        if (first == null) {
            if (suspicion.hasGrown(now.collected, now.live) && samplers.canFollowObjects()) {
                suspicion.accept(now.collected, now.live);
                open(suspicion.widestInterval(), USUAL_QUIET_NANOS);
                lastCut = 0;
            }
        } else if (hasNoPlaces()
                || suspicion.isEnough(
                        Ticker.now() - openedAt,
                        now.lastOldStart - openedAt,
                        now.collected - first.collected,
                        intervalBytes)) {
            suspicion.accept(now.collected, now.live);
            close(automaticPaths);
            lastCut = 0;
        }
        return lastCut == 0;
    }

    /**
     * @param wantedBytes between two samples, as far as the limits on their rate allow
     * @param quietNanos the longest time that is expected in which no place is freed
     */
    private void open(long wantedBytes, long quietNanos) {
        GcLog.State now = collections.state();
        measureAllocation();
        double quiet = bytesPerSecond * (double) quietNanos / 1e9;
        double room = (double) (Runtime.getRuntime().totalMemory() - now.collected);
        double between = search == null ? room : Math.min(quiet, room);
        double fitting = collections.isGenerationalZgc() ? quiet / PLACES : between / SAMPLES_BETWEEN_COLLECTIONS;
        double least = Math.max(bytesPerSecond / MOST_SAMPLES_PER_SECOND, fitting);
        double wanted = Math.min((double) wantedBytes, bytesPerSecond / FEWEST_SAMPLES_PER_SECOND);
        intervalBytes = Math.max(LEAST_INTERVAL_BYTES, Math.round(Math.max(least, wanted)));
        samplers.setLiveInterval(intervalBytes);
        opened = now;
        allocatedAtOpening = AllocationCounters.total();
        openedAt = Ticker.now();
    }

    private boolean hasNoPlaces() {
        return collections.isGenerationalZgc()
                && AllocationCounters.total() - allocatedAtOpening > PLACES * intervalBytes;
    }

    /** A heap that has not grown is spared the pause. */
    private void close(boolean paths) {
        GcLog.State first = opened;
        GcLog.State now = collections.state();
        if (paths
                && first != null
                && Math.max(now.live - first.live, now.collected - first.collected) > now.liveError) {
            samplers.findPathsAtNextCut();
        }
        opened = null;
    }

    private void measureAllocation() {
        long total = AllocationCounters.total();
        long nanos = Ticker.now() - measuredAt;
        if (nanos > 500_000_000 || bytesPerSecond == 0) {
            bytesPerSecond = Math.max(0, total - allocated) * 1e9 / (double) Math.max(1, nanos);
            allocated = total;
            measuredAt = Ticker.now();
        }
    }

    /** What the samplers are to record next, given what the subscribers want. */
    public Set<String> typesFor(Set<String> wanted) {
        Set<String> types = new LinkedHashSet<>(wanted);
        if (search != null ? search.paths : opened != null && automaticPaths) {
            types.add(Types.HEAP_PATHS);
        }
        if (opened != null && !types.contains(Types.HEAP)) {
            types.add(Types.ALLOC);
            types.add(Types.LIVE);
        }
        return types;
    }

    /** For each cut, before the samplers'. */
    public void cut(AgentStatus.Builder status) {
        lastCut = Ticker.now();
        measureAllocation();
        if (!pauses.isEmpty()) {
            status.addNotes(Health.note("collections-asked", "", pauses));
            pauses = "";
        }
    }
}
