package dev.dwell.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;

class AllocationsTest {
    static volatile Object sink;

    private static int fill(int arrays) {
        for (int i = 0; i < arrays; i++) {
            sink = new long[126];
        }
        return new Throwable().getStackTrace()[0].getLineNumber() - 2;
    }

    @MaxAllocation("1MB")
    static class Budgeted {
        @Test
        void within() {
            fill(100);
        }

        @Test
        void over() {
            fill(2000);
        }

        @ParameterizedTest
        @ValueSource(ints = 2000)
        @MaxAllocation("3MB")
        void withinItsOwn(int arrays) {
            fill(arrays);
        }
    }

    @Test
    void theCountIsExact() {
        Executable block = () -> sink = new byte[100_000];
        Allocations.bytesAllocatedBy(block);

        // An array has a header of 16 bytes.
        assertThat(Allocations.bytesAllocatedBy(block)).isEqualTo(100_016);
    }

    @Test
    void aBlockWithinItsLimitRunsOnce() {
        int[] runs = {0};
        Allocations.assertAllocatesAtMost("1KB", () -> runs[0]++);

        assertThat(runs[0]).isOne();
    }

    @Test
    void aFailureNamesTheLine() {
        assertThatThrownBy(() -> Allocations.assertAllocatesAtMost("10KB", () -> fill(50)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("over the limit of 10KB")
                .hasMessageContaining("AllocationsTest.fill(AllocationsTest.java:" + fill(0) + ")");
    }

    @Test
    void aBlocksOwnExceptionIsPassedOn() {
        assertThatThrownBy(() -> Allocations.assertAllocatesAtMost("1B", () -> Files.size(Path.of("missing"))))
                .isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void theAnnotationFailsOnlyTheTestThatIsOver() {
        var tests = EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectClass(Budgeted.class))
                .execute()
                .testEvents();

        assertThat(tests.succeeded().count()).isEqualTo(2);
        assertThat(tests.failed().list()).singleElement().satisfies(event -> {
            assertThat(event.getTestDescriptor().getDisplayName()).isEqualTo("over()");
            assertThat(event.getRequiredPayload(TestExecutionResult.class)
                            .getThrowable()
                            .orElseThrow())
                    .hasMessageContaining("AllocationsTest.java:" + fill(0));
        });
    }
}
