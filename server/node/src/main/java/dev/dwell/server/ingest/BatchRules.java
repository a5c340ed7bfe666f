package dev.dwell.server.ingest;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ScopedRequest;
import dev.dwell.protocol.v1.SlowFragment;
import java.io.IOException;
import java.util.Map;

/** What a batch must meet before anything is decoded or kept. */
final class BatchRules {

    private BatchRules() {}

    static Batch parse(byte[] encoded) {
        try {
            // Payloads stay in the given array, uncopied.
            CodedInputStream in = UnsafeByteOperations.unsafeWrap(encoded).newCodedInput();
            in.enableAliasing(true);
            return check(Batch.parseFrom(in), encoded.length);
        } catch (IOException e) {
            throw new BadInputException("the batch is not a dwell.v1.Batch message: " + e.getMessage(), e);
        }
    }

    static Batch check(Batch batch) {
        return check(batch, batch.getSerializedSize());
    }

    private static Batch check(Batch batch, int size) {
        require(batch.getFormatVersion() != 0, "has no format version");
        require(
                Integer.compareUnsigned(batch.getFormatVersion(), Protocol.FORMAT_VERSION) <= 0,
                "has format version " + batch.getFormatVersion() + ", and this server reads up to "
                        + Protocol.FORMAT_VERSION + "; upgrade the server");
        require(size <= Protocol.MAX_BATCH_BYTES, "is larger than " + Units.size(Protocol.MAX_BATCH_BYTES));
        require(!batch.getService().isBlank(), "names no service");
        require(!batch.getInstance().isBlank(), "names no instance");
        require(
                batch.getStartUnixNanos() > 0 && batch.getStartUnixNanos() <= batch.getEndUnixNanos(),
                "has no start, or ends before it starts");
        require(
                batch.getStartUnixNanos() + batch.getShiftNanos() > 0
                        && batch.getEndUnixNanos() + batch.getShiftNanos() > 0,
                "is shifted out of all time");
        checkName(batch.getService());
        checkName(batch.getInstance());
        checkLabels(batch.getLabelsMap());
        batch.getRequestCountsList().forEach(count -> checkName(count.getName()));
        for (SlowFragment slow : batch.getSlowRequestsList()) {
            checkName(slow.getName());
            checkLabels(slow.getLabelsMap());
        }
        for (Payload payload : batch.getPayloadsList()) {
            payload.getRequestsList().forEach(BatchRules::checkRequest);
            payload.getSpanNamesMap().values().forEach(BatchRules::checkName);
        }
        batch.getUnsampledWaits().getWaitsList().forEach(wait -> checkRequest(wait.getRequest()));
        return batch;
    }

    private static void checkRequest(ScopedRequest request) {
        checkName(request.getName());
        checkLabels(request.getLabelsMap());
    }

    private static void checkLabels(Map<String, String> labels) {
        require(labels.size() <= Protocol.MAX_LABELS, "has more than " + Protocol.MAX_LABELS + " labels in one place");
        labels.forEach((key, value) -> {
            checkName(key);
            checkName(value);
        });
    }

    private static void checkName(String name) {
        require(
                name.length() <= Protocol.MAX_NAME_LENGTH,
                "has a name or label of more than " + Protocol.MAX_NAME_LENGTH + " characters");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadInputException("the batch " + otherwise);
        }
    }
}
