package dev.dwell.bench.agent;

import com.sun.tools.attach.VirtualMachine;
import dev.dwell.e2e.agent.Work;
import dev.dwell.protocol.RecordFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Switches one profiler on and off beside {@link Allocators}, and prints the loss of each "on" to its two neighbours. */
public final class Slices {
    /** For a 95% interval over {@link #PAIRS} values. */
    static final double STUDENT_T = 2.07;

    private static final int PAIRS = 24;
    private static final int WARM_UP_PAIRS = 2;
    private static final int SLICE_MILLIS = 1000;

    /** Dwell sets its rates after its first second. */
    private static final int DWELL_SETTLE_MILLIS = 1500;

    private static final int SETTLE_MILLIS = 200;

    private final Allocators allocators = new Allocators();
    private final VirtualMachine self =
            VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
    private final Path folder;
    private final String agent;

    private Slices(Path folder, String agent) throws Exception {
        this.folder = folder;
        this.agent = agent;
    }

    /** Arguments: the profiler, a folder, and the agent's jar or library. */
    public static void main(String[] arguments) throws Exception {
        new Slices(Path.of(arguments[1]), arguments[2]).run(Profilers.valueOf(arguments[0]));
    }

    private void run(Profilers profiler) throws Exception {
        long start = System.nanoTime();
        double offBefore = rateAfter(SETTLE_MILLIS);
        for (int pair = -WARM_UP_PAIRS; pair < PAIRS; pair++) {
            double on;
            try (AutoCloseable running = start(profiler)) {
                on = rateAfter(profiler == Profilers.DWELL ? DWELL_SETTLE_MILLIS : SETTLE_MILLIS);
            }
            double offAfter = rateAfter(SETTLE_MILLIS);
            if (pair >= 0) {
                System.out.println("loss " + (1 - on / ((offBefore + offAfter) / 2)));
            }
            offBefore = offAfter;
        }
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long bytes = LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
        System.out.println("bytes/s " + bytes / ((System.nanoTime() - start) / 1e9));
    }

    private double rateAfter(int settleMillis) {
        Work.sleep(settleMillis);
        long operations = allocators.operations();
        long cpu = Figures.processCpuNanos();
        Work.sleep(SLICE_MILLIS);
        return (double) (allocators.operations() - operations) / (Figures.processCpuNanos() - cpu);
    }

    private AutoCloseable start(Profilers profiler) throws Exception {
        if (profiler == Profilers.JFR) {
            Recording recording = new Recording(Configuration.getConfiguration("profile"));
            recording.start();
            return recording;
        }
        if (profiler == Profilers.ASYNC) {
            self.loadAgentPath(agent, "start," + Profilers.ASYNC_DEFAULTS + ",file=" + folder.resolve("out.jfr"));
            return () -> self.loadAgentPath(agent, "stop,file=" + folder.resolve("out.txt"));
        }
        Path request =
                Files.writeString(folder.resolve(RecordFolder.REQUEST), RecordFolder.DURATION_NANOS + "=60000000000");
        Path status = Files.writeString(folder.resolve(RecordFolder.STATUS), "");
        Files.writeString(folder.resolve(RecordFolder.RECORDING), "");
        self.loadAgent(agent, RecordFolder.ARGUMENT + folder);
        await(status, RecordFolder.STARTED);
        return () -> {
            Files.delete(request);
            await(status, RecordFolder.DONE);
        };
    }

    private static void await(Path status, String word) throws IOException {
        while (!Files.readString(status).contains(word)) {
            Work.sleep(10);
        }
    }
}
