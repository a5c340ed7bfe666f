/** speedscope's JSON file format. */
@NullMarked
package dev.dwell.formats.speedscope;

import org.jspecify.annotations.NullMarked;
