/** A flame graph as a plain SVG image, with no script. */
@NullMarked
package dev.dwell.formats.svg;

import org.jspecify.annotations.NullMarked;
