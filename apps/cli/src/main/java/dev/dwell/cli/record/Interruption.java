package dev.dwell.cli.record;

import dev.dwell.cli.Main;
import dev.dwell.cli.output.Terminal;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Lets a command finish its work after Ctrl-C or SIGTERM, and exit with its own status. */
public final class Interruption {
    /** As a shell reports a command that Ctrl-C ended. */
    public static final int STATUS = 130;

    private static final long PATIENCE_SECONDS = 120;

    /** A command's body. It should return soon after {@code interrupted} completes. */
    public interface Work {
        int run(CompletableFuture<Boolean> interrupted) throws IOException, InterruptedException;
    }

    private Interruption() {}

    public static int guard(Work work) throws IOException, InterruptedException {
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!status.isDone()) {
                interrupted.complete(true);
                Runtime.getRuntime()
                        .halt(status.completeOnTimeout(Main.FAILED, PATIENCE_SECONDS, TimeUnit.SECONDS)
                                .join());
            }
        }));
        try {
            int result = work.run(interrupted);
            System.out.flush();
            status.complete(result);
            return result;
        } catch (IOException | RuntimeException e) {
            if (!interrupted.isDone()) {
                throw e;
            }
            // The hook ends the JVM before the usual handler could print this.
            new Terminal().error(String.valueOf(e.getMessage()));
            return Main.FAILED;
        } finally {
            status.complete(Main.FAILED);
        }
    }
}
