/** An example service with seven performance faults. Each class has one, and its fix beside it. */
@NullMarked
package com.shop;

import org.jspecify.annotations.NullMarked;
