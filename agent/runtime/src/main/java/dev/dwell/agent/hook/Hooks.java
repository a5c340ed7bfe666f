package dev.dwell.agent.hook;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.memory.ExplicitCollections;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.sample.Carriers;
import dev.dwell.protocol.v1.HookStatus;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;

/** The hooks of one run of the agent: it weaves them in, reports on them, and takes them out again. */
public final class Hooks implements BatchPart {
    private static final int INTERVALS_BETWEEN_LOOKS = 6;

    private final List<ActiveHook> active = new ArrayList<>();
    private final Internals internals;
    private final Health health;
    private final LongSupplier clock;
    private final Work work;
    private final Weaver weaver;
    private final MissedClasses missed;
    private boolean installed;
    private boolean followsCollections;

    public Hooks(
            Settings settings,
            RequestTracker tracker,
            Pools pools,
            LockTimer locks,
            Carriers carriers,
            ExplicitCollections collections,
            AppCode app,
            Internals internals,
            Health health,
            LongSupplier clock) {
        this.clock = clock;
        this.internals = internals;
        this.health = health;
        MethodPatterns methods = new MethodPatterns(settings.list(Setting.REQUEST_METHODS));
        Reflection reflection = new Reflection(internals);
        work = new Work(tracker, pools, locks, carriers, collections, app, reflection, health);
        List<String> wanted = new ArrayList<>(settings.list(Setting.HOOKS));
        boolean all = wanted.remove("all");
        wanted.remove("none");
        List<String> keys = new ArrayList<>();
        for (HookKind kind : HookKind.values()) {
            keys.add(kind.key());
            if ((all || wanted.contains(kind.key())) && !(kind == HookKind.METHODS && methods.isEmpty())) {
                active.add(new ActiveHook(kind, work, reflection, methods));
            }
        }
        wanted.removeAll(keys);
        if (!wanted.isEmpty()) {
            health.log()
                    .say("Ignoring a wrong setting: " + String.join(",", wanted)
                            + " in dwell.hooks, which should be all," + " none, or some of " + String.join(", ", keys));
        }
        weaver = new Weaver(active, methods);
        missed = new MissedClasses(
                weaver, internals, INTERVALS_BETWEEN_LOOKS * settings.number(Setting.UPLOAD_INTERVAL), clock);
    }

    /**
     * Weaves the loaded classes, and from now on each as it loads. It must be done before {@code main}: async-profiler
     * cannot walk past a frame that was entered before its class was woven, such as {@code Thread.run}.
     */
    public void install() {
        Instrumentation instrumentation = internals.instrumentation();
        if (active.isEmpty() || instrumentation == null) {
            return;
        }
        try {
            if (isRecordingAotCache()) {
                switchOff(new IllegalStateException("this is the training run of an AOT cache"));
                return;
            }
            defineBridge();
            instrumentation.addTransformer(weaver, true);
            installed = true;
            retransformTargets(instrumentation);
        } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
            switchOff(e);
        }
    }

    /** The JVM leaves a woven class out of the cache. Without {@code Thread} it crashes when it writes the cache at exit. */
    private boolean isRecordingAotCache() throws ReflectiveOperationException {
        return Runtime.version().feature() >= 25
                && (Boolean) internals
                        .open("jdk.internal.misc.CDS")
                        .getMethod("isDumpingStaticArchive")
                        .invoke(null);
    }

    private void switchOff(Throwable cause) {
        for (ActiveHook hook : active) {
            hook.reported();
        }
        health.log().say("A hook is switched off: all of them: " + cause);
    }

    /** Gives every class its own code back. */
    public void uninstall() {
        Instrumentation instrumentation = internals.instrumentation();
        if (installed && instrumentation != null) {
            instrumentation.removeTransformer(weaver);
            Site.unregisterAll();
            retransformTargets(instrumentation);
        }
    }

    /** A hook fails on an application's thread, which must not wait for standard error. */
    @Override
    public boolean tick() {
        work.sweepIfDue(clock.getAsLong());
        Instrumentation instrumentation = internals.instrumentation();
        if (installed && instrumentation != null) {
            if (!followsCollections && work.collections.wereSeen()) {
                followsCollections = true;
                retransform(instrumentation, weaver.targetsAmong(new Class<?>[] {System.class}, instrumentation));
            }
            missed.weaveIfDue(instrumentation);
        }
        for (ActiveHook hook : active) {
            Throwable failure = hook.failure();
            if (failure != null) {
                health.log().say("A hook is switched off: " + hook.kind.key() + ": " + failure);
                hook.reported();
                if (hook.kind == HookKind.VIRTUAL_THREADS) {
                    work.carriers.forget();
                }
            }
        }
        return false;
    }

    @Override
    public void addTo(BatchDraft draft) {
        HookStatus.Builder status = HookStatus.newBuilder();
        for (ActiveHook hook : active) {
            if (hook.kind.findsRequests) {
                status.addEnabled(hook.kind.key());
                if (!hook.isOn()) {
                    status.addFailed(hook.kind.key());
                } else if (hook.hasWoven()) {
                    status.addFound(hook.kind.key());
                }
            }
        }
        draft.status.setHooks(status);
    }

    private void retransformTargets(Instrumentation instrumentation) {
        retransform(instrumentation, weaver.targetsAmong(internals.loadedClasses(), instrumentation));
    }

    private void retransform(Instrumentation instrumentation, List<Class<?>> classes) {
        for (Map.Entry<Class<?>, Throwable> refusal :
                Weaver.retransform(instrumentation, classes).entrySet()) {
            weaver.failedOn(refusal.getKey(), refusal.getValue());
        }
    }

    /** Appending a jar to the bootstrap path would make the JVM print a warning about class-data sharing. */
    private void defineBridge() throws ReflectiveOperationException, IOException {
        String name = Weaver.BRIDGE.replace('/', '.');
        try {
            Class.forName(name, false, null);
        } catch (ClassNotFoundException first) {
            try (InputStream in = Hooks.class.getClassLoader().getResourceAsStream(Weaver.BRIDGE + ".class")) {
                byte[] code = Objects.requireNonNull(in).readAllBytes();
                internals.open(Object.class);
                MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                        .defineClass(code);
            }
            Class.forName(name, true, null);
        }
    }
}
