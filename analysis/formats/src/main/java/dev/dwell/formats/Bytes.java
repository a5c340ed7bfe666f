package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Input that can be read at any place and more than once: a file, or what a stream gave. */
public final class Bytes implements Closeable {
    /** A stream up to this size is kept in memory, and a longer one in a temporary file. */
    private static final int MEMORY_BYTES = 32 << 20;

    private final byte[] memory;
    private final @Nullable FileChannel file;
    private final long size;

    private Bytes(byte[] memory, @Nullable FileChannel file, long size) {
        this.memory = memory;
        this.file = file;
        this.size = size;
    }

    public static Bytes of(byte[] data) {
        return new Bytes(data, null, data.length);
    }

    /** Opens a file, or reads a pipe to its end. */
    public static Bytes open(Path path, long maxBytes) throws IOException {
        if (!Files.isRegularFile(path)) {
            try (InputStream in = Files.newInputStream(path)) {
                return read(in, maxBytes);
            }
        }
        FileChannel file = FileChannel.open(path);
        return new Bytes(new byte[0], file, file.size());
    }

    public static Bytes read(InputStream in, long maxBytes) throws IOException {
        byte[] block = in.readNBytes((int) Math.min(MEMORY_BYTES, maxBytes + 1));
        if (block.length < MEMORY_BYTES && block.length <= maxBytes) {
            return of(block);
        }
        FileChannel file = FileChannel.open(
                Files.createTempFile("dwell", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try {
            OutputStream out = Channels.newOutputStream(file);
            for (; block.length > 0; block = in.readNBytes(1 << 18)) {
                if (file.position() + block.length > maxBytes) {
                    throw new BadInputException(
                            "it is larger than the limit of " + Units.size((double) maxBytes) + " when unpacked");
                }
                out.write(block);
            }
            return new Bytes(new byte[0], file, file.position());
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public long size() {
        return size;
    }

    /** Up to {@code length} bytes from a position. */
    public byte[] slice(long position, int length) throws IOException {
        byte[] slice = new byte[(int) Math.min(length, size - position)];
        copy(position, slice, 0, slice.length);
        return slice;
    }

    /** All of it, for a format that is read in one piece. */
    public byte[] all(int maxBytes, String format) throws IOException {
        if (size > maxBytes) {
            throw new BadInputException("it has " + Units.size((double) size) + "; the limit for " + format + " is "
                    + Units.size(maxBytes));
        }
        return file == null ? memory : slice(0, maxBytes);
    }

    /** May be called from several threads. */
    public void copy(long position, byte[] to, int offset, int length) throws IOException {
        if (file == null) {
            System.arraycopy(memory, (int) position, to, offset, length);
            return;
        }
        // The JDK reads through a direct buffer as large as the request, so small requests stay in the CPU's cache.
        for (int done = 0; done < length; ) {
            int read = file.read(ByteBuffer.wrap(to, offset + done, Math.min(length - done, 1 << 17)), position + done);
            if (read < 0) {
                throw new EOFException("the file shrank while it was being read");
            }
            done += read;
        }
    }

    public InputStream stream() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                return position < size ? slice(position++, 1)[0] & 0xff : -1;
            }

            @Override
            public int read(byte[] to, int offset, int length) throws IOException {
                int count = (int) Math.min(length, size - position);
                copy(position, to, offset, count);
                position += count;
                return count == 0 && length > 0 ? -1 : count;
            }

            @Override
            public int available() {
                return (int) Math.min(Integer.MAX_VALUE, size - position);
            }
        };
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
