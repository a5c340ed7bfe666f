package dev.dwell.jfr;

import java.util.Arrays;

/** When each address was last freed in one chunk of async-profiler's {@code nativemem}. Its events are not in time order. */
public final class FreedAddresses {
    public static final String MALLOC = "profiler.Malloc";
    public static final String FREE = "profiler.Free";

    private final LongIndex addresses = new LongIndex();
    private long[] lastTicks = new long[64];

    public FreedAddresses(JfrChunk chunk) throws JfrException {
        JfrType free = chunk.type(FREE);
        int time = free == null ? -1 : free.indexOf("startTime");
        int address = free == null ? -1 : free.indexOf("address");
        for (JfrEvents events = chunk.events(); time >= 0 && address >= 0 && events.next(); ) {
            if (!events.type().equals(free)) {
                events.passOver(events.typeNumber());
                continue;
            }
            long[] values = events.read(events.type(), Math.max(time, address) + 1);
            int known = addresses.size();
            int number = addresses.add(values[address]);
            lastTicks = number == lastTicks.length ? Arrays.copyOf(lastTicks, 2 * number) : lastTicks;
            lastTicks[number] = number == known ? values[time] : Math.max(lastTicks[number], values[time]);
        }
    }

    /** Whether the chunk frees a block that was allocated at this time, in it or in an earlier chunk. */
    public boolean frees(long address, long allocatedTicks) {
        int number = addresses.find(address);
        return number >= 0 && lastTicks[number] >= allocatedTicks;
    }
}
