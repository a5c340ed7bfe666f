/** Finding JVMs and recording them without a server. */
@NullMarked
package dev.dwell.cli.record;

import org.jspecify.annotations.NullMarked;
