package dev.dwell.agent.jvm;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes the agent's threads. They inherit nothing from the application and never keep it alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread create(String name, Runnable body) {
        Thread thread = new Thread(null, body, "dwell-" + name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }

    public static Thread start(String name, Runnable body) {
        Thread thread = create(name, body);
        thread.start();
        return thread;
    }

    /** All of the JVM's, the application's too. */
    public static List<Thread> platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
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

    /** Sleeps until woken or the time is up. An application that interrupts every thread must not make this spin. */
    public static void pause(long nanos) {
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }
}
