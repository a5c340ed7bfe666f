package dev.dwell.agent.jvm;

import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * A security manager allows only what every class on the stack may do, and every class on the stack that made the thread. This
 * leaves out the callers, so that the agent's own permissions decide. It is for whatever needs one on an application's thread.
 */
public final class Privileged {
    private static final boolean MAY_HAVE_MANAGER = Runtime.version().feature() < 24;

    private Privileged() {}

    /** Also where there is no manager yet: an application may install one later, as OpenSearch 2 does. */
    @SuppressWarnings("removal")
    public static <T extends @Nullable Object> T get(PrivilegedAction<T> action) {
        return MAY_HAVE_MANAGER ? AccessController.doPrivileged(action) : action.run();
    }
}
