package dev.dwell.agent.sample;

import dev.dwell.jfr.FreedAddresses;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrType;
import dev.dwell.jfr.rewrite.JfrRewriter;
import java.io.ByteArrayOutputStream;
import java.util.Set;

/** The sampled calls of malloc in one run of async-profiler whose memory has not been freed. The frees never leave the JVM. */
final class UnfreedBlocks {
    private static final int MAX_BYTES = 2 << 20;
    private static final Set<String> KEPT = Set.of(FreedAddresses.MALLOC, AsyncRun.SETTING_EVENT);

    private byte[] chunks = new byte[0];

    /** Takes the run's next chunk, and returns how many calls were sampled in it. */
    long add(byte[] bytes) throws JfrException {
        FreedAddresses freed = new FreedAddresses(new JfrChunk(bytes, 0, bytes.length));
        long[] calls = {0};
        JfrRewriter.Filter unfreed = (chunk, event) -> {
            JfrType type = event.type();
            if (!type.name().equals(FreedAddresses.MALLOC)) {
                return true;
            }
            calls[0]++;
            long[] values = event.read(type, type.fieldCount());
            return !freed.frees(values[type.indexOf("address")], values[type.indexOf("startTime")]);
        };
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes(JfrRewriter.keepOnly(chunks, KEPT, name -> true, unfreed, new byte[0]));
        calls[0] = 0;
        all.writeBytes(JfrRewriter.keepOnly(bytes, KEPT, name -> true, unfreed, new byte[0]));
        chunks = all.toByteArray();
        return calls[0];
    }

    byte[] chunks() {
        return chunks;
    }

    boolean isFull() {
        return chunks.length > MAX_BYTES;
    }
}
