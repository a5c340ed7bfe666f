/** The Dwell server: one port that takes batches and answers queries, over whichever intake and store it is given. */
@NullMarked
package dev.dwell.server;

import org.jspecify.annotations.NullMarked;
