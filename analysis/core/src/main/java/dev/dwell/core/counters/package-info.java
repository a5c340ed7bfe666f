/** Hardware and kernel counters: the ratios that tell computing from stalling, and the frames where two events meet. */
@NullMarked
package dev.dwell.core.counters;

import org.jspecify.annotations.NullMarked;
