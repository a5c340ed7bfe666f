/** The goals that record a build's tests and judge what they cost. */
@NullMarked
package dev.dwell.maven;

import org.jspecify.annotations.NullMarked;
