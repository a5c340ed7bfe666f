/** Requests of Kafka's consumers, and calls of its producers. */
@NullMarked
package dev.dwell.agent.hook.kafka;

import org.jspecify.annotations.NullMarked;
