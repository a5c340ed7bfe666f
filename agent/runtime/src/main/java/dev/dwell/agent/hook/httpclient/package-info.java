/** Calls of HTTP clients. Each lasts until the client's method gives its response, and fails from status 400. */
@NullMarked
package dev.dwell.agent.hook.httpclient;

import org.jspecify.annotations.NullMarked;
