/** Text as people really save it: any common encoding, any line ending, either decimal mark. */
@NullMarked
package dev.dwell.formats.text;

import org.jspecify.annotations.NullMarked;
