/** Programs with one known fault each, for the commands that must find it. */
@NullMarked
package dev.dwell.e2e.diagnose;

import org.jspecify.annotations.NullMarked;
