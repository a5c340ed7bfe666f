/** The constants of the wire contract. The messages are generated from the {@code .proto} files. */
@NullMarked
package dev.dwell.protocol;

import org.jspecify.annotations.NullMarked;
