package dev.dwell.agent.hook;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/** Decides from a class's name and its direct supertypes' whether a hook wants it, and weaves those that one does. */
final class Weaver implements ClassFileTransformer {
    /** The build renames it along with the class. */
    static final String BRIDGE = "dev/dwell/agent/hook/Bridge";

    private final Map<String, ActiveHook> byClassName = new HashMap<>();
    private final List<String> nameParts = new ArrayList<>();
    private final List<ActiveHook> hookOfPart = new ArrayList<>();
    private final MethodPatterns methods;
    private final ClassLoader platform = ClassLoader.getPlatformClassLoader();
    private @Nullable ActiveHook methodsHook;

    Weaver(List<ActiveHook> hooks, MethodPatterns methods) {
        this.methods = methods;
        for (ActiveHook hook : hooks) {
            methodsHook = hook.kind == HookKind.METHODS ? hook : methodsHook;
            for (String pattern : hook.kind.classes) {
                if (pattern.startsWith("*")) {
                    nameParts.add(pattern.substring(1));
                    hookOfPart.add(hook);
                } else {
                    byClassName.put(pattern, hook);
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
            return hooks.isEmpty() ? null : ClassWeave.apply(reader, hooks);
        } catch (Throwable e) {
            // With no hook chosen yet, the class file is of a version that is not known, and is left alone.
            for (ActiveHook hook : hooks) {
                hook.failed(new IllegalStateException("cannot weave " + name + ": " + e, e));
            }
            return null;
        }
    }

    /** The loaded classes with a method that a hook wants. Retransforming is dear, so a matching name is not enough. */
    List<Class<?>> loadedTargets(Instrumentation instrumentation) {
        List<Class<?>> targets = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            for (ActiveHook hook : hooksFor(type)) {
                if (instrumentation.isModifiableClass(type) && wantsAMethod(hook, type)) {
                    targets.add(type);
                    break;
                }
            }
        }
        return targets;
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
            return !byClassName.containsKey(name);
        }
        return loader == Weaver.class.getClassLoader()
                || name.startsWith("jdk/internal/")
                || name.startsWith("dev/dwell/api/");
    }

    private List<ActiveHook> hooksFor(String name, @Nullable String superName, String[] interfaces) {
        List<ActiveHook> hooks = new ArrayList<>();
        add(hooks, byClassName.get(name));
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
        if (hook != null && hook.isOn() && !hooks.contains(hook)) {
            hooks.add(hook);
        }
    }

    private static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
