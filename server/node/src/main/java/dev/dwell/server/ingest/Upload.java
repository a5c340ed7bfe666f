package dev.dwell.server.ingest;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.source.Interval;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Unpacked;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A file to be stored.
 *
 * @param service may be empty for a {@code .dwell} file, which then keeps its own
 * @param now shift it so that it ends now
 */
public record Upload(String service, Map<String, String> labels, boolean now) {
    /** The most bytes in one file, packed or not. */
    public static final long MAX_BYTES = 2L << 30;

    private static final String HINT = "; add --now (or now=true) to store it as if it had just ended";

    /** The most batches sent and not yet durable. */
    private static final int WINDOW = 32;

    /**
     * @param instances what it is stored as, and can be removed by
     * @param duplicates the batches that were already stored
     */
    public record Receipt(
            String service,
            Set<String> instances,
            Instant from,
            Instant to,
            int batches,
            int duplicates,
            List<Note> notes) {}

    /** Returns once all of it is durable. */
    public Receipt store(Bytes file, Ingest ingest) throws IOException {
        try (Unpacked input = Unpacked.of(file, MAX_BYTES)) {
            return store(input, ingest);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private Receipt store(Unpacked input, Ingest ingest) throws IOException {
        FileBatches file = new FileBatches(input.bytes());
        if (service.isEmpty() && !file.isRecordedByAgent()) {
            throw new BadInputException("the parameter 'service' is needed");
        }
        long nowNanos = ingest.clock().millis() * 1_000_000;
        Provenance period = file.period();
        boolean dated = period.startNanos() > 0;
        long shift = now && dated ? nowNanos - period.endNanos() : 0;
        long startNanos = dated ? period.startNanos() + shift : nowNanos - period.durationNanos();
        long endNanos = dated ? period.endNanos() + shift : nowNanos;
        ingest.retention().check(startNanos, endNanos, now ? "" : HINT);

        long placing = Hashes.of(Hashes.of(service + Fields.ofLabels(labels)), now && dated ? 1 : 0);
        String fileInstance = Interval.Id.FILE + HexFormat.of().toHexDigits(Hashes.of(placing, digest(input.bytes())));
        List<CompletableFuture<Boolean>> sent = new ArrayList<>();
        Set<String> services = new TreeSet<>();
        Set<String> instances = new TreeSet<>();
        file.forEach(nowNanos, batch -> {
            if (!file.isRecordedByAgent()) {
                batch.setInstance(fileInstance);
            } else if (now || !labels.isEmpty() || !(service.isEmpty() || service.equals(batch.getService()))) {
                // Unchanged batches keep their ids, so those that the agent also sent itself are not counted twice.
                batch.setInstance((now ? Interval.Id.FILE : "") + batch.getInstance() + "-"
                        + HexFormat.of().toHexDigits((int) placing));
            }
            batch.setService(service.isEmpty() ? batch.getService() : service)
                    .putAllLabels(labels)
                    .setShiftNanos(shift);
            services.add(batch.getService());
            instances.add(batch.getInstance());
            Batch whole = batch.build();
            sent.add(ingest.accept(whole));
            if (sent.size() % WINDOW == 0 || whole.getSerializedSize() > 1 << 20) {
                sent.forEach(CompletableFuture::join);
            }
        });
        int duplicates = (int) sent.stream().filter(CompletableFuture::join).count();
        List<Note> notes = new ArrayList<>(input.notes());
        notes.addAll(file.notes());
        if (duplicates == sent.size()) {
            notes.add(new Note(
                    "already-stored",
                    "This file was stored before, so nothing changed"
                            + (now || !dated ? "; it keeps the time that it was given then." : ".")));
        }
        return new Receipt(
                String.join(", ", services),
                instances,
                Units.instant(startNanos),
                Units.instant(endNanos),
                sent.size(),
                duplicates,
                notes);
    }

    private static long digest(Bytes bytes) throws IOException {
        try (DigestInputStream in = new DigestInputStream(bytes.stream(), Hashes.sha256())) {
            in.transferTo(OutputStream.nullOutputStream());
            return ByteBuffer.wrap(in.getMessageDigest().digest()).getLong();
        }
    }
}
