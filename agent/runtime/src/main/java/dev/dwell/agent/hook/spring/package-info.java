/** Spring's routes and scheduled methods. */
@NullMarked
package dev.dwell.agent.hook.spring;

import org.jspecify.annotations.NullMarked;
