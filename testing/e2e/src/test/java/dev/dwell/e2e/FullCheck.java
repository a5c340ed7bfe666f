package dev.dwell.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Marks a long test of a part that a shorter test also runs. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(named = "DWELL_TEST_FULL", matches = "1", disabledReason = "left to ./check --full")
public @interface FullCheck {}
