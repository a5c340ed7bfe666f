package dev.dwell.agent.batch;

import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.ResourceUsage;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A batch while its parts fill it in. */
public final class BatchDraft {
    public final Batch.Builder batch = Batch.newBuilder();
    public final AgentStatus.Builder status = AgentStatus.newBuilder();
    public final ResourceUsage.Builder usage = ResourceUsage.newBuilder();

    /** The profile types to record in the next interval; null if there is none. */
    public final @Nullable Set<String> nextTypes;

    public final boolean exiting;

    public BatchDraft(@Nullable Set<String> nextTypes, boolean exiting) {
        this.nextTypes = nextTypes;
        this.exiting = exiting;
    }

    public Batch build() {
        return batch.setResources(usage).setAgent(status).build();
    }
}
