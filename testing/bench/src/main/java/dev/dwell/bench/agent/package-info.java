/** What the agent costs and how right its samples are, beside JFR's profile settings and async-profiler alone. */
@NullMarked
package dev.dwell.bench.agent;

import org.jspecify.annotations.NullMarked;
