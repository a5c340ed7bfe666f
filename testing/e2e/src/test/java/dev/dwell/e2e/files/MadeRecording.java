package dev.dwell.e2e.files;

import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.CallSpans;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.HookStatus;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowTask;
import dev.dwell.protocol.v1.StackFrame;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a {@code .dwell} file of requests that do nothing but run a statement in {@code com.acme.Owners.show:88}. */
public final class MadeRecording {
    private static final long MS = 1_000_000;

    private final long start = (System.currentTimeMillis() - 20_000) * MS;
    private final Batch.Builder batch = Batch.newBuilder()
            .setFormatVersion(1)
            .setService("made")
            .setInstance("made")
            .setStartUnixNanos(start)
            .setEndUnixNanos(start + 10_000 * MS)
            .setAgent(AgentStatus.newBuilder().setHooks(HookStatus.getDefaultInstance()));

    /** One request. Under 500 ms it is a tail sample. */
    public MadeRecording request(String endpoint, String statement, int count, long eachMs) {
        long nanos = count * eachMs * MS;
        boolean slow = nanos >= 500 * MS;
        CallTotal total = CallTotal.newBuilder()
                .setKind("sql")
                .setName(statement)
                .setCount(count)
                .setTotalNanos(nanos)
                .setMaxNanos(eachMs * MS)
                .setRequests(1)
                .setCaller(StackFrame.newBuilder()
                        .setClassName("com.acme.Owners")
                        .setMethod("show")
                        .setLine(88))
                .build();
        CallSpans.Builder spans = CallSpans.newBuilder();
        for (int call = 0; call < count; call++) {
            spans.addCall(0).addTask(1).addOffset(call * eachMs * MS).addDurationNanos(eachMs * MS);
        }
        batch.addRequestCounts(RequestCount.newBuilder()
                .setName(endpoint)
                .setCount(1)
                .setSlowCount(slow ? 1 : 0)
                .setErrorCount(0)
                .setTotalNanos(nanos)
                .addCalls(total));
        batch.addSlowRequests(SlowFragment.newBuilder()
                .setId(batch.getSlowRequestsCount() + 1)
                .setName(endpoint)
                .setStartUnixNanos(start)
                .setDurationNanos(nanos)
                .setFinished(true)
                .setTail(!slow)
                .setStatus("200")
                .addTasks(SlowTask.newBuilder().setId(1).setThreadName("http-1").setStartOffset(0))
                .addCallTotals(total)
                .setCallSpans(spans));
        return this;
    }

    public Path write(Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(DwellFile.header());
            out.write(DwellFile.record(batch.build().toByteArray()));
        }
        return file;
    }
}
