package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.PrivateFiles;
import dev.dwell.agent.request.Ticker;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.jfr.rewrite.JfrRewriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import one.profiler.AsyncProfiler;

/** async-profiler from one start to its stop, read one JFR chunk at a time. */
final class AsyncRun {
    static final String SETTING_EVENT = "jdk.ActiveSetting";

    // Only a stop frees its stacks, its threads' names and its file.
    private static final long MAX_SAMPLES = 3000;
    private static final long MAX_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final long MAX_FILE_BYTES = 4 << 20;

    final AsyncCommand command;
    final long start = Ticker.now();

    private final RandomAccessFile file;
    private byte[] settings = new byte[0];
    private long chunkOffset;
    private long chunkStart = start;
    private long samplesBeforeChunk;

    /** What a run recorded between two cuts. */
    static final class Chunk {
        final AsyncCommand command;
        final byte[] bytes;

        /** The events that state the rates, where the chunk lacks them: only a run's first has its own. */
        final byte[] settings;

        final long start;
        final long nanos;

        private Chunk(AsyncCommand command, byte[] bytes, byte[] settings, long start) {
            this.command = command;
            this.bytes = bytes;
            this.settings = settings;
            this.start = start;
            this.nanos = Ticker.now() - start;
        }
    }

    private AsyncRun(AsyncCommand command, RandomAccessFile file) {
        this.command = command;
        this.file = file;
    }

    /** Throws an unchecked exception if async-profiler refuses. */
    static AsyncRun start(AsyncCommand command, Path folder) throws IOException {
        // Unlinked as soon as both sides have it open, so that not even a killed JVM leaves it behind.
        Path path = PrivateFiles.createTemporary(folder, "dwell-", ".jfr");
        try {
            RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
            try {
                AsyncProfiler.getInstance().execute(command.text + ",file=" + path);
            } catch (IllegalStateException | IllegalArgumentException e) {
                file.close();
                throw e;
            }
            return new AsyncRun(command, file);
        } finally {
            Files.deleteIfExists(path);
        }
    }

    boolean isFull() {
        return AsyncProfiler.getInstance().getSamples() > MAX_SAMPLES
                || Ticker.now() - start > MAX_NANOS
                || chunkOffset > MAX_FILE_BYTES;
    }

    /** Samples a second in the present chunk, which is taken to be at least a second old. */
    double sampleRate() {
        return (AsyncProfiler.getInstance().getSamples() - samplesBeforeChunk)
                / Math.max(1, (Ticker.now() - chunkStart) / 1e9);
    }

    /** Ends the chunk and goes on sampling. */
    Chunk split() throws IOException {
        execute("dump,jfr");
        samplesBeforeChunk = AsyncProfiler.getInstance().getSamples();
        Chunk chunk = read();
        if (settings.length == 0) {
            settings = JfrRewriter.events(chunk.bytes, SETTING_EVENT);
        }
        return chunk;
    }

    Chunk stop() throws IOException {
        try (file) {
            execute("stop");
            return read();
        }
    }

    private Chunk read() throws IOException {
        long size = 0;
        // When the JVM ends, async-profiler may have stopped with the chunk before.
        if (chunkOffset < file.length() || !Daemons.isJvmExiting()) {
            file.seek(chunkOffset + JfrHeader.SIZE_AT);
            size = file.readLong();
            if (size < JfrHeader.BYTES || size > file.length() - chunkOffset) {
                throw new IOException("its file is cut short");
            }
        }
        Chunk chunk = new Chunk(command, new byte[Math.toIntExact(size)], settings, chunkStart);
        file.seek(chunkOffset);
        file.readFully(chunk.bytes);
        chunkOffset += size;
        chunkStart += chunk.nanos;
        return chunk;
    }

    private static void execute(String action) throws IOException {
        try {
            AsyncProfiler.getInstance().execute(action);
        } catch (IllegalStateException e) {
            // When the JVM ends, async-profiler stops by itself and finishes its file.
            if (!Daemons.isJvmExiting()) {
                throw e;
            }
        }
    }
}
