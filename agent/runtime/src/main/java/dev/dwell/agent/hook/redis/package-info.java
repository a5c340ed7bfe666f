/** Calls of Jedis and Lettuce. */
@NullMarked
package dev.dwell.agent.hook.redis;

import org.jspecify.annotations.NullMarked;
