/** Limits on what a test or a block of code allocates. */
@NullMarked
package dev.dwell.junit;

import org.jspecify.annotations.NullMarked;
