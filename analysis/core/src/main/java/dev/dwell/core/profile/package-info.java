/** The profile model: weighted samples over a tree of interned frames, with an account of where they came from. */
@NullMarked
package dev.dwell.core.profile;

import org.jspecify.annotations.NullMarked;
