/** Tables and graphs of one profile. Each result is a record whose components are its JSON fields. */
@NullMarked
package dev.dwell.core.report;

import org.jspecify.annotations.NullMarked;
