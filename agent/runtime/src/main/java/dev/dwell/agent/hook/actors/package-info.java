/** Messages between Pekko's or Akka's actors. */
@NullMarked
package dev.dwell.agent.hook.actors;

import org.jspecify.annotations.NullMarked;
