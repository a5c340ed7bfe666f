package dev.dwell.agent.hook;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/** Decides from a class's name and its direct supertypes' whether a hook wants it, and weaves those that one does. */
final class Weaver implements ClassFileTransformer {
    /** The build renames it along with the class. */
    static final String BRIDGE = "dev/dwell/agent/hook/Bridge";

    private final Map<String, List<ActiveHook>> byClassName = new HashMap<>();
    private final List<String> prefixes = new ArrayList<>();
    private final List<ActiveHook> hookOfPrefix = new ArrayList<>();
    private final List<String> nameParts = new ArrayList<>();
    private final List<ActiveHook> hookOfPart = new ArrayList<>();
    private final MethodPatterns methods;
    private final ClassLoader platform = ClassLoader.getPlatformClassLoader();
    private final SeenClasses seen = new SeenClasses();
    private @Nullable ActiveHook methodsHook;

    Weaver(List<ActiveHook> hooks, MethodPatterns methods) {
        this.methods = methods;
        for (ActiveHook hook : hooks) {
            methodsHook = hook.kind == HookKind.METHODS ? hook : methodsHook;
            for (String pattern : hook.kind.classes) {
                if (pattern.startsWith("*")) {
                    nameParts.add(pattern.substring(1));
                    hookOfPart.add(hook);
                } else if (pattern.endsWith("*")) {
                    prefixes.add(pattern.substring(0, pattern.length() - 1));
                    hookOfPrefix.add(hook);
                } else {
                    byClassName.putIfAbsent(pattern, new ArrayList<>());
                    Objects.requireNonNull(byClassName.get(pattern)).add(hook);
                }
            }
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] code) {
        // Deciding this needs no class of the JDK's that could be the one being loaded.
        if (name == null || isOutOfReach(loader, name)) {
            return null;
        }
        List<ActiveHook> hooks = List.of();
        try {
            ClassReader reader = new ClassReader(code);
            hooks = hooksFor(name, reader.getSuperName(), reader.getInterfaces());
            byte[] woven = hooks.isEmpty() ? null : ClassWeave.apply(reader, hooks);
            seen.add(loader, name);
            return woven;
        } catch (Throwable e) {
            if (ActiveHook.isPassing(e)) {
                return null; // MissedClasses comes back to it.
            }
            seen.add(loader, name);
            // With no hook chosen yet, the class file is of a version that is not known, and is left alone.
            for (ActiveHook hook : hooks) {
                hook.failed(new IllegalStateException("cannot weave " + name + ": " + e, e));
            }
            return null;
        }
    }

    /** The loaded classes with a method that a hook wants. Retransforming is dear, so a matching name is not enough. */
    List<Class<?>> targetsAmong(Class<?>[] loaded, Instrumentation instrumentation) {
        List<Class<?>> targets = new ArrayList<>();
        for (Class<?> type : loaded) {
            if (isTarget(type, instrumentation)) {
                targets.add(type);
            }
        }
        return targets;
    }

    /** Those targets that it has never had a whole look at. */
    List<Class<?>> missedAmong(Class<?>[] loaded, Instrumentation instrumentation) {
        List<Class<?>> missed = new ArrayList<>();
        for (Class<?> type : loaded) {
            if (seen.contains(type.getClassLoader(), nameOf(type))) {
                continue;
            }
            if (isTarget(type, instrumentation)) {
                missed.add(type);
            } else {
                markSeen(type);
            }
        }
        return missed;
    }

    void markSeen(Class<?> type) {
        seen.add(type.getClassLoader(), nameOf(type));
    }

    private boolean isTarget(Class<?> type, Instrumentation instrumentation) {
        for (ActiveHook hook : hooksFor(type)) {
            if (instrumentation.isModifiableClass(type) && wantsAMethod(hook, type)) {
                return true;
            }
        }
        return false;
    }

    /**
     * All at once is one pause. If the JVM refuses one class it changes none, so then each has its own turn. Returns those
     * that it refused, and why.
     */
    static Map<Class<?>, Throwable> retransform(Instrumentation instrumentation, List<Class<?>> classes) {
        Map<Class<?>, Throwable> refused = new HashMap<>();
        try {
            if (!classes.isEmpty()) {
                instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
            }
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
            if (classes.size() == 1) {
                refused.put(classes.get(0), e);
            }
            for (int i = 0; classes.size() > 1 && i < classes.size(); i++) {
                refused.putAll(retransform(instrumentation, classes.subList(i, i + 1)));
            }
        }
        return refused;
    }

    void failedOn(Class<?> type, Throwable cause) {
        for (ActiveHook hook : hooksFor(type)) {
            hook.failed(new IllegalStateException("cannot weave " + type.getName() + ": " + cause, cause));
        }
    }

    private static boolean wantsAMethod(ActiveHook hook, Class<?> type) {
        try {
            for (Method method : type.getDeclaredMethods()) {
                if (ClassWeave.canWeave(method.getModifiers())
                        && hook.adviceFor(nameOf(type), method.getName(), Type.getMethodDescriptor(method)) != null) {
                    return true;
                }
            }
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (hook.adviceFor(nameOf(type), "<init>", Type.getConstructorDescriptor(constructor)) != null) {
                    return true;
                }
            }
            return false;
        } catch (LinkageError e) {
            return true; // A method names a class that is not there. The class file can still be read.
        }
    }

    private List<ActiveHook> hooksFor(Class<?> type) {
        String name = nameOf(type);
        if (isOutOfReach(type.getClassLoader(), name)) {
            return List.of();
        }
        Class<?>[] interfaces = type.getInterfaces();
        String[] names = new String[interfaces.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = nameOf(interfaces[i]);
        }
        return hooksFor(name, type.getSuperclass() == null ? null : nameOf(type.getSuperclass()), names);
    }

    /** The agent's own classes, and those of the JDK that no hook names. */
    private boolean isOutOfReach(@Nullable ClassLoader loader, String name) {
        if (loader == null || loader == platform) {
            return hooksNaming(name).isEmpty();
        }
        return loader == Weaver.class.getClassLoader()
                || name.startsWith("jdk/internal/")
                || name.startsWith("dev/dwell/api/");
    }

    private List<ActiveHook> hooksNaming(String name) {
        List<ActiveHook> hooks = new ArrayList<>();
        List<ActiveHook> named = byClassName.get(name);
        for (int i = 0; named != null && i < named.size(); i++) {
            add(hooks, named.get(i));
        }
        for (int i = 0; i < prefixes.size(); i++) {
            add(hooks, name.startsWith(prefixes.get(i)) ? hookOfPrefix.get(i) : null);
        }
        return hooks;
    }

    private List<ActiveHook> hooksFor(String name, @Nullable String superName, String[] interfaces) {
        List<ActiveHook> hooks = hooksNaming(name);
        for (int i = 0; i < nameParts.size(); i++) {
            String part = nameParts.get(i);
            boolean matches = name.contains(part) || (superName != null && superName.contains(part));
            for (String implemented : interfaces) {
                matches |= implemented.contains(part);
            }
            add(hooks, matches ? hookOfPart.get(i) : null);
        }
        add(hooks, methodsHook != null && methods.matchesClass(name) ? methodsHook : null);
        return hooks;
    }

    private static void add(List<ActiveHook> hooks, @Nullable ActiveHook hook) {
        if (hook != null && !hooks.contains(hook)) {
            hooks.add(hook);
        }
    }

    private static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
