package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.ThreadSample;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a pool's or a loop's thread was doing at one moment. */
final class Sighting {
    private static final int MOST_SAMPLES = 3;

    final ThreadView view;

    /** The name of the request that it served; empty for none. */
    final String request;

    Sighting(ThreadView view, @Nullable TrackedRequest request) {
        this.view = view;
        this.request = request == null ? "" : request.name();
    }

    /** The commonest few. Those in one method of the application's count together, however their leaves differ. */
    static List<ThreadSample> commonest(Collection<Sighting> all, AppCode app, StackTreeWriter tree) {
        Map<List<Object>, List<Sighting>> alike = new LinkedHashMap<>();
        for (Sighting sighting : all) {
            alike.computeIfAbsent(sighting.key(app), key -> new ArrayList<>()).add(sighting);
        }
        return alike.values().stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .limit(MOST_SAMPLES)
                .map(group -> group.get(group.size() / 2).toProto(group.size(), tree))
                .collect(Collectors.toList());
    }

    private List<Object> key(AppCode app) {
        for (StackTraceElement frame : view.stack == null ? new StackTraceElement[0] : view.stack.frames) {
            if (app.owns(frame.getClassName())) {
                return List.of(request, view.state, frame.getClassName(), frame.getMethodName());
            }
        }
        return List.of(request, view.state);
    }

    private ThreadSample toProto(int count, StackTreeWriter tree) {
        return ThreadSample.newBuilder()
                .setStack(tree.add(view.stack))
                .setState(view.state.name())
                .setRequest(request)
                .setCount(count)
                .build();
    }
}
