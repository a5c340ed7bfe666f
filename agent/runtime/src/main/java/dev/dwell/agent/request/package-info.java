/** What runs on the application's threads: no lock, no system call after a thread's first request, and a bound on everything. Times are {@link dev.dwell.agent.request.Ticker} readings. */
@NullMarked
package dev.dwell.agent.request;

import org.jspecify.annotations.NullMarked;
