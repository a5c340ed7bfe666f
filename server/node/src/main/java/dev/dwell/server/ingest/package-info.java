/** The one way in. Whatever its transport and format, data becomes a batch, is checked, and is acknowledged once durable. */
@NullMarked
package dev.dwell.server.ingest;

import org.jspecify.annotations.NullMarked;
