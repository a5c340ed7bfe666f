/** What each endpoint did: its count, its latency, and its cost for one request. */
@NullMarked
package dev.dwell.core.request;

import org.jspecify.annotations.NullMarked;
