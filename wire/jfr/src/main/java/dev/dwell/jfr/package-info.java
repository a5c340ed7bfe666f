/** Reads JFR chunks by their own metadata, without resolving anything that is not asked for. */
@NullMarked
package dev.dwell.jfr;

import org.jspecify.annotations.NullMarked;
