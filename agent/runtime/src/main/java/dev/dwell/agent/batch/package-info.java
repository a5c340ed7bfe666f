/** What every source of a batch's data has in common. */
@NullMarked
package dev.dwell.agent.batch;

import org.jspecify.annotations.NullMarked;
