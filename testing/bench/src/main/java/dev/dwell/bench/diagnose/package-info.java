/** What watching a process costs. */
@NullMarked
package dev.dwell.bench.diagnose;

import org.jspecify.annotations.NullMarked;
