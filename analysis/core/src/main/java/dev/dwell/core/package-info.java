/** What every part of the model and the analyses shares: notes, refusals and units. */
@NullMarked
package dev.dwell.core;

import org.jspecify.annotations.NullMarked;
