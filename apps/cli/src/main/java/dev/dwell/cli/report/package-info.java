/** The commands that show or convert one profile. */
@NullMarked
package dev.dwell.cli.report;

import org.jspecify.annotations.NullMarked;
