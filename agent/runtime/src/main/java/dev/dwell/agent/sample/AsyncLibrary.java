package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.jvm.PrivateFiles;
import dev.dwell.agent.jvm.Proc;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import one.profiler.AsyncProfiler;
import one.profiler.Recording;
import org.jspecify.annotations.Nullable;

/** Loads async-profiler's native library, once for the JVM's life. */
public final class AsyncLibrary {
    private static final String PACKAGE = "one.profiler";
    private static final String FILE_PREFIX = "libasyncProfiler-dwell-";
    private static final int LATE_MILLIS = 2000;

    private static final long LEAST_METHOD_ID_BYTES = 32 << 20;
    private static final long MOST_METHOD_ID_BYTES = 512 << 20;

    private final Internals internals;
    private boolean nativeAccessEnabled;
    private boolean loaded;
    private boolean loadedLate;
    private volatile @Nullable Method threadBuffer;
    private @Nullable MethodIds methodIds;

    public AsyncLibrary(Internals internals) {
        this.internals = internals;
    }

    /** The exception's message says why it cannot be used, and what to change. */
    synchronized void load(ScratchFolders folders) throws IOException {
        if (loaded) {
            return;
        }
        String resource = platform() + "/libasyncProfiler.so";
        if (Proc.read("/proc/self/maps").contains("libasyncProfiler")) {
            throw new IOException("this JVM has already loaded another copy, which a second one would break");
        }
        enableNativeAccess();
        List<Path> usable = folders.withRoom();
        for (int i = 0; !loaded && i < usable.size(); i++) {
            loaded = loadFrom(usable.get(i), resource);
        }
        if (!loaded) {
            throw new IOException(
                    "it cannot be run from " + usable + "; set dwell.tmp.dir to a writable folder without noexec");
        }
        threadBuffer = findThreadBuffer();
        if (Proc.ON_LINUX && Runtime.version().feature() < 26) {
            methodIds = findMethodIds(resource);
            renewMethodIds();
        }
        lastSampleOfThisThread(); // Its classes are initialised here, and not on a thread of the application's.
        loadedLate = ManagementFactory.getRuntimeMXBean().getUptime() > LATE_MILLIS;
    }

    private static boolean loadFrom(Path folder, String resource) throws IOException {
        Path file = null;
        try (InputStream in = AsyncLibrary.class.getClassLoader().getResourceAsStream(resource)) {
            file = PrivateFiles.createTemporary(folder, FILE_PREFIX, ".so");
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                Objects.requireNonNull(in, resource).transferTo(out);
            }
            AsyncProfiler.getInstance(file.toString());
            return true;
        } catch (IOException | UnsatisfiedLinkError e) {
            return false;
        } finally {
            if (file != null) {
                Files.deleteIfExists(file);
            }
        }
    }

    private @Nullable MethodIds findMethodIds(String resource) throws IOException {
        try (InputStream in = AsyncLibrary.class.getClassLoader().getResourceAsStream(resource)) {
            long offset = ElfSymbols.offsetOf(
                            MethodIds.COUNTER,
                            Objects.requireNonNull(in, resource).readAllBytes())
                    .orElseThrow();
            ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
            long goneBefore = classes.getUnloadedClassCount();
            return new MethodIds(
                    Math.max(LEAST_METHOD_ID_BYTES, HeapShare.atMost(MOST_METHOD_ID_BYTES)),
                    internals.nativeInt(Proc.startOfMapping(FILE_PREFIX).orElseThrow() + offset),
                    () -> classes.getTotalLoadedClassCount() - goneBefore);
        } catch (ReflectiveOperationException | NoSuchElementException e) {
            return null; // async-profiler's own limit holds.
        }
    }

    /** To be called several times a second. Returns whether the ids have ever run out. */
    synchronized boolean renewMethodIds() {
        if (methodIds == null) {
            return false;
        }
        methodIds.renewAllowance();
        return methodIds.ranOut();
    }

    /** Loading turns on {@code DebugNonSafepoints}, but only for code that is compiled afterwards. */
    synchronized boolean loadedEarly() {
        return loaded && !loadedLate;
    }

    /** Where the time of the calling native thread's last sample is kept; null without the library, or if memory ran out. */
    @Nullable
    ByteBuffer lastSampleOfThisThread() {
        Method method = threadBuffer;
        try {
            ByteBuffer time = method == null ? null : (ByteBuffer) method.invoke(null);
            return time == null ? null : time.order(ByteOrder.nativeOrder());
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** What async-profiler's own {@code Span.endIfProfiled} reads. That would write an event, and needs a clock at each start. */
    private static Method findThreadBuffer() throws IOException {
        try {
            Method method = Recording.class.getDeclaredMethod("getThreadLocalBuffer");
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new IOException(e);
        }
    }

    private static String platform() throws IOException {
        String os = System.getProperty("os.name", "");
        String arch = System.getProperty("os.arch", "");
        if (System.getProperty("java.vm.name", "").contains("OpenJ9")) {
            throw new IOException("Dwell does not use it on OpenJ9");
        } else if (os.startsWith("Mac")) {
            return "macos";
        } else if (os.equals("Linux") && (arch.equals("amd64") || arch.equals("aarch64"))) {
            return arch.equals("amd64") ? "linux-x64" : "linux-arm64";
        }
        throw new IOException("it has no build for " + os + " on " + arch);
    }

    /**
     * JDK 24 warns when a module without native access loads a library. Granting that to the unnamed module would
     * grant it to the application too, so async-profiler's package gets a module of its own.
     */
    private void enableNativeAccess() {
        if (nativeAccessEnabled || Runtime.version().feature() < 24) {
            return;
        }
        nativeAccessEnabled = true;
        Configuration configuration =
                ModuleLayer.boot().configuration().resolve(new OneModule(), ModuleFinder.of(), Set.of(PACKAGE));
        Module module = ModuleLayer.boot()
                .defineModules(configuration, name -> AsyncLibrary.class.getClassLoader())
                .findModule(PACKAGE)
                .orElseThrow();
        try {
            Object access = internals
                    .open("jdk.internal.access.SharedSecrets")
                    .getMethod("getJavaLangAccess")
                    .invoke(null);
            internals
                    .open("jdk.internal.access.JavaLangAccess")
                    .getMethod("addEnableNativeAccess", Module.class)
                    .invoke(access, module);
        } catch (ReflectiveOperationException e) {
            // The library loads all the same, with the JDK's warning.
        }
    }

    private static final class OneModule extends ModuleReference implements ModuleFinder {
        OneModule() {
            super(
                    ModuleDescriptor.newAutomaticModule(PACKAGE)
                            .packages(Set.of(PACKAGE))
                            .build(),
                    null);
        }

        @Override
        public ModuleReader open() throws IOException {
            throw new IOException("the agent's loader reads these classes itself");
        }

        @Override
        public Optional<ModuleReference> find(String name) {
            return name.equals(PACKAGE) ? Optional.of(this) : Optional.empty();
        }

        @Override
        public Set<ModuleReference> findAll() {
            return Set.of(this);
        }
    }
}
