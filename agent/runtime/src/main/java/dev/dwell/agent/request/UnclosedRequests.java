package dev.dwell.agent.request;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.BoundedQueue;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a request that was opened by hand and not closed off its thread, where it would swallow all later ones. */
public final class UnclosedRequests {
    private static final int MAX_NAMES = 1000;
    private static final int NAMED_PER_BATCH = 5;

    /** Where a name was first opened. A stack trace for every request would be too dear. */
    static final class Opening {
        final String name;
        private final String frame;
        private final int stackHash;

        private Opening(String name) {
            StackTraceElement[] frames = CallStack.of(new Throwable().getStackTrace(), UnaryOperator.identity()).frames;
            this.name = name;
            this.frame = frames.length == 0 ? "an unknown place" : frames[0].toString();
            this.stackHash = Arrays.hashCode(frames);
        }
    }

    private final Map<String, Opening> openings = new ConcurrentHashMap<>();
    private final BoundedQueue<TrackedRequest> left = new BoundedQueue<>(1024);
    private final OpenRequests open;
    private final Health health;

    UnclosedRequests(OpenRequests open, Health health) {
        this.open = open;
        this.health = health;
    }

    /** Called where a request is opened on a thread. Null past the limit of names. */
    @Nullable
    Opening opening(String fullName) {
        String name = Identity.clip(fullName);
        Opening opening = openings.get(name);
        if (opening == null && openings.size() < MAX_NAMES) {
            opening = new Opening(name);
            openings.put(name, opening);
        }
        return opening;
    }

    /** For where a pool's task ends: nothing that it put on the thread may stay there. */
    public void clear(Lane lane) {
        for (Task task = lane.current(); task != null; task = lane.current()) {
            task.close();
            if (task.request.beganWith(task) && !left.offer(task.request)) {
                giveUp(task.request);
            }
        }
    }

    /**
     * For a loop that is no pool's. A request that is opened again from the very same stack cannot be inside the first.
     * Returns whether the thread was cleared.
     */
    boolean clearIfReopened(TrackedRequest outer, String name, Lane lane) {
        Opening first = outer.opening;
        boolean reopened = first != null
                && name != null
                && first.name.equals(Identity.clip(name))
                && lane.mayCaptureStack(Ticker.now())
                && new Opening(name).stackHash == first.stackHash;
        if (reopened) {
            clear(lane);
        }
        return reopened;
    }

    /** Gives up on those that no other thread has closed since, so that they are not taken for slow ones. */
    public void report(AgentStatus.Builder status) {
        Set<String> messages = new LinkedHashSet<>();
        for (TrackedRequest request = left.poll(); request != null; request = left.poll()) {
            if (request.end() == 0) {
                giveUp(request);
                Opening opening = request.opening;
                String message = "A request was not closed: " + request.name()
                        + (opening == null ? "" : ", opened at " + opening.frame) + "; use try-with-resources";
                if (messages.size() < NAMED_PER_BATCH && messages.add(message)) {
                    status.addNotes(Health.note("request-not-closed", "", message));
                    health.log().sayOnce("unclosed " + (opening == null ? "" : opening.frame), message);
                }
            }
        }
    }

    private void giveUp(TrackedRequest request) {
        request.endless = true;
        open.remove(request);
        health.dropped(Drop.UNCLOSED_REQUESTS, 1);
    }
}
