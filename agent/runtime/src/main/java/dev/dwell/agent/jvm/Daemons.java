package dev.dwell.agent.jvm;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes the agent's threads. They inherit nothing from the application and never keep it alive. */
public final class Daemons {
    private static final long STEP_NANOS = 100_000_000;

    /**
     * Not within main's group, whose threads an application may count, join or interrupt. The HTTP client's threads
     * inherit this group, too.
     */
    private static final ThreadGroup GROUP = new ThreadGroup(rootGroup(), "dwell") {
        /** Many applications exit on any uncaught error. */
        @Override
        public void uncaughtException(Thread thread, Throwable e) {}
    };

    private Daemons() {}

    public static Thread create(String name, Runnable body) {
        Thread thread = new Thread(GROUP, body, "dwell-" + name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }

    public static Thread start(String name, Runnable body) {
        Thread thread = create(name, body);
        thread.start();
        return thread;
    }

    /**
     * Runs a loop to its end, and starts it again whenever a full heap breaks it off. Even a catch block may need memory. A
     * lambda that is first linked then throws an {@code InternalError}.
     */
    public static void outliveFullHeap(Runnable loop) {
        pause(0); // Links what the handler calls.
        while (true) {
            try {
                loop.run();
                return;
            } catch (VirtualMachineError e) {
                pause(STEP_NANOS);
            }
        }
    }

    /** The group that holds every platform thread. */
    public static ThreadGroup rootGroup() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        return root;
    }

    /** All of the JVM's, the application's too. */
    public static List<Thread> platformThreads() {
        return threadsOf(rootGroup());
    }

    public static int platformThreadCount() {
        return ManagementFactory.getThreadMXBean().getThreadCount();
    }

    /** The platform threads that have ever ended. */
    public static long endedThreadCount() {
        return ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - platformThreadCount();
    }

    /** The agent's. */
    public static List<Thread> own() {
        return threadsOf(GROUP);
    }

    /** Whether the calling thread is the agent's. */
    public static boolean isOwnThread() {
        return GROUP.equals(Thread.currentThread().getThreadGroup());
    }

    private static List<Thread> threadsOf(ThreadGroup group) {
        Thread[] threads = new Thread[group.activeCount() + 16];
        return Arrays.asList(threads).subList(0, group.enumerate(threads));
    }

    /** A thread's CPU clock; -1 if it has none. */
    public static long cpuNanos(Thread thread) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(thread.getId()) : -1;
    }

    /** As {@link #join}, but gives up once the thread has spent {@code idleNanos} without using the CPU. */
    public static void joinWhileAtWork(Thread thread, long idleNanos, long deadline) {
        for (long idle = 0; thread.isAlive() && idle < idleNanos && deadline - System.nanoTime() > 0; ) {
            long before = cpuNanos(thread);
            join(thread, System.nanoTime() + Math.min(STEP_NANOS, deadline - System.nanoTime()));
            idle += cpuNanos(thread) == before ? STEP_NANOS : 0;
        }
    }

    /** Whether the shutdown hooks have been started. They all start at once, so the agent's own may not have run yet. */
    public static boolean isJvmExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Waits for a thread's end, but not past a {@link System#nanoTime} deadline. */
    public static void join(Thread thread, long deadline) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sleeps until woken or the time is up, and then for as long as the heap is full. */
    public static void pause(long nanos) {
        park(nanos);
        while (FullHeap.mustRest()) {
            park(STEP_NANOS);
        }
    }

    /** An application that interrupts every thread must not make this spin. */
    private static void park(long nanos) {
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }
}
