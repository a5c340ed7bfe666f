/** A step of the agent's build. Start at {@link dev.dwell.lambdas.LambdaCompiler}. */
@NullMarked
package dev.dwell.lambdas;

import org.jspecify.annotations.NullMarked;
