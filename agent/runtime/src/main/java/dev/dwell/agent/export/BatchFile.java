package dev.dwell.agent.export;

import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** One open {@code .dwell} file. It holds whole records only: a write that fails is taken back. */
public final class BatchFile implements Closeable {
    // Not a channel, which an interrupt would close.
    private final RandomAccessFile file;
    private long size;

    /** The file must exist and be empty. */
    public BatchFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Returns the number of bytes added. */
    public int append(Batch batch) throws IOException {
        byte[] record = DwellFile.record(batch.toByteArray());
        try {
            file.seek(size);
            if (size == 0) {
                file.write(DwellFile.header());
            }
            file.write(record);
        } catch (IOException e) {
            file.setLength(size);
            throw e;
        }
        size = file.getFilePointer();
        return record.length;
    }

    public long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
