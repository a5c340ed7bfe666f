/** The samplers: async-profiler and JFR, which of them records what, and at which rate. */
@NullMarked
package dev.dwell.agent.sample;

import org.jspecify.annotations.NullMarked;
