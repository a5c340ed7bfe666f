/** Benchmarks of the web app, in Chromium. */
@NullMarked
package dev.dwell.bench.web;

import org.jspecify.annotations.NullMarked;
