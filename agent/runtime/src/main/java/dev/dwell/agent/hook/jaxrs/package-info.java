/** The routes of Jersey and RESTEasy. */
@NullMarked
package dev.dwell.agent.hook.jaxrs;

import org.jspecify.annotations.NullMarked;
