/** Findings: what is wrong, with its numbers, its frames and the next step. One small class for each rule. */
@NullMarked
package dev.dwell.core.diagnose;

import org.jspecify.annotations.NullMarked;
