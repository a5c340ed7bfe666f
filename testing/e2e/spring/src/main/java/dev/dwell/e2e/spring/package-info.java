/** Spring Boot applications with slow endpoints and no Dwell code. Each prints its address, and exits when standard input closes. */
@NullMarked
package dev.dwell.e2e.spring;

import org.jspecify.annotations.NullMarked;
