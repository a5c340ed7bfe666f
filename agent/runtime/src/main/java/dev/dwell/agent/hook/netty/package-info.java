/** Netty's event loops, and the HTTP requests of any server that is built on its codecs. */
@NullMarked
package dev.dwell.agent.hook.netty;

import org.jspecify.annotations.NullMarked;
