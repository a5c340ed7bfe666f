package dev.dwell.agent.jvm;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** The JVM's budget for direct buffers. Before JDK 24, the JDK's own file channels and sockets draw on it too. */
public final class DirectMemory {
    private static final long CHANNEL_BYTES = 256 << 10;

    private DirectMemory() {}

    public static long limit() {
        return HotSpot.sizeFlag("MaxDirectMemorySize")
                .orElse(Runtime.getRuntime().maxMemory());
    }

    /** Where there is none, a channel forces a full collection, and fails unless that frees some. */
    public static boolean hasRoomForChannels() {
        return Runtime.version().feature() >= 24
                || ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .filter(pool -> pool.getName().equals("direct"))
                        .allMatch(pool -> pool.getTotalCapacity() + CHANNEL_BYTES <= limit());
    }
}
