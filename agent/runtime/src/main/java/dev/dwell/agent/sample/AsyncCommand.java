package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.HeapShare;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The command that starts async-profiler for some types at some rates. */
final class AsyncCommand {
    /** async-profiler takes the memory for stacks in blocks of this size. */
    private static final int BLOCK_BYTES = 8 << 20;

    /** The native memory for one run's stacks. They take a quarter of that in a chunk, which is read into the heap. */
    static final long STACK_BYTES =
            BLOCK_BYTES * Math.max(1, Math.round(4.0 * HeapShare.atMost(64 << 20) / BLOCK_BYTES));

    /** A run that follows memory lasts longer, and its chunks hold no more. */
    private static final long LEAST_FOLLOWING_STACK_BYTES = 128 << 20;

    private static final long STACK_INDEX_BYTES = 2 << 20;

    /** For CPU and for wall samples. Given only one, both engines use it, and the CPU's handler is replaced. */
    private static final String SPARE_SIGNALS = "40/41";

    final Set<String> types;
    final Map<String, String> typeByEvent = new HashMap<>();
    final Map<String, Long> intervals;
    final boolean avoidSigprof;
    final long wallNanos;
    final String text;

    /**
     * @param intervals for each type but wall and live; at most one of them may be CPU or a perf event
     * @param cpuTimer samples CPU with a timer, even where perf events are allowed
     * @param avoidSigprof leaves that signal to another
     * @param wallNanos 0 for no wall samples; without that type, they are only of the threads in async-profiler's filter
     */
    AsyncCommand(
            Set<String> types, Map<String, Long> intervals, boolean cpuTimer, boolean avoidSigprof, long wallNanos) {
        this.types = types;
        this.intervals = intervals;
        this.avoidSigprof = avoidSigprof;
        this.wallNanos = wallNanos;
        StringBuilder command = new StringBuilder("start,jfr,jfropts=31,clock=monotonic,jstackdepth=4096")
                .append(",chunksize=1g,chunktime=1000h");
        long stackBytes = Math.max(STACK_BYTES, followsMemory() ? LEAST_FOLLOWING_STACK_BYTES : 0);
        command.append(",memlimit=").append(STACK_INDEX_BYTES + stackBytes);
        command.append(isFiltered() ? ",filter" : "");
        for (String type : types) {
            if (type.equals(Types.ALLOC)) {
                command.append(",alloc=").append(intervals.get(type));
                typeByEvent.put("jdk.ObjectAllocationInNewTLAB", type);
                typeByEvent.put("jdk.ObjectAllocationOutsideTLAB", type);
            } else if (type.equals(Types.LOCK)) {
                command.append(",lock=").append(intervals.get(type));
                typeByEvent.put("jdk.JavaMonitorEnter", type);
                typeByEvent.put("jdk.ThreadPark", type);
            } else if (type.equals(Types.LIVE)) {
                command.append(",live");
            } else if (type.equals(Types.NATIVE)) {
                command.append(",nativemem=").append(intervals.get(type));
            } else if (type.equals(Types.WALL)) {
                typeByEvent.put(WallStacks.EVENT, type);
            } else {
                boolean cpu = type.equals(Types.CPU);
                command.append(",event=").append(cpu && cpuTimer ? "ctimer" : type);
                command.append(",interval=").append(intervals.get(type));
                command.append(cpu || PerfEvents.ofThisMachine().seesKernel() ? "" : ",alluser");
                command.append(avoidSigprof ? ",signal=" + SPARE_SIGNALS : "");
                typeByEvent.put("jdk.ExecutionSample", type);
            }
        }
        text = command.append(wallNanos > 0 ? ",wall=" + wallNanos : "").toString();
    }

    /** Whether it follows memory from its allocation on, so that a new run would lose what this one knows. */
    boolean followsMemory() {
        return types.contains(Types.LIVE) || types.contains(Types.NATIVE);
    }

    boolean isFiltered() {
        return wallNanos > 0 && !types.contains(Types.WALL);
    }
}
