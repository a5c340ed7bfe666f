/** The way in for every profile format: bytes, options, and detection by content. */
@NullMarked
package dev.dwell.formats;

import org.jspecify.annotations.NullMarked;
