/** All that one source holds, and the choice of one profile from it. */
@NullMarked
package dev.dwell.core.recording;

import org.jspecify.annotations.NullMarked;
