/** Searches variants of a program, of its code or of its JVM options, for one that is proved to cost less. */
@NullMarked
package dev.dwell.cli.tune;

import org.jspecify.annotations.NullMarked;
