/** Jobs that each call out through one client library. */
@NullMarked
package com.acme.jobs;

import org.jspecify.annotations.NullMarked;
