package dev.dwell.agent.hook.serverqueue;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import org.jspecify.annotations.Nullable;

/** Times a server's own task from its queue to its thread. The request that the task then begins starts that much earlier. */
public final class ServerQueueHook implements Hook {
    private final RequestTracker tracker;
    private final WeakTable<Long> queuedAt = new WeakTable<>(1 << 14);
    private final Advice<Object> queueSelf = Advice.before((task, a, b) -> queue(task));
    private final Advice<Object> queueFirst = Advice.before((self, task, b) -> queue(task));
    private final Advice<Lane> runSelf = running((task, a, b) -> run(task));
    private final Advice<Lane> runFirst = running((self, task, b) -> run(task));
    private final Advice<Lane> runSecond = running((self, a, task) -> run(task));

    public ServerQueueHook(RequestTracker tracker) {
        this.tracker = tracker;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        switch (className.substring(className.lastIndexOf('/') + 1) + "." + method) {
            case "SocketProcessorBase.reset":
            case "ServerImpl$Exchange.<init>":
            case "ServerImpl$ServerTransportListenerImpl$1HandleServerCall.<init>":
            case "HttpServerExchange.dispatch":
                return queueSelf;
            case "QueuedThreadPool.execute":
                return queueFirst;
            case "SocketProcessorBase.run":
            case "ServerImpl$Exchange.run":
            case "ServerImpl$ServerTransportListenerImpl$1HandleServerCall.runInContext":
                return runSelf;
            case "QueuedThreadPool.runJob":
                return runFirst;
            case "Connectors.executeRootHandler":
                return runSecond;
            default:
                return null;
        }
    }

    /** Servers use their tasks again, and some of them never reach a thread. */
    private void queue(@Nullable Object task) {
        if (task != null) {
            queuedAt.remove(task);
            queuedAt.add(task, Ticker.now());
        }
    }

    private @Nullable Lane run(Object task) {
        Long since = queuedAt.remove(task);
        return since == null ? null : tracker.arrived(Ticker.now() - since, null);
    }

    private static Advice<Lane> running(Advice.Enter<Lane> enter) {
        return new Advice<>(enter, (lane, result, thrown) -> lane.forgetArrival());
    }
}
