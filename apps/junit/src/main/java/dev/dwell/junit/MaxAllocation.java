package dev.dwell.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Fails a test whose method allocates more than this on its own thread. On a class it applies to each test. The method's
 * first use of a class counts, and so do a few kilobytes for calling it. After a failure the method is run again, as
 * {@link Allocations#assertAllocatesAtMost} describes.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(MaxAllocationExtension.class)
public @interface MaxAllocation {
    /** Such as {@code "2MB"}. A kilobyte is 1024 bytes. */
    String value();
}
