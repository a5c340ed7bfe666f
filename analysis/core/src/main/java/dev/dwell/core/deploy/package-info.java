/** What a new version changed for each endpoint. Each JVM is one run. */
@NullMarked
package dev.dwell.core.deploy;

import org.jspecify.annotations.NullMarked;
