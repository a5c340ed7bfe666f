/** The output of perf stat: plain, CSV or JSON, in any locale. */
@NullMarked
package dev.dwell.formats.perfstat;

import org.jspecify.annotations.NullMarked;
