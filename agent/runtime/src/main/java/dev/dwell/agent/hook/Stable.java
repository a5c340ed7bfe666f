package dev.dwell.agent.hook;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets the JIT compiler take a field's value, and an array's elements, for constants. The build renames it to the JDK's
 * own annotation, which HotSpot obeys only in the bootstrap loader.
 */
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
@interface Stable {}
