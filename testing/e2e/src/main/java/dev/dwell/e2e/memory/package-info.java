/** Programs that leak memory in one known way each, and healthy ones that look alike. */
@NullMarked
package dev.dwell.e2e.memory;

import org.jspecify.annotations.NullMarked;
