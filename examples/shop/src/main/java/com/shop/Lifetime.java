package com.shop;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that make the shop and its load stop by themselves. */
public final class Lifetime {
    @Option(names = "--duration", converter = DurationText.class, description = "Stop after this long, such as 30s.")
    private @Nullable Duration duration;

    @Option(names = "--watch-stdin", description = "Stop when standard input closes, as it does when the parent dies.")
    private boolean watchStdin;

    public boolean isEndless() {
        return duration == null && !watchStdin;
    }

    public void limitTo(Duration limit) {
        duration = limit;
    }

    /** Starts the clock. The latch opens when it is time to stop. */
    public CountDownLatch begin() {
        CountDownLatch over = new CountDownLatch(1);
        if (duration != null) {
            CompletableFuture.delayedExecutor(duration.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(over::countDown);
        }
        if (watchStdin) {
            Thread watcher = new Thread(() -> drainStdin(over), "stdin-watcher");
            watcher.setDaemon(true);
            watcher.start();
        }
        return over;
    }

    private static void drainStdin(CountDownLatch over) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // As good as closed.
        }
        over.countDown();
    }

    static final class DurationText implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            if (!text.matches("\\d{1,9}(ms|s|m|h)")) {
                throw new CommandLine.TypeConversionException("expected a duration such as 30s or 5m");
            }
            return text.endsWith("ms")
                    ? Duration.ofMillis(Long.parseLong(text.substring(0, text.length() - 2)))
                    : Duration.parse("PT" + text);
        }
    }
}
