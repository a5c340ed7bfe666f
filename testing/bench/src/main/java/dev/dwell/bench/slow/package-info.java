/** How right and how cheap the explanations of requests are. */
@NullMarked
package dev.dwell.bench.slow;

import org.jspecify.annotations.NullMarked;
