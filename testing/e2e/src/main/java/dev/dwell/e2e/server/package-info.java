/** Programs that the server's and the web app's tests profile. */
@NullMarked
package dev.dwell.e2e.server;

import org.jspecify.annotations.NullMarked;
