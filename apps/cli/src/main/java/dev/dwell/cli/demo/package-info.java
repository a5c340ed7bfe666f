/** The demo: a server, the example shop and its load, all on loopback. */
@NullMarked
package dev.dwell.cli.demo;

import org.jspecify.annotations.NullMarked;
