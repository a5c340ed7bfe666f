/** What a store keeps and answers. A store only selects and sums; every analysis is done on what it returns. */
@NullMarked
package dev.dwell.server.store;

import org.jspecify.annotations.NullMarked;
