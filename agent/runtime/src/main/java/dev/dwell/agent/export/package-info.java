/** Where batches go: a server over gRPC, or files. */
@NullMarked
package dev.dwell.agent.export;

import org.jspecify.annotations.NullMarked;
