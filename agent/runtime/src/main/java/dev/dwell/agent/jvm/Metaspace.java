package dev.dwell.agent.jvm;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import org.jspecify.annotations.Nullable;

/** The JVM's room for classes. Once it is used up, the application can load none, or the JVM exits. */
public final class Metaspace {
    /** The agent's classes, and the JDK's that it needs, take about 12 MB. */
    public static final int AGENT_MEGABYTES = 16;

    /** JFR's take about 4 MB. */
    public static final int JFR_MEGABYTES = 8;

    private Metaspace() {}

    /** What to tell the user if less is left; else null. */
    public static @Nullable String shortage(int megabytes) {
        MemoryUsage usage = usage();
        return usage != null && usage.getMax() >= 0 && usage.getMax() - usage.getUsed() < (long) megabytes << 20
                ? "the JVM has less than " + megabytes + " MB of metaspace left; raise -XX:MaxMetaspaceSize"
                : null;
    }

    /** Null in a JVM that has no such pool. */
    public static @Nullable MemoryUsage usage() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) {
                return pool.getUsage();
            }
        }
        return null;
    }
}
