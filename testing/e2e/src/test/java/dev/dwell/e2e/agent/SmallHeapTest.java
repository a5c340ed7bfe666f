package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However much the application gives the agent to remember, it leaves most of a 32 MB heap alone. */
class SmallHeapTest {
    @TempDir
    Path out;

    @Test
    void spansThatAreNeverEnded() {
        assertHoldsAtMost(12, "dropped-spans");
    }

    @Test
    void slowRequestsWithManyCallsAreStillDescribed() {
        assertHoldsAtMost(16, "slow-with-calls");

        assertThat(new Recording(out).slow().path("requests")).hasSizeGreaterThan(20);
    }

    @Test
    @FullCheck
    void futuresThatNeverComplete() {
        assertHoldsAtMost(9, "dropped-futures");
    }

    @ParameterizedTest
    @FullCheck
    @ValueSource(
            strings = {
                "dropped-client-spans",
                "dropped-requests",
                "long-names",
                "long-labels",
                "many-hand-overs",
                "slow-with-labels",
                "slow-with-tasks"
            })
    void otherHeavyRequests(String kind) {
        assertHoldsAtMost(12, kind);
    }

    @Test
    void waitsForALockInDeepStacks() {
        assertHoldsAtMost(12, "slow-with-deep-locks");

        assertThat(new Recording(out).weight("HeavyRequests.waitForLock", "--type", "lock"))
                .isPositive();
    }

    @ParameterizedTest
    @FullCheck
    @ValueSource(strings = {"deep-hand-overs", "slow-with-deep-calls", "slow-with-deep-stages", "slow-with-deep-tasks"})
    void otherRequestsWithDeepStacks(String kind) {
        assertHoldsAtMost(12, kind);
    }

    @ParameterizedTest
    @FullCheck
    @ValueSource(strings = {"slow-in-varied-stacks", "slow-in-endless-stacks"})
    void deepStacksThatHardlyRepeatOnAHeapThatIsHalfFull(String kind) {
        assertHoldsAtMost(12, onSmallHeap(), kind, 16);
    }

    @Test
    @FullCheck
    void everyKindAtOnceLeavesTwoThirdsOfALargerHeap() {
        assertHoldsAtMost(42, onSmallHeap().options("-Xmx128m"), "all");
    }

    @Test
    void slowRequestsDoNotExhaustAHeapThatIsFourFifthsFull() {
        assertSurvivesSlowRequests("G1", 208);
    }

    /** These keep a part of the heap empty for survivors. */
    @ParameterizedTest
    @FullCheck
    @CsvSource({"Serial, 202", "Parallel, 192"})
    void norDoTheyWithOtherCollectors(String collector, int heldMegabytes) {
        assertSurvivesSlowRequests(collector, heldMegabytes);
    }

    @Test
    void stacksThatNeverRepeatAreMostlyKeptAndTheRestStayInTheTotal() {
        onSmallHeap().run(LargeChunks.class, "stacks").orFail();
        Recording recording = new Recording(out);

        assertThat(recording.weight("LargeChunks.descend")).isGreaterThan(recording.weight("^\\[failed]$"));
        assertThat(recording.weight("^\\[failed]$", "--type", "alloc")).isPositive();
        assertThat(recording.weight("storage_overflow", "--type", "alloc")).isZero();
    }

    @Test
    @FullCheck
    void aChunkThatAnotherRecordingFilledIsLeftUnread() {
        onSmallHeap()
                .options("-Ddwell.events=exception", "-Ddwell.upload.interval=2s")
                .run(LargeChunks.class, "events")
                .orFail();
        Recording recording = new Recording(out);

        assertThat(recording.top("--type", "exception").path("notes").toString())
                .contains("too large for this heap");
        assertThat(recording.weight("LargeChunks.afterNotes", "--type", "exception"))
                .isPositive();
    }

    /** Serial's pools tell the live heap right after a collection, whatever other threads allocate next, if it leaves no gaps. */
    private Jvm onSmallHeap() {
        return Jvm.on(Jdk.current())
                .agent("file=" + out, "start.wait=true")
                .options("-Xmx32m", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0", "-XX:+ExitOnOutOfMemoryError");
    }

    /** The program's own calls for collections would tell the agent what is alive. */
    private void assertSurvivesSlowRequests(String collector, int heldMegabytes) {
        Jvm jvm = Jvm.on(Jdk.current())
                .agent("file=" + out, "start.wait=true")
                .options(
                        "-Xmx256m",
                        "-XX:+Use" + collector + "GC",
                        "-XX:+DisableExplicitGC",
                        "-XX:+ExitOnOutOfMemoryError");
        Product.sdkJars().forEach(jvm::classPath);

        jvm.run(HeavyRequests.class, "slow-with-calls,slow-with-tasks,slow-with-labels", heldMegabytes)
                .orFail();

        JsonNode slow = new Recording(out).slow();
        assertThat(slow.path("requests")).hasSizeGreaterThan(20);
        assertThat(slow.path("notes").toString()).contains("heap-limits-lowered");
    }

    private void assertHoldsAtMost(long megabytes, String kind) {
        assertHoldsAtMost(megabytes, onSmallHeap(), kind);
    }

    private static void assertHoldsAtMost(long megabytes, Jvm jvm, Object... arguments) {
        Product.sdkJars().forEach(jvm::classPath);

        Result result = jvm.run(HeavyRequests.class, arguments).orFail();

        assertThat(Long.parseLong(result.out())).as(result.err()).isBetween(1L << 20, megabytes << 20);
    }
}
