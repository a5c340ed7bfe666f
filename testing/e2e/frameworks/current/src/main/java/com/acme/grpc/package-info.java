/** A gRPC server, and a job that calls it. */
@NullMarked
package com.acme.grpc;

import org.jspecify.annotations.NullMarked;
