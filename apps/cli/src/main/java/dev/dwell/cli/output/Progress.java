package dev.dwell.cli.output;

import java.util.function.DoubleConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on stderr, if that is a terminal, for work that turns out to take more than a moment. */
public final class Progress implements DoubleConsumer, AutoCloseable {
    private static final long QUIET_NANOS = 500_000_000;
    private static final int STEPS = 100;
    private static final int WIDTH = 78;

    private final String task;
    private final long started = System.nanoTime();
    private @Nullable ProgressBar bar;

    public Progress(String task) {
        this.task = task;
    }

    /** Shows the fraction that is done. */
    @Override
    public void accept(double done) {
        if (bar == null && done < 1 && System.nanoTime() - started > QUIET_NANOS && Terminal.isTerminal(2)) {
            bar = new ProgressBarBuilder()
                    .setTaskName(Terminal.clean(task.length() > 24 ? task.substring(task.length() - 24) : task))
                    .setInitialMax(STEPS)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(100)
                    .setConsumer(new Line())
                    .build();
        }
        if (bar != null) {
            bar.stepTo(Math.round(done * STEPS));
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }

    /** One line, drawn over itself and wiped at the end. */
    private static final class Line implements ProgressBarConsumer {
        @Override
        public int getMaxRenderedLength() {
            return WIDTH;
        }

        @Override
        public void accept(String rendered) {
            System.err.print("\r" + rendered);
        }

        @Override
        public void close() {
            System.err.print("\r\u001b[K");
        }
    }
}
