package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Loads copies of {@link Job} with hardly any {@code stack} or {@code heap} left, each with a little more than the last.
 * Then it prints how many of them do not run as a request, as soon as that is none or after half a minute.
 */
public final class LoadsInShortage {
    private static final String JOB = LoadsInShortage.class.getName() + "$Job";
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    private final byte[] code;
    private final Loader[] loaders;
    private final Class<?>[] copies;
    private int loaded;

    /** For {@code dwell.request.methods}. */
    public static final class Job implements Supplier<Request> {
        @Override
        public Request get() {
            return Dwell.current();
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(String name, byte[] code) {
            // An earlier try may have failed after the JVM had taken the class.
            Class<?> earlier = findLoadedClass(name);
            return earlier == null ? defineClass(name, code, 0, code.length) : earlier;
        }
    }

    private LoadsInShortage(int count) throws IOException, ClassNotFoundException {
        code = codeOf(JOB);
        loaders = Stream.generate(Loader::new).limit(count).toArray(Loader[]::new);
        for (Loader loader : loaders) {
            // As in a real program, it knows the supertypes already. Asking for them takes more stack than weaving.
            Class.forName(Object.class.getName(), false, loader);
            Class.forName(Supplier.class.getName(), false, loader);
        }
        copies = new Class<?>[count];
        // Links what loading needs. The hook stays unused, since its first class takes the most stack.
        new Loader().define(Loader.class.getName(), codeOf(Loader.class.getName()));
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Work.sink = List.of(StackOverflowError.class, OutOfMemoryError.class); // Links what the handlers need.
        boolean stack = arguments[0].equals("stack");
        LoadsInShortage program = new LoadsInShortage(stack ? 200 : 20);
        if (stack) {
            program.loadOnTheWayBack();
        } else {
            program.loadOnAFullHeap();
        }
        List<Supplier<?>> jobs = new ArrayList<>();
        for (Class<?> copy : program.copies) {
            jobs.add((Supplier<?>) copy.getConstructor().newInstance());
        }
        Request none = Dwell.current();
        for (long start = System.nanoTime(); !jobs.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS; ) {
            Work.sleep(50);
            jobs.removeIf(job -> !none.equals(job.get()));
        }
        System.out.println(jobs.size() + " without a request");
    }

    private static byte[] codeOf(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return Objects.requireNonNull(in).readAllBytes();
        }
    }

    private void loadNext() {
        copies[loaded] = loaders[loaded].define(JOB, code);
        loaded++;
    }

    @SuppressWarnings("InfiniteRecursion")
    private void loadOnTheWayBack() {
        try {
            loadOnTheWayBack();
        } catch (StackOverflowError full) {
            Work.sink = full;
        }
        if (loaded < copies.length) {
            loadNext();
        }
    }

    private void loadOnAFullHeap() {
        Object[] chain = new Object[2];
        try {
            while (loaded < copies.length) {
                chain = new Object[] {chain, new byte[256]};
            }
        } catch (OutOfMemoryError full) {
            while (loaded < copies.length) {
                try {
                    loadNext();
                } catch (OutOfMemoryError stillFull) {
                    chain = (Object[]) chain[0];
                }
            }
        }
        Work.sink = chain[1];
    }
}
