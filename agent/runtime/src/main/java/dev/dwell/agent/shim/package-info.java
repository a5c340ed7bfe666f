/** Stand-ins for JDK classes whose use by a bundled library the application would notice. The build points the libraries here. */
@NullMarked
package dev.dwell.agent.shim;

import org.jspecify.annotations.NullMarked;
