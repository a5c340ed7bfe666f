package dev.dwell.api.internal;

import dev.dwell.api.Scope;

/** Work that a request has handed to some other thread. */
public interface Handover {
    /** Called on the thread that takes the work up. */
    Scope attach();
}
