package dev.dwell.agent.memory;

import com.sun.management.GarbageCollectorMXBean;
import dev.dwell.agent.jvm.FullHeap;
import dev.dwell.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import org.jspecify.annotations.Nullable;

/**
 * Passes the collectors' notifications to one listener, except while the heap is full. The JVM makes each on the heap, and
 * failing to do so causes more collections, each with a notification, without end. Removing a listener needs memory too, so
 * this uses the JDK's own switch underneath.
 */
final class GcNotifications implements FullHeap.Listener {
    private final NotificationListener listener;
    private final NotificationEmitter[] collectors = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(NotificationEmitter.class::isInstance)
            .toArray(NotificationEmitter[]::new);
    private @Nullable MethodHandle setEnabled;
    private @Nullable Field listeners;

    GcNotifications(NotificationListener listener) {
        this.listener = listener;
    }

    void start(Internals internals) {
        for (NotificationEmitter collector : collectors) {
            collector.addNotificationListener(listener, null, null);
        }
        try {
            Method method = internals
                    .open("com.sun.management.internal.GarbageCollectorExtImpl")
                    .getDeclaredMethod("setNotificationEnabled", GarbageCollectorMXBean.class, boolean.class);
            Field field =
                    internals.open("sun.management.NotificationEmitterSupport").getDeclaredField("listenerList");
            method.setAccessible(true);
            field.setAccessible(true);
            listeners = field;
            setEnabled = MethodHandles.lookup()
                    .unreflect(method)
                    .asType(MethodType.methodType(void.class, Object.class, Object.class, boolean.class));
        } catch (ReflectiveOperationException | LinkageError e) {
            return; // Without the module jdk.management there are no notifications.
        }
        heapIsFull(false); // Links the calls.
        FullHeap.setListener(this);
    }

    void stop() {
        FullHeap.setListener(null);
        heapIsFull(false);
        for (NotificationEmitter collector : collectors) {
            try {
                collector.removeNotificationListener(listener);
            } catch (ListenerNotFoundException e) {
                // It was never started.
            }
        }
    }

    /** Notifications that the application listens to as well stay on. */
    @Override
    public void heapIsFull(boolean full) {
        if (setEnabled == null || listeners == null) {
            return;
        }
        for (Object collector : collectors) {
            try {
                boolean shared = ((List<?>) listeners.get(collector)).size() > 1;
                setEnabled.invokeExact(collector, collector, shared || !full);
            } catch (Throwable e) {
                // They stay as they were.
            }
        }
    }
}
