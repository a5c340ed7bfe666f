package dev.dwell.agent.request;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.Origin;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Where one endpoint hands over one class of task, after one chain of earlier hand-overs. Its stack is taken a few times at
 * first and then ever more rarely. While those agree on the application's frames, one stands for every hand-over here. A task
 * that hands the same class over again most likely does so from another line, so each of its first turns has its own place.
 */
public final class Place {
    private static final int MAX_HOPS = 8;
    private static final int MAX_TURNS = 4;
    private static final int AT_ONCE = 4;
    private static final long FIRST_GAP_NANOS = 100_000_000;
    private static final long LONGEST_GAP_NANOS = 60_000_000_000L;

    /** A stack trace that was taken for a place, and not only for one request. */
    static final class SharedOrigin extends Origin {}

    /** Null for an endpoint's own, from which its first hops start. */
    public final @Nullable Place parent;

    public final String taskClass;

    /** Its mark in {@link Task#placesUsed}. Where two share one, a turn is skipped, and alike for every such task. */
    final int bit;

    private final int hops;
    private final int turn;
    private final Map<String, Place> children = new ConcurrentHashMap<>();

    /** Stack traces that have not been compared yet. Threads may overwrite each other's. */
    private final @Nullable Origin[] unread = new Origin[AT_ONCE];

    private volatile @Nullable Place nextTurn;
    private int taken;
    private volatile long nextStack;
    private volatile boolean ambiguous;
    private @Nullable CallStack stack;

    Place(@Nullable Place parent, String taskClass, int turn, AtomicInteger allPlaces) {
        this.parent = parent;
        this.taskClass = taskClass;
        this.turn = turn;
        this.bit = 1 << (allPlaces.incrementAndGet() % Integer.SIZE);
        this.hops = parent == null ? 0 : parent.hops + 1;
    }

    /** The hop of this chain that a task repeats, as recursion and loops do; null if it is a new one. */
    @Nullable
    Place repeatedBy(String task) {
        for (Place at = this; at.parent != null; at = at.parent) {
            if (at.taskClass.equals(task)) {
                return at;
            }
        }
        return hops < MAX_HOPS ? null : this;
    }

    Place child(String task, AtomicInteger allPlaces) {
        Place child = children.get(task);
        if (child == null) {
            Place fresh = new Place(this, task, 1, allPlaces);
            child = Objects.requireNonNullElse(children.putIfAbsent(task, fresh), fresh);
        }
        return child;
    }

    /** The first turn from this one on that a task has not used, or else the last. Threads may overwrite each other's. */
    Place turnAfter(int used, boolean mayAdd, AtomicInteger allPlaces) {
        if ((used & bit) == 0 || turn == MAX_TURNS) {
            return this;
        }
        Place next = nextTurn;
        if (next == null && mayAdd) {
            next = new Place(parent, taskClass, turn + 1, allPlaces);
            nextTurn = next;
        }
        return next == null ? this : next.turnAfter(used, mayAdd, allPlaces);
    }

    boolean wantsStack(long now) {
        return now >= nextStack;
    }

    boolean isAmbiguous() {
        return ambiguous;
    }

    void add(Origin origin, long now) {
        int number = taken++;
        unread[Math.floorMod(number, AT_ONCE)] = origin;
        long gap = ambiguous ? FIRST_GAP_NANOS : FIRST_GAP_NANOS << Math.max(0, Math.min(10, number + 1 - AT_ONCE));
        nextStack = number + 1 < AT_ONCE ? 0 : now + Math.min(LONGEST_GAP_NANOS, gap);
    }

    /** Reads the stack traces here and at all later hops and turns. For the profiler's thread. */
    void readStacks(AppCode app) {
        stack(app);
        children.values().forEach(child -> child.readStacks(app));
        Place next = nextTurn;
        if (next != null) {
            next.readStacks(app);
        }
    }

    /** The stack of every hand-over here; null if they differ, or none was taken. For the profiler's thread. */
    public @Nullable CallStack stack(AppCode app) {
        for (int i = 0; i < AT_ONCE; i++) {
            Origin origin = unread[i];
            unread[i] = null;
            CallStack read = origin == null || ambiguous ? null : origin.read();
            if (read != null && read.frames.length > 0) {
                ambiguous = stack != null && !stack.ownFrames(app).equals(read.ownFrames(app));
                nextStack = ambiguous ? 0 : nextStack;
                stack = ambiguous ? null : read;
            }
        }
        return stack;
    }
}
