/** A Kafka producer and two kinds of consumer. */
@NullMarked
package com.acme.kafka;

import org.jspecify.annotations.NullMarked;
