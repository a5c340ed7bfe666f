package dev.dwell.jfr.rewrite;

import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.jfr.JfrInput;
import dev.dwell.jfr.JfrType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All recordings in a JVM share its chunks, so another recording's events, and the strings that they pooled, land beside
 * ours. This leaves both out.
 */
public final class JfrRewriter {
    /** A size is written in five bytes, so that its own length is known before its value is. */
    private static final int SIZE_BYTES = 5;

    private final byte[] data;
    private final JfrChunk chunk;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private JfrRewriter(byte[] data, JfrChunk chunk) {
        this.data = data;
        this.chunk = chunk;
    }

    /** The same chunks, each finished, with only the named events, and without their {@code message} fields. */
    public static byte[] keepOnly(byte[] chunks, Set<String> eventNames) throws JfrException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (JfrChunk chunk : JfrChunk.all(chunks)) {
            all.writeBytes(new JfrRewriter(chunks, chunk).rewrite(eventNames));
        }
        return all.toByteArray();
    }

    private byte[] rewrite(Set<String> eventNames) throws JfrException {
        chunk.indexPools();
        out.write(data, chunk.offset(), JfrHeader.BYTES);
        int metadata = chunk.offset() + chunk.header().metadataOffset();
        long metadataSize = chunk.input(metadata).readVarint();
        if (metadataSize < 0
                || metadataSize > chunk.header().size() - chunk.header().metadataOffset()) {
            throw new JfrException("the chunk is damaged: its metadata runs past its end");
        }
        out.write(data, metadata, (int) metadataSize);
        UsedConstants used = new UsedConstants(chunk);
        for (JfrEvents events = chunk.events(); events.next(); ) {
            if (eventNames.contains(events.type().name())) {
                copy(events, used);
            }
        }
        int pools = out.size();
        writeCheckpoint(used.byType());
        ByteBuffer result = ByteBuffer.wrap(out.toByteArray());
        result.position(pools).put(size(out.size() - pools));
        return result.putLong(JfrHeader.SIZE_AT, out.size())
                .putLong(JfrHeader.POOLS_AT, pools)
                .putLong(JfrHeader.METADATA_AT, JfrHeader.BYTES)
                .put(JfrHeader.STATE_AT, (byte) 0)
                .array();
    }

    /** An exception's message can hold anything that the application handles, so it is written as null. */
    private void copy(JfrEvents event, UsedConstants used) throws JfrException {
        JfrType type = event.type();
        int message = type.indexOf("message");
        if (message < 0) {
            out.write(data, event.start(), event.end() - event.start());
            used.visit(type, event.fieldsAt(), -1);
            return;
        }
        JfrInput in = chunk.input(event.fieldsAt());
        int cut = 0;
        for (int index = 0; index <= message; index++) {
            cut = in.position();
            type.field(index).read(in);
        }
        if (in.position() > event.end()) {
            throw JfrEvents.overrun();
        }
        JfrInput head = chunk.input(event.start());
        head.readVarint();
        out.writeBytes(size(SIZE_BYTES + cut - head.position() + 1 + event.end() - in.position()));
        out.write(data, head.position(), cut - head.position());
        out.write(0);
        out.write(data, in.position(), event.end() - in.position());
        used.visit(type, event.fieldsAt(), message);
    }

    private static byte[] size(int size) {
        byte[] padded = new byte[SIZE_BYTES];
        for (int i = 0; i < SIZE_BYTES; i++) {
            padded[i] = (byte) ((size >>> (7 * i)) | (i < SIZE_BYTES - 1 ? 0x80 : 0));
        }
        return padded;
    }

    private void writeCheckpoint(Map<JfrType, List<UsedConstants.Constant>> pools) {
        out.writeBytes(new byte[SIZE_BYTES]);
        writeVarint(JfrChunk.CHECKPOINT);
        writeVarint(chunk.header().startTicks());
        // No duration, no earlier checkpoint, and the flag that marks a flush, which streaming readers wait for.
        out.writeBytes(new byte[] {0, 0, 1});
        writeVarint(pools.size());
        pools.forEach((type, constants) -> {
            writeVarint(type.id());
            writeVarint(constants.size());
            for (UsedConstants.Constant constant : constants) {
                writeVarint(constant.id);
                out.write(data, constant.start, constant.end - constant.start);
            }
        });
    }

    private void writeVarint(long value) {
        long rest = value;
        for (int written = 0; written < 8 && (rest & ~0x7fL) != 0; written++, rest >>>= 7) {
            out.write((int) rest | 0x80);
        }
        out.write((int) rest);
    }
}
