/** Explains a slow request from snapshots of its threads: where each millisecond went, why, and in whose code. */
@NullMarked
package dev.dwell.core.slow;

import org.jspecify.annotations.NullMarked;
