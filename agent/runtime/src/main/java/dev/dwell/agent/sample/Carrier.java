package dev.dwell.agent.sample;

import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.Ticker;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Notes which virtual thread one carrier was running when async-profiler sampled it. A mount with no sample, as nearly all
 * are, costs two reads of memory and leaves no trace. Only the carrier's own native thread writes this.
 */
public final class Carrier {
    private static final AtomicReferenceFieldUpdater<Carrier, @Nullable Thread> MOUNTED =
            AtomicReferenceFieldUpdater.newUpdater(Carrier.class, Thread.class, "mounted");

    final Thread thread = Thread.currentThread();

    volatile @Nullable Thread mounted;

    private final Carriers all;

    /** async-profiler keeps the time of this thread's last sample here. It frees the memory when the thread ends. */
    private @Nullable ByteBuffer lastSample;

    private long seen = -1;
    private volatile long from = Ticker.now();
    private volatile long locksFrom;

    Carrier(Carriers all) {
        this.all = all;
    }

    /**
     * @param wasBlocked whether it comes back from a wait for a monitor. async-profiler then reports that wait with the
     *     start of whichever one last began on this carrier.
     */
    public void mount(Thread virtual, boolean wasBlocked) {
        if (wasSampled()) {
            log(null, null);
        }
        if (wasBlocked) {
            locksFrom = Ticker.now();
        }
        MOUNTED.lazySet(this, virtual);
    }

    public void unmounted(Thread virtual, boolean goesOn) throws ReflectiveOperationException {
        if (wasSampled()) {
            log(mounted, goesOn ? all.taskOf(virtual) : null);
        }
        MOUNTED.lazySet(this, null);
    }

    /** Its pinned thread is about to park. */
    void parking() {
        if (wasSampled()) {
            log(mounted, null);
        }
    }

    /** async-profiler does see a pinned thread's park, but the hook on every park has timed it already. */
    public void unparked() {
        if (wasSampled()) {
            locksFrom = Ticker.now();
            log(mounted, null);
        }
    }

    /** The stretch that has not ended. Any that ends while this reads has been logged, and comes first. */
    Mount present() {
        long threadId = idOf(mounted);
        return new Mount(thread.getId(), threadId, from, Long.MAX_VALUE, locksFrom, null);
    }

    private boolean wasSampled() {
        if (lastSample == null) {
            lastSample = all.library.lastSampleOfThisThread();
        }
        long time = lastSample == null ? seen : lastSample.getLong(0);
        boolean sampled = time != seen;
        seen = time;
        return sampled;
    }

    private void log(@Nullable Thread virtual, @Nullable Task unfinished) {
        long now = Ticker.now();
        all.add(new Mount(thread.getId(), idOf(virtual), from, now, locksFrom, unfinished));
        from = now;
    }

    private static long idOf(@Nullable Thread virtual) {
        return virtual == null ? Mount.NO_THREAD : virtual.getId();
    }
}
