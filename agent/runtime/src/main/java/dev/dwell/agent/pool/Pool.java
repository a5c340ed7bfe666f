package dev.dwell.agent.pool;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.jvm.Daemons;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One executor, as far as the agent has come to know it. It does not keep the executor alive. */
public final class Pool {
    private static final Pattern LAST_NUMBER = Pattern.compile("(?<!\\d)\\d++(?=[^\\p{L}\\d]*+$)");
    private static final int MAX_NAME_LENGTH = 100;

    /** Reads an executor's state without stopping its threads. */
    public interface Gauge {
        Load read(Object executor) throws Exception;
    }

    /** An executor at one moment. */
    public static final class Load {
        final int threads;
        final int maxThreads;
        final int busy;
        final long queued;

        /** The tasks that it has ever run; -1 if it does not count them. */
        final long tasks;

        public Load(int threads, int maxThreads, int busy, long queued, long tasks) {
            this.threads = threads;
            this.maxThreads = maxThreads;
            this.busy = busy;
            this.queued = queued;
            this.tasks = tasks;
        }
    }

    final WeakReference<Object> executor;
    final AtomicLong rejections = new AtomicLong();
    volatile @Nullable Gauge gauge;

    /** The tasks that it had run at the last look; -1 before the first. */
    long tasksSeen = -1;

    private volatile String name = "";
    private volatile boolean servesRequests;

    Pool(Object executor) {
        this.executor = new WeakReference<>(executor);
    }

    /** What the threads of one pool share: the name with N for its last number. */
    public static String nameOf(String threadName) {
        return LAST_NUMBER
                .matcher(threadName.substring(0, Math.min(threadName.length(), MAX_NAME_LENGTH)))
                .replaceFirst("N");
    }

    /** Its threads' name; an event loop's own. Empty until one of them has been seen. */
    public String name() {
        return name;
    }

    public boolean isOf(Object other) {
        return executor.get() == other;
    }

    /** An executor gets a second Pool if its first was displaced from the hooks' table. */
    public boolean hasExecutorOf(Pool other) {
        return executor.get() == other.executor.get();
    }

    /** Whether a request has ever handed it work. */
    public boolean servesRequests() {
        return servesRequests;
    }

    public void givenWork() {
        if (!servesRequests) {
            servesRequests = true;
        }
    }

    /** Called on one of its own threads. The pool of the agent's HTTP client gets no readings. */
    public void seen(@Nullable Gauge how) {
        if (name.isEmpty()) {
            name = nameOf(Thread.currentThread().getName());
        }
        if (gauge == null && how != null && !Daemons.isOwnThread()) {
            gauge = how;
        }
    }

    void seenAsLoop(Gauge how) {
        name = Identity.clip(Thread.currentThread().getName());
        gauge = how;
    }

    /** The executor may have gone on in a new thread, with a gauge of its own. */
    void forgetLoop(@Nullable Gauge its) {
        if (Objects.equals(gauge, its)) {
            gauge = null;
        }
    }

    public void rejected() {
        rejections.incrementAndGet();
    }
}
