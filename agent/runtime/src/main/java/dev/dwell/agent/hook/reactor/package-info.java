/** Reactor's callbacks, WebFlux's routes, and the calls of Reactor Netty's client. */
@NullMarked
package dev.dwell.agent.hook.reactor;

import org.jspecify.annotations.NullMarked;
