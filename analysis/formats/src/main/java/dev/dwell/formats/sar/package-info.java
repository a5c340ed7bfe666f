/** The text output of sar, from sysstat or another Unix, as resource readings of a whole machine. */
@NullMarked
package dev.dwell.formats.sar;

import org.jspecify.annotations.NullMarked;
