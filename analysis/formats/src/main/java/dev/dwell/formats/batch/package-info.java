/** Decodes batches, from an agent or from a .dwell file, and enriches their samples with requests. */
@NullMarked
package dev.dwell.formats.batch;

import org.jspecify.annotations.NullMarked;
