package dev.dwell.agent.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * HotSpot's diagnostic commands, flags and counters. The public way to the commands starts the platform's MBean server,
 * which fixes the application's log manager. On another JVM every answer is empty.
 */
public final class HotSpot {
    private final Internals internals;

    public HotSpot(Internals internals) {
        this.internals = internals;
    }

    /** What a command of {@code jcmd} prints. */
    public String run(String command) {
        try {
            // Looking for any bean loads the native library of the commands.
            ManagementFactory.getMemoryMXBean();
            Class<?> commands = internals.open("com.sun.management.internal.DiagnosticCommandImpl");
            Method instance = commands.getDeclaredMethod("getDiagnosticCommandMBean");
            Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
            instance.setAccessible(true);
            execute.setAccessible(true);
            Object text = execute.invoke(instance.invoke(null), command);
            return text == null ? "" : text.toString();
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof OutOfMemoryError) {
                throw (OutOfMemoryError) e.getCause();
            }
            return "";
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return "";
        }
    }

    public static String flag(String name) {
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(name)
                    .getValue();
        } catch (RuntimeException | LinkageError e) {
            return "";
        }
    }

    /** A flag that is a size; empty for "no limit", which is 0 or a number near 2^64. */
    public static OptionalLong sizeFlag(String name) {
        String value = flag(name);
        return value.matches("[1-9]\\d{0,14}") ? OptionalLong.of(Long.parseLong(value)) : OptionalLong.empty();
    }

    /** One of the collector's counters that {@code jstat} shows; always 0 if there is no such counter. */
    public LongSupplier counter(String name) {
        try {
            Object bean = internals
                    .open("sun.management.ManagementFactoryHelper")
                    .getMethod("getHotspotMemoryMBean")
                    .invoke(null);
            Object all = internals
                    .open("sun.management.HotspotMemoryMBean")
                    .getMethod("getInternalMemoryCounters")
                    .invoke(bean);
            Class<?> type = internals.open("sun.management.counter.Counter");
            Method nameOf = type.getMethod("getName");
            Method valueOf = type.getMethod("getValue");
            for (Object counter : (List<?>) all) {
                if (name.equals(nameOf.invoke(counter))) {
                    return () -> read(valueOf, counter);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            // The JVM runs with -XX:-UsePerfData.
        }
        return () -> 0;
    }

    /** A figure of HotSpot's runtime bean, by its getter; always -1 if there is none. */
    public LongSupplier runtimeFigure(String getter) {
        try {
            Object bean = internals
                    .open("sun.management.ManagementFactoryHelper")
                    .getMethod("getHotspotRuntimeMBean")
                    .invoke(null);
            Method figure = internals.open("sun.management.HotspotRuntimeMBean").getMethod(getter);
            return () -> read(figure, bean);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            return () -> -1;
        }
    }

    private static long read(Method valueOf, Object counter) {
        try {
            return (Long) valueOf.invoke(counter);
        } catch (ReflectiveOperationException e) {
            return 0;
        }
    }
}
