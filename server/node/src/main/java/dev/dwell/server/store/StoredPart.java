package dev.dwell.server.store;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import java.util.Locale;

/** What a batch holds besides samples. Each part is stored as a batch of its own, so that it can be read without the rest. */
public enum StoredPart {
    STATUS,
    REQUESTS,
    RESOURCES,
    SLOW;

    /** The name of the column that holds this part, in every store. */
    public String column() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Empty if the batch has no such part. */
    public byte[] extract(Batch batch) {
        Batch.Builder part = Batch.newBuilder()
                .setFormatVersion(batch.getFormatVersion())
                .setService(batch.getService())
                .setInstance(batch.getInstance())
                .setStartUnixNanos(batch.getStartUnixNanos())
                .setEndUnixNanos(batch.getEndUnixNanos());
        Batch.Builder filled = switch (this) {
            case STATUS ->
                !batch.hasAgent() ? null : part.setAgent(batch.getAgent()).putAllLabels(batch.getLabelsMap());
            case REQUESTS ->
                batch.getRequestCountsCount() == 0 ? null : part.addAllRequestCounts(batch.getRequestCountsList());
            case RESOURCES -> !batch.hasResources() ? null : part.setResources(batch.getResources());
            case SLOW ->
                batch.getSlowRequestsCount() == 0
                        ? null
                        : part.addAllSlowRequests(batch.getSlowRequestsList())
                                .setStacks(batch.getStacks())
                                .putAllLabels(batch.getLabelsMap())
                                .setAgent(AgentStatus.newBuilder()
                                        .addAllNotes(batch.getAgent().getNotesList().stream()
                                                .filter(note -> note.getType().equals("slow"))
                                                .toList())
                                        .addAllAppPackages(batch.getAgent().getAppPackagesList()));
        };
        return filled == null ? new byte[0] : filled.build().toByteArray();
    }

    public static Batch parse(byte[] stored) {
        try {
            return Batch.parseFrom(stored);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("a stored batch is damaged", e);
        }
    }
}
