/** pprof's protobuf format, as Go, Python, .NET and many other profilers write it. */
@NullMarked
package dev.dwell.formats.pprof;

import org.jspecify.annotations.NullMarked;
