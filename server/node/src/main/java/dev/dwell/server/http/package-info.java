/** gRPC, HTTP and the web app on one port: who may ask, which route answers, and how a failure is told. */
@NullMarked
package dev.dwell.server.http;

import org.jspecify.annotations.NullMarked;
