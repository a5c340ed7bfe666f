package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.request.Place;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.HandOver;
import dev.dwell.protocol.v1.Payload;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes into a payload the hops that brought each sampled task to its thread. */
final class HandOverTable {
    private final AppCode app;
    private final Payload.Builder payload;
    private final StackTreeWriter tree;
    private final Map<Task, Integer> byTask = new HashMap<>();
    private final Map<HandOver, Integer> numbers = new HashMap<>();

    HandOverTable(AppCode app, Payload.Builder payload, StackTreeWriter tree) {
        this.tree = tree;
        this.app = app;
        this.payload = payload;
    }

    /** The number of a task's last hop; 0 if it was not handed over. */
    int numberOf(Task task) {
        return byTask.computeIfAbsent(task, key -> {
            Place place = task.place();
            if (place == null && (task.submitted == 0 || task.parentId() == 0)) {
                return 0;
            }
            return add(place == null ? 0 : numberOf(place.parent), task.submitStack(app));
        });
    }

    void finish() {
        if (!numbers.isEmpty()) {
            payload.setStacks(tree.build());
        }
    }

    private int numberOf(@Nullable Place place) {
        return place == null || place.parent == null ? 0 : add(numberOf(place.parent), place.stack(app));
    }

    private int add(int parent, @Nullable CallStack stack) {
        return numbers.computeIfAbsent(
                HandOver.newBuilder()
                        .setParent(parent)
                        .setStack(tree.add(stack))
                        .build(),
                hop -> payload.addHandOvers(hop).getHandOversCount());
    }
}
