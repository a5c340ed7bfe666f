/** The commands that find a bottleneck: use, stat, correlate, threads and diagnose. */
@NullMarked
package dev.dwell.cli.diagnose;

import org.jspecify.annotations.NullMarked;
