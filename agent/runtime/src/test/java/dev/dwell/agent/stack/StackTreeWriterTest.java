package dev.dwell.agent.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.protocol.v1.StackFrame;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class StackTreeWriterTest {
    private static final StackTraceElement MAIN = new StackTraceElement("A", "main", "A.java", 1);
    private static final StackTraceElement AGAIN = new StackTraceElement("A", "again", "A.java", 2);

    private final HeapBudgets budgets = new HeapBudgets(1 << 30);

    @Test
    void commonCallersAndRepeatedFramesAreWrittenOnce() {
        StackTreeWriter writer = new StackTreeWriter(budgets);
        int deep = writer.add(stackOf(AGAIN, AGAIN, MAIN));
        int shallow = writer.add(stackOf(AGAIN, MAIN));

        assertThat(List.of(deep, shallow)).containsExactly(3, 2);
        assertThat(writer.build().getFramesList())
                .extracting(StackFrame::getMethod)
                .containsExactly("main", "again");
        assertThat(writer.build().getParentList()).containsExactly(0, 1, 2);
    }

    @Test
    void onAFullHeapOneStackOfTheGreatestDepthFitsAndASecondDoesNot() {
        budgets.setLeastHalvings(HeapBudgets.MOST_HALVINGS);
        StackTreeWriter writer = new StackTreeWriter(budgets);

        assertThat(writer.add(deepest(MAIN))).isEqualTo(8192);
        assertThat(writer.add(deepest(AGAIN))).isZero();
        assertThat(writer.add(stackOf(MAIN, MAIN))).isEqualTo(2);
    }

    private static CallStack deepest(StackTraceElement frame) {
        StackTraceElement[] frames = new StackTraceElement[CallStack.MAX_DEPTH];
        Arrays.fill(frames, frame);
        return stackOf(frames);
    }

    private static CallStack stackOf(StackTraceElement... frames) {
        return new CallStack(frames, false, frame -> frame);
    }
}
