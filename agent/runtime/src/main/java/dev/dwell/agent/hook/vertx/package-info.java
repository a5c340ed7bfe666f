/** Vert.x's contexts, ordered queues and routes, and Quarkus's routes. */
@NullMarked
package dev.dwell.agent.hook.vertx;

import org.jspecify.annotations.NullMarked;
