package com.shop;

/** What {@code --fix} can switch off. */
enum Fault {
    HASHSET,
    ALLOCATION,
    LOCK,
    DOWNSTREAM,
    POOL
}
