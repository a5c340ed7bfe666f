/** Statements and connections of any JDBC driver or pool. */
@NullMarked
package dev.dwell.agent.hook.jdbc;

import org.jspecify.annotations.NullMarked;
