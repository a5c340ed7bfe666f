package com.shop;

import java.util.Locale;

/** What {@code --fix} can switch off. */
enum Fault {
    HASHSET,
    ALLOCATION,
    LOCK,
    DOWNSTREAM,
    POOL,
    N_PLUS_1,
    LEAK;

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().replace("_PLUS_", "+").toLowerCase(Locale.ROOT);
    }
}
