/** The stores as a source of answers: which rows a question reads, how they add up, and the rollups made of them. */
@NullMarked
package dev.dwell.server.source;

import org.jspecify.annotations.NullMarked;
