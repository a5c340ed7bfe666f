/** A pet clinic's service, with the faults that such services have. */
@NullMarked
package com.clinic;

import org.jspecify.annotations.NullMarked;
