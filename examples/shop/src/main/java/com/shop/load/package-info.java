/** A bounded load for the shop. */
@NullMarked
package com.shop.load;

import org.jspecify.annotations.NullMarked;
