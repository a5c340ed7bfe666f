/** Benchmarks, one package for each topic. {@code bench/run some-name} starts the class {@code SomeNameBench}. */
@NullMarked
package dev.dwell.bench;

import org.jspecify.annotations.NullMarked;
