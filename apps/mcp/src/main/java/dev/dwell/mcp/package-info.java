/** Offers the reports to a model, as tools that only read. */
@NullMarked
package dev.dwell.mcp;

import org.jspecify.annotations.NullMarked;
