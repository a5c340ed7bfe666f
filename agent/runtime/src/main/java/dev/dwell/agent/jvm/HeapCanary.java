package dev.dwell.agent.jvm;

import java.lang.ref.SoftReference;

/** Tells that the heap may have run out: the JVM clears every soft reference before it refuses an allocation. */
public final class HeapCanary {
    private volatile SoftReference<Object> reference = new SoftReference<>(new Object());

    /** It allocates nothing. Asking also keeps the JVM from clearing the reference for its age. */
    public boolean isCleared() {
        return reference.get() == null;
    }

    /** Throws {@link OutOfMemoryError} unless the heap has room for so many bytes. */
    public void renew(int bytes) {
        reference = new SoftReference<>(new byte[bytes]);
    }
}
