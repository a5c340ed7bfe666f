/** One asynchronous service on several stacks. Each has a single event loop, and serves until its standard input ends. */
@NullMarked
package com.acme.orders;

import org.jspecify.annotations.NullMarked;
