package dev.dwell.core.report;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Stacks;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Sorts the stacks that have no application frame under a few bracketed names. */
final class UnownedStacks {
    /** A group, and for each node the nearest frame that shows it. */
    private record Group(Frame name, int[] nearest) {}

    private final Stacks stacks;
    /** The first that fits a stack is taken. */
    private final List<Group> groups;

    UnownedStacks(Stacks stacks, AppFrames app) {
        this.stacks = stacks;
        groups = List.of(
                group("[Dwell]", frame -> frame.name().startsWith(AppFrames.AGENT)),
                group("[libraries]", frame -> app.origin(frame) == AppFrames.Origin.LIBRARY),
                group("[JDK]", frame -> frame.kind() == Frame.Kind.JAVA),
                group("[JVM: JIT]", symbol("CompileBroker::", "Compiler::", "Compile::", "Compilation::", "Sweeper")),
                group(
                        "[JVM: GC]",
                        symbol(
                                "GangWorker::",
                                "WorkerThread::",
                                "GCTaskThread::",
                                "ConcurrentGCThread::",
                                "VM_G1",
                                "VM_GenCollect",
                                "VM_Parallel",
                                "VM_Serial",
                                "VM_Z",
                                "VM_Shenandoah")),
                group("[JVM: VM]", symbol("Thread::call_run", "thread_native_entry", "java_start")));
    }

    private Group group(String name, Predicate<Frame> shows) {
        return new Group(Frame.synthetic(name), stacks.nearest(shows));
    }

    private static Predicate<Frame> symbol(String... parts) {
        return frame -> Arrays.stream(parts).anyMatch(frame.name()::contains);
    }

    Frame groupOf(int node) {
        for (Group group : groups) {
            if (group.nearest[node] != Stacks.ROOT) {
                return group.name;
            }
        }
        Frame leaf = stacks.frame(node);
        return leaf.kind() == Frame.Kind.SYNTHETIC ? leaf : Frame.synthetic("[native]");
    }
}
