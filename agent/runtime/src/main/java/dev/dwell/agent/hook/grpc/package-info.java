/** Requests and calls of grpc-java, on any of its transports. */
@NullMarked
package dev.dwell.agent.hook.grpc;

import org.jspecify.annotations.NullMarked;
