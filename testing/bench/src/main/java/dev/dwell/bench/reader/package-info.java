/** How fast, and in how little memory, Dwell reads large recordings. */
@NullMarked
package dev.dwell.bench.reader;

import org.jspecify.annotations.NullMarked;
