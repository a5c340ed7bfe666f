/** The little that every node must know and that is not profile data: agents' settings and ended sessions. */
@NullMarked
package dev.dwell.server.shared;

import org.jspecify.annotations.NullMarked;
