package dev.dwell.formats.jfr;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.recording.ProfileSums;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ReadOptions;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/** Reads every readable chunk of a JFR file. Workers turn chunks into profiles, and the caller's thread adds them up in order. */
public final class JfrReader {
    private static final int MAX_WORKERS = 8;

    private final Bytes bytes;
    private final ReadOptions options;
    private final JfrHints hints;
    private final JfrLayout layout;
    private final TimeRange range;
    private final int largest;
    private final BlockingQueue<byte[]> buffers = new LinkedBlockingQueue<>();
    private final ProfileSums sums;
    private final GcHistory collections = new GcHistory();
    private final LiveProfiles live;
    private final Map<String, Profile> levels = new LinkedHashMap<>();
    private final Map<String, String> facts = new LinkedHashMap<>();
    private List<Profile> ofOnlyChunk = List.of();
    private int read;

    private JfrReader(Bytes bytes, ReadOptions options, JfrHints hints) throws IOException {
        this.bytes = bytes;
        this.options = options;
        this.hints = hints;
        layout = new JfrLayout(bytes);
        range = options.range(layout.startNanos());
        int size = 0;
        for (JfrLayout.Chunk chunk : layout.chunks) {
            size = Math.max(size, chunk.header().size());
        }
        largest = size;
        live = new LiveProfiles(range, hints, options.timed());
        sums = new ProfileSums(Signal::key, options.timed());
    }

    public static Recording read(Bytes bytes, ReadOptions options, JfrHints hints) throws IOException {
        return new JfrReader(bytes, options, hints).read();
    }

    private Recording read() throws IOException {
        facts.put("format", "JFR");
        List<JfrLayout.Chunk> chunks = layout.chunks;
        // Each worker holds a chunk and about as much again in what it derives; half the heap is left for the sums.
        long fitting = Runtime.getRuntime().maxMemory() / 4 / Math.max(1, largest);
        int workers = (int) Math.min(
                Math.min(Runtime.getRuntime().availableProcessors(), MAX_WORKERS), Math.min(fitting, chunks.size()));
        ExecutorService pool = workers > 1 && bytes.size() > 1 << 20 ? Executors.newFixedThreadPool(workers) : null;
        try {
            Deque<FutureTask<ChunkProfiles.Result>> running = new ArrayDeque<>();
            CompletableFuture<ChunkHistory> before = CompletableFuture.completedFuture(ChunkHistory.NONE);
            for (int next = 0, done = 0; done < chunks.size(); done++) {
                for (; next < chunks.size() && running.size() <= workers; next++) {
                    JfrLayout.Chunk chunk = chunks.get(next);
                    CompletableFuture<ChunkHistory> earlier = before;
                    CompletableFuture<ChunkHistory> after = new CompletableFuture<>();
                    running.add(new FutureTask<>(() -> decode(chunk, earlier, after)));
                    if (pool != null) {
                        pool.execute(running.getLast());
                    }
                    before = after;
                }
                if (pool == null) {
                    running.getFirst().run();
                }
                add(chunks.get(done), running.removeFirst());
            }
        } finally {
            if (pool != null) {
                pool.shutdown();
            }
        }
        List<Profile> profiles = new ArrayList<>(layout.chunks.size() == 1 ? ofOnlyChunk : sums.build());
        profiles.addAll(levels.values());
        profiles.addAll(live.build(collections));
        if (read == 0 || (profiles.isEmpty() && layout.dropsAny())) {
            throw new BadInputException(layout.firstCause());
        }
        facts.put("chunks", Integer.toString(read));
        return new Recording(
                profiles,
                "",
                List.of(),
                List.of(),
                RecordedRequests.UNKNOWN,
                HookReport.FOREIGN,
                List.of(collections.readings(range)),
                List.of(),
                AppFrames.DEFAULT,
                facts,
                layout.period(range));
    }

    /** A chunk needs to know only a little of those before it, and passes that on before it starts on its samples. */
    private ChunkProfiles.Result decode(
            JfrLayout.Chunk place, CompletableFuture<ChunkHistory> before, CompletableFuture<ChunkHistory> after)
            throws IOException {
        byte[] spare = buffers.poll();
        byte[] buffer = spare == null ? new byte[largest] : spare;
        try {
            int size = place.header().size();
            bytes.copy(place.offset(), buffer, 0, size);
            JfrChunk chunk = new JfrChunk(buffer, 0, size);
            chunk.indexPools();
            ChunkSurvey survey = new ChunkSurvey(chunk);
            ChunkHistory earlier = before.join();
            ChunkHistory including = earlier.and(survey);
            after.complete(including);
            return new ChunkProfiles(
                            chunk, survey, new ChunkSamplers(survey, earlier, including, hints), options, hints, range)
                    .read(new ChunkMemory(
                            chunk,
                            survey,
                            including.settings().getOrDefault(survey.writer, Map.of()),
                            hints,
                            options.wanted()));
        } finally {
            if (!after.isDone()) {
                after.complete(before.join());
            }
            buffers.add(buffer);
        }
    }

    private void add(JfrLayout.Chunk chunk, Future<ChunkProfiles.Result> decoded) throws IOException {
        try {
            ChunkProfiles.Result result = decoded.get();
            if (layout.chunks.size() == 1) {
                ofOnlyChunk = result.profiles();
            } else {
                sums.add(result.profiles().stream()
                        .filter(profile -> !profile.signal().isLevel())
                        .toList());
                result.profiles().stream()
                        .filter(profile -> profile.signal().isLevel())
                        .forEach(level ->
                                levels.merge(level.signal().key(), level, (old, next) -> next.size() > 0 ? next : old));
            }
            collections.add(chunk.header(), result.collections());
            live.add(result.memory());
            result.facts().forEach(facts::putIfAbsent);
            read++;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof JfrException damaged) {
                layout.drop(chunk.header().size(), String.valueOf(damaged.getMessage()));
            } else if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            } else if (e.getCause() instanceof Error error) {
                throw error;
            } else {
                throw new IOException(e.getCause());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new java.io.InterruptedIOException("reading was interrupted");
        }
        options.progress().accept((double) (chunk.offset() + chunk.header().size()) / bytes.size());
    }
}
