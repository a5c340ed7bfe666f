/** Reads what a Linux process and its machine use. The measures' names are listed in batch.proto. */
@NullMarked
package dev.dwell.host;

import org.jspecify.annotations.NullMarked;
