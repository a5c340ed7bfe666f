package dev.dwell.server.ingest;

import dev.dwell.formats.Bytes;
import dev.dwell.formats.Unpacked;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;

/** Wraps another tool's data in a batch whose id comes from its content, so that sending it again changes nothing. */
final class ForeignBatch {
    private ForeignBatch() {}

    /** @param sender begins the name of the instance, which is one for each service and set of labels */
    static Batch of(
            String sender,
            String service,
            Map<String, String> labels,
            long startNanos,
            long endNanos,
            Payload payload) {
        return Batch.newBuilder()
                .setFormatVersion(Protocol.FORMAT_VERSION)
                .setService(service)
                .setInstance(sender + "-" + HexFormat.of().toHexDigits(Hashes.of(service + Fields.ofLabels(labels))))
                .setSequence(
                        ByteBuffer.wrap(Hashes.sha256().digest(payload.getData().toByteArray()))
                                        .getLong()
                                >>> 1)
                .putAllLabels(labels)
                .setStartUnixNanos(startNanos)
                .setEndUnixNanos(endNanos)
                .addPayloads(payload)
                .build();
    }

    /** The content of a request body that may be gzipped. */
    static byte[] unpack(byte[] body, String what) {
        try (Unpacked input = Unpacked.of(Bytes.of(body), Protocol.MAX_BATCH_BYTES)) {
            return input.bytes().all(Protocol.MAX_BATCH_BYTES, what);
        } catch (IOException e) {
            throw new UnavailableException("cannot unpack " + what + ": " + e.getMessage(), e);
        }
    }
}
