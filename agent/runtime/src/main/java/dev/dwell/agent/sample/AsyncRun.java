package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HeapShare;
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
    private static final long MAX_FILE_BYTES = Math.min(4 << 20, AsyncCommand.STACK_BYTES / 16);

    /** With {@code nativemem}, every free is written. */
    private static final long MAX_FOLLOWING_FILE_BYTES = 32 << 20;

    /** What 1,024 frames take in async-profiler. */
    private static final int DEEP_STACK_BYTES = 16 << 10;

    private static final long MAX_NATIVE_CHUNK_BYTES = HeapShare.atMost(16 << 20);

    /** A start or a stop that ran out of heap leaves it unknown whether async-profiler runs. */
    private static volatile boolean mayBeRunning;

    final AsyncCommand command;
    final long start = Ticker.now();
    final UnfreedBlocks unfreed = new UnfreedBlocks();

    private final RandomAccessFile file;
    private byte[] settings = new byte[0];
    private long chunkOffset;
    private long chunkStart = start;
    private long samplesBeforeChunk;

    /** Stays set if a split is broken off. The next chunk in the file may then be an earlier interval's. */
    private boolean splitting;

    /** What a run recorded between two cuts. */
    static final class Chunk {
        final AsyncRun run;
        final AsyncCommand command;
        final byte[] bytes;

        /** The events that state the rates, where the chunk lacks them: only a run's first has its own. */
        final byte[] settings;

        final long start;
        final long nanos;

        /** Whether the run stopped with it. */
        boolean last;

        private Chunk(AsyncRun run, byte[] bytes, byte[] settings, long start) {
            this.run = run;
            this.command = run.command;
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
        stopIfLeftRunning();
        // Unlinked as soon as both sides have it open, so that not even a killed JVM leaves it behind.
        Path path = PrivateFiles.createTemporary(folder, "dwell-", ".jfr");
        try {
            RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
            try {
                mayBeRunning = true;
                executeSilently(command.text + ",file=" + path);
            } catch (IllegalStateException | IllegalArgumentException e) {
                mayBeRunning = false;
                file.close();
                throw e;
            }
            return new AsyncRun(command, file);
        } finally {
            Files.deleteIfExists(path);
        }
    }

    private static void stopIfLeftRunning() throws IOException {
        try {
            if (mayBeRunning) {
                executeSilently("stop");
            }
        } catch (IllegalStateException notRunning) {
            mayBeRunning = false;
        }
    }

    /** The share of what a chunk with frees may hold that the present one has. */
    double freesFill() {
        try {
            return command.types.contains(Types.NATIVE)
                    ? (double) (file.length() - chunkOffset) / MAX_NATIVE_CHUNK_BYTES
                    : 0;
        } catch (IOException e) {
            return 0;
        }
    }

    boolean mustEnd() {
        return splitting || isFull() || isOutOfStackMemory();
    }

    /** async-profiler is asked only once the chunk has enough samples to fill that memory with deep stacks. */
    boolean isOutOfStackMemory() {
        if (samplesInChunk() < AsyncCommand.STACK_BYTES / DEEP_STACK_BYTES) {
            return false;
        }
        try {
            return !executeSilently("metrics").contains("calltracestorage_overflows_total 0\n");
        } catch (IOException e) {
            return false;
        }
    }

    private boolean isFull() {
        if (command.types.contains(Types.NATIVE)) {
            return Ticker.now() - start > MAX_NANOS || chunkOffset > MAX_FOLLOWING_FILE_BYTES || unfreed.isFull();
        }
        if (command.followsMemory()) {
            return chunkOffset > MAX_FOLLOWING_FILE_BYTES;
        }
        // Most wall samples repeat a sleeping thread's stack, so their number says little of the memory in use.
        return (command.wallNanos == 0 && AsyncProfiler.getInstance().getSamples() > MAX_SAMPLES)
                || Ticker.now() - start > MAX_NANOS
                || chunkOffset > MAX_FILE_BYTES;
    }

    private long samplesInChunk() {
        return AsyncProfiler.getInstance().getSamples() - samplesBeforeChunk;
    }

    /** Samples a second in the present chunk, which is taken to be at least a second old. */
    double sampleRate() {
        return samplesInChunk() / Math.max(1, (Ticker.now() - chunkStart) / 1e9);
    }

    /** Ends the chunk and goes on sampling. */
    Chunk split() throws IOException {
        splitting = true;
        execute("dump,jfr");
        samplesBeforeChunk = AsyncProfiler.getInstance().getSamples();
        Chunk chunk = read();
        if (settings.length == 0) {
            settings = JfrRewriter.events(chunk.bytes, SETTING_EVENT);
        }
        splitting = false;
        return chunk;
    }

    Chunk stop() throws IOException {
        try (file) {
            execute("stop");
            mayBeRunning = false;
            if (splitting) {
                throw new IOException("its last cut was broken off");
            }
            Chunk chunk = read();
            chunk.last = true;
            return chunk;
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
            if (command.types.contains(Types.NATIVE) && size > 2 * MAX_NATIVE_CHUNK_BYTES) {
                chunkOffset += size;
                throw new IOException("it is too large to read");
            }
        }
        Chunk chunk = new Chunk(this, new byte[Math.toIntExact(size)], settings, chunkStart);
        file.seek(chunkOffset);
        file.readFully(chunk.bytes);
        chunkOffset += size;
        chunkStart += chunk.nanos;
        return chunk;
    }

    /** Each command sets the log level anew, and async-profiler logs to the application's standard output. */
    private static String executeSilently(String action) throws IOException {
        return AsyncProfiler.getInstance().execute(action + ",loglevel=none");
    }

    private static void execute(String action) throws IOException {
        try {
            executeSilently(action);
        } catch (IllegalStateException e) {
            // When the JVM ends, async-profiler stops by itself and finishes its file.
            if (!Daemons.isJvmExiting()) {
                throw e;
            }
        }
    }
}
