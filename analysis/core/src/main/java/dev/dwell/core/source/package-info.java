/** What files and stores have in common: the questions that each answers, and the decoded interval that a store takes. */
@NullMarked
package dev.dwell.core.source;

import org.jspecify.annotations.NullMarked;
