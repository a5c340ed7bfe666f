/** The work behind the requests of the other packages. */
@NullMarked
package com.acme.store;

import org.jspecify.annotations.NullMarked;
